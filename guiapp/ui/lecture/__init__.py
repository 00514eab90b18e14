"""Making a lecture and giving it."""
