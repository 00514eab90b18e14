"""The icon, the desktop entry, the help pages and the example experiments."""
