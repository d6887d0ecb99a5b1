"""`textcat publish`: the course as a folder that any web host can serve."""
