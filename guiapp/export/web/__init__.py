"""One HTML file, for people who have installed nothing."""
