"""An autograder for Gradescope: `build` packs it, and `autograder` runs there."""
