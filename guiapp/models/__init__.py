"""The classifiers, on NumPy and scikit-learn."""
