"""Charts and HTML pages, from plain arrays and tables."""
