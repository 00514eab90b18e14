"""No method itself: the figure and the wording that boosting, bagging and forests share."""
