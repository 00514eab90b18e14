"""Figures, animations, tables and scripts, written to files."""
