"""A course as a folder: releasing it, starting it, grading it and reporting on it."""
