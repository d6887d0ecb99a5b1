"""`textcat grade`. `grade_class` lists what happens to a submission."""
