"""Settings, the traces that running them gives, and the saved file."""
