"""Fitting and scoring each contender of a comparison on one split."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.methods.tree.trace import grow_path, score_path
from guiapp.models.bagging import TracedBagging
from guiapp.models.boosting import NoBetterThanChanceError
from guiapp.models.centroid import OptimizedNearestCentroid
from guiapp.models.ensemble import Tally, TreeEnsemble
from guiapp.models.stump import StumpSearch
from guiapp.models.tree_pruning import within_one_standard_error
from guiapp.models.voting import Voters, Voting
from guiapp.traces.members import MAX_TREE_BYTES, TOO_BIG, member_name, size_of
from guiapp.traces.rounds import share

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Fit:
    """One contender on one split. Accuracies are by size; a single model has one."""

    key: str
    name: str
    test: Floats
    seconds: float
    train: Floats = field(default_factory=lambda: np.empty(0))
    voting: Voting | None = None


class _Stopwatch:
    """This thread's processor time, which the other threads do not inflate."""

    seconds = 0.0

    def time(self, work: Callable[[], Value]) -> Value:
        start = time.thread_time()
        result = work()
        self.seconds += time.thread_time() - start
        return result


def run_ensemble(
    key: str,
    title: str,
    model: TreeEnsemble,
    split: Split,
    train_too: bool,
    tick: Callable[[], None],
) -> Fit:
    """One fit scores every size. Boosting that stops early is the same at every larger size."""
    rows = slice(None) if train_too else split.scored
    scored = split.scored if train_too else slice(None)
    y = split.y[rows]
    tally = Tally(split.class_count, len(y))
    test, train = np.full((2, model.n_estimators), np.nan)
    voters = Voters(len(y[scored])) if isinstance(model, TracedBagging) else None

    watch, size = _Stopwatch(), 0
    for member in _timed_members(model, split, watch):
        tick()
        if member == 0:
            recoded = model.recoder_.transform(split.X[rows])
        tree = model.estimators_[member]
        if (size := size + size_of(tree)) > MAX_TREE_BYTES:
            raise InputError(TOO_BIG)
        leaves = tree.leaves_of(recoded)
        tally.add(model.node_votes(member), leaves)
        right = tally.winners() == y
        test[member:] = share(right[scored])
        if train_too:
            train[member:] = share(right[split.train])
        if voters:
            voters.add(tree.predictions.take(leaves[scored]) != y[scored])
    voting = voters.summary() if voters else None
    return Fit(key, f"{title}, {member_name(model)}", test, watch.seconds, train, voting)


def _timed_members(model: TreeEnsemble, split: Split, watch: _Stopwatch) -> Iterator[int]:
    fitting = enumerate(model.iter_fit(split.X[split.train], split.y[split.train]))
    try:
        while fitted := watch.time(lambda: next(fitting, None)):
            yield fitted[0]
    except NoBetterThanChanceError:
        return


def run_single_models(
    split: Split, preset_alpha: float | None, folds: int, tick: Callable[[], None]
) -> tuple[list[Fit], float]:
    """The reference lines, and the alpha that the pruned tree got from the training rows."""
    X, y, train, scored = split.X, split.y, split.train, split.scored
    fits = []

    def add(key: str, name: str, watch: _Stopwatch, accuracy: Callable[[slice], float]) -> None:
        tick()
        test, own = np.array([[accuracy(scored)], [accuracy(train)]])
        fits.append(Fit(key, name, test, watch.seconds, own))

    full, chosen, watch = _Stopwatch(), _Stopwatch(), _Stopwatch()
    # With one row of each class, nothing can be held out to choose an alpha.
    if preset_alpha is None and np.bincount(y[train]).max() > 1:
        path, scores = chosen.time(lambda: score_path(split, folds, lambda _: tick(), n_jobs=1))
        alpha = float(path.alphas[within_one_standard_error(scores)])
        full.seconds = chosen.seconds / (len(scores) + 1)
    else:
        path, chosen = full.time(lambda: grow_path(split)), full
        alpha = preset_alpha or 0.0
    pruned = "Pruned tree" if preset_alpha is None else f"Tree pruned at {alpha:g} (preset)"

    recoded = path.recoder.transform(X)
    stump = watch.time(lambda: StumpSearch(recoded[train], y[train]).best(np.ones(len(y[train]))))
    add("stump", "Stump", watch, lambda rows: share(~stump.gets_wrong(recoded[rows], y[rows])))
    add("full", "Full tree", full, lambda rows: path.accuracies(X[rows], y[rows], np.zeros(1))[0])
    add("pruned", pruned, chosen, lambda rows: path.accuracies(X[rows], y[rows], np.r_[alpha])[0])

    scaled = split.to_model_units(X)

    def add_centroid(key: str, name: str, optimize: bool) -> None:
        watch, model = _Stopwatch(), OptimizedNearestCentroid(optimize=optimize)
        watch.time(lambda: model.fit(scaled[train], y[train]))
        add(key, name, watch, lambda rows: share(model.predict(scaled[rows]) == y[rows]))

    add_centroid("centroid", "Nearest centroid", optimize=False)
    add_centroid("pruned_centroid", "Pruned centroid", optimize=True)
    return fits, alpha
