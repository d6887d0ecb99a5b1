"""Feedback on a wrong answer: what is wrong, on which line, and on which small input."""
