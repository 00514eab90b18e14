"""Examples and tables, and the rows that a model gets from them."""
