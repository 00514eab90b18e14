"""A tree's splits in the user's words and units."""

from guiapp.data.split import Split
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree
from guiapp.words import measurement


def condition(tree: Tree, node: int, recoder: Recoder, split: Split) -> tuple[str, str]:
    """A split's feature, and its test in the user's units."""
    feature = tree.feature[node]
    if split.dataset.encoding and (origin := split.dataset.encoding[feature]).value is not None:
        return origin.column, f"≠ {origin.value or '(gap)'}"
    threshold = recoder.in_user_units(tree.feature[[node]], tree.threshold[[node]])[0]
    # A recoded column's values are close enough together to need nearly every digit.
    spread = abs(threshold) * 1e-9 if feature in recoder.cuts else split.spread[feature]
    return split.dataset.features[feature], f"≤ {measurement(threshold, spread)}"
