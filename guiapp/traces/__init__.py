"""What the methods' traces share. Nothing here draws."""
