"""The panels that the ensembles' figures share."""
