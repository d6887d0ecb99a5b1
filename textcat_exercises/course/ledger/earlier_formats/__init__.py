"""Reading the grading folders of earlier releases, once, into the present format."""
