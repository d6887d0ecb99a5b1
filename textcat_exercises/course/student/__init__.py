"""What a student does with a course: start it, update it, and check a notebook."""
