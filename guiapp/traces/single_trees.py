"""The scores of one stump and one full tree, which an ensemble is measured against."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.split import Split
from guiapp.models.growing import full_tree
from guiapp.models.recoding import Recoder
from guiapp.models.stump import StumpSearch
from guiapp.models.tree import Tree
from guiapp.traces.scores import answers

# Training rows times features. Beyond it, a full tree would keep the ensemble waiting.
MOST_VALUES_FOR_FULL_TREE = 250_000


class SingleTrees(NamedTuple):
    """On the scored rows. NaN: it is not fitted."""

    stump: float = np.nan
    full: float = np.nan


# They depend on no method's settings, so a split's are fitted once.
_fitted: WeakKeyDictionary[Split, SingleTrees] = WeakKeyDictionary()


def gets_full_tree(split: Split) -> bool:
    return split.X[split.train].size <= MOST_VALUES_FOR_FULL_TREE


def known_single_trees(split: Split) -> SingleTrees:
    return _fitted.get(split, SingleTrees())


def fit_single_trees(split: Split, recoder: Recoder) -> SingleTrees:
    """`recoder` has been fitted to the training rows."""
    if split in _fitted:
        return _fitted[split]
    recoded, truth = recoder.transform(split.X), answers(split, split.scored)

    def score(tree: Tree) -> float:
        predictions = tree.predictions[tree.leaves_of(recoded[split.scored])]
        return float(truth.hits(predictions).score(split))

    trees = [single_stump(split, recoded[split.train])]
    if gets_full_tree(split):
        weights = split.train_weights if split.balance else None
        trees.append(full_tree(recoded[split.train], split.y[split.train], weights, split.seed))
    _fitted[split] = SingleTrees(*map(score, trees))
    return _fitted[split]


def single_stump(split: Split, recoded: Floats) -> Tree:
    """The best for these training rows."""
    weights = split.train_weights
    if split.balance:
        weights /= weights.sum()  # as in boosting's first round, since rounding breaks ties
    return StumpSearch(recoded, split.y[split.train]).best(weights)
