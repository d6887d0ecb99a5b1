"""The marking page, served or as packets, and the marks that come back from elsewhere."""
