"""Choosing how a tree is grown: as a stump, by scikit-learn's builder, or on presorted rows."""

import threading
from collections.abc import Callable
from functools import partial

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.models.costs import plan_search
from guiapp.models.native import UNLIMITED, Builder, NativeTree, as_tree, pruned
from guiapp.models.presorted import PresortedGrower
from guiapp.models.stump import StumpSearch
from guiapp.models.tree import Tree

# Up to so many rows, even the ties and the drawn features are scikit-learn's.
MOST_ROWS_AS_SCIKIT_LEARN = 20_000

_Grow = Callable[[Floats, Floats, int, np.random.RandomState], NativeTree]


class _Generator(threading.local):
    """Each thread reseeds its own, since making one takes as long as fitting a stump."""

    def __init__(self) -> None:
        self.random = np.random.RandomState()


_generator = _Generator()


def seeded(seed: int) -> np.random.RandomState:
    """`RandomState(seed)`, until this thread asks for another."""
    _generator.random.seed(seed)
    return _generator.random


def full_tree(recoded: Floats, codes: Ints, weights: Floats | None, seed: int) -> Tree:
    """`DecisionTreeClassifier`'s, with any number of rows."""
    builder = Builder(int(codes.max()) + 1, recoded.shape[1])
    return as_tree(builder.build(recoded, codes.astype(float), weights, UNLIMITED, seeded(seed)))


def make_grower(
    recoded: Floats,
    codes: Ints,
    max_depth: int | None,
    max_features: int | None = None,
    ccp_alpha: float = 0,
    splitter: str = "best",
) -> Callable[[Floats, int], Tree]:
    """A function from row weights and a seed to a Gini tree, which is safe in threads."""
    if max_depth == 1 and max_features is None and not ccp_alpha and splitter == "best":
        stumps = StumpSearch(recoded, codes)
        return lambda weights, _: stumps.best(weights)

    builder = Builder(int(codes.max()) + 1, max_features or recoded.shape[1], splitter)
    depth, targets = max_depth or UNLIMITED, codes.astype(np.float64)
    grow = _quickest(recoded, codes, builder, depth)

    def grow_tree(weights: Floats, seed: int) -> Tree:
        native = grow(targets, weights, depth, seeded(seed))
        return as_tree(pruned(native, ccp_alpha) if ccp_alpha else native)

    return grow_tree


def make_regression_grower(
    recoded: Floats, max_depth: int | None
) -> Callable[[Floats, Floats, np.random.RandomState], Tree]:
    """A function from targets, row weights and a generator to a least-squares tree."""
    depth = max_depth or UNLIMITED
    grow = _quickest(recoded, None, Builder(None, recoded.shape[1]), depth)
    return lambda targets, weights, random: as_tree(grow(targets, weights, depth, random))


def _quickest(recoded: Floats, codes: Ints | None, builder: Builder, depth: int) -> _Grow:
    may_differ = len(recoded) > MOST_ROWS_AS_SCIKIT_LEARN and builder.splitter == "best"
    if may_differ and (plan := plan_search(recoded, builder, depth)):
        return PresortedGrower(recoded, codes, builder, plan).grow
    return partial(builder.build, recoded)
