"""The instructor's rules for turning points into grades: weights, lateness and groups."""
