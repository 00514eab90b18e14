"""Reading the tables that people really have, and turning their columns into a dataset."""
