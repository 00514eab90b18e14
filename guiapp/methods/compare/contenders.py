"""Fitting and scoring each contender of a comparison on one split."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import thread_time
from typing import Any

import numpy as np
from sklearn.base import clone

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.methods.adaboost import METHOD as BOOSTING
from guiapp.methods.adaboost import BoostSettings
from guiapp.methods.bagging import BAGGING, FOREST, BagSettings, ForestSettings
from guiapp.methods.centroid import PruneSettings
from guiapp.methods.centroid import trace as centroid
from guiapp.methods.compare import CompareSettings
from guiapp.methods.compare.entries import USUAL, Entry
from guiapp.methods.tree.trace import grow_path, score_path
from guiapp.models.bagging import TracedBagging
from guiapp.models.boosting import NoBetterThanChanceError
from guiapp.models.ensemble import TreeEnsemble
from guiapp.models.tree_pruning import within_one_standard_error
from guiapp.models.voting import Voters, Voting
from guiapp.traces.members import TOO_BIG, member_name
from guiapp.traces.scores import Hits, answers
from guiapp.traces.single_trees import single_stump
from guiapp.traces.stages import stages


@dataclass(frozen=True, eq=False)
class Fit:
    """One contender on one split. Scores are by size; a single model has one."""

    key: str
    name: str
    test: Floats
    confusions: list[Ints]
    seconds: float  # this thread's processor time, which the other threads do not inflate
    train: Floats = field(default_factory=lambda: np.empty(0))
    voting: Voting | None = None
    is_ensemble: bool = False
    model: Any = None  # unfitted, for the script
    takes_gaps: bool = False


def usual_ensemble(key: str, alpha: float) -> Entry:
    """Its own tab's, at that tab's defaults."""
    return {
        "boost": Entry(BOOSTING, BoostSettings()),
        "bag": Entry(BAGGING, BagSettings()),
        "forest": Entry(FOREST, ForestSettings()),
        "bag_pruned": Entry(BAGGING, BagSettings(ccp_alpha=alpha)),
    }[key]


def fit_entry(
    key: str, entry: Entry, settings: CompareSettings, split: Split, tick: Callable[[], None]
) -> Fit:
    tick()
    start = thread_time()
    model = entry.method.estimator(entry.settings, split)
    unfitted = clone(model)
    name = "" if key in USUAL else Entry.parse(key).name
    if isinstance(model, TreeEnsemble):
        name = name or f"{entry.method.title}, {member_name(model)}"
        fit = _fit_ensemble(key, name, model, settings, split, tick)
    else:
        X = entry.settings.rows_of(split)
        model.fit(X[split.train], split.y[split.train])
        fit = _scored(key, name, thread_time() - start, model.predict(X), split)
    return replace(fit, model=unfitted, takes_gaps=entry.settings.takes_gaps)


def _scored(key: str, name: str, seconds: float, predictions: Ints, split: Split) -> Fit:
    """A single model, from its predictions for all rows."""
    confusion = answers(split, split.scored).confusion(predictions[split.scored])
    test = np.atleast_1d(Hits.of(confusion).score(split))
    train = np.atleast_1d(answers(split, split.train).hits(predictions[split.train]).score(split))
    return Fit(key, name, test, [confusion], seconds, train)


def _fit_ensemble(
    key: str,
    name: str,
    model: TreeEnsemble,
    settings: CompareSettings,
    split: Split,
    tick: Callable[[], None],
) -> Fit:
    """One fit scores every size. Boosting that stops early is the same at every larger size."""
    model.set_params(n_estimators=settings.rounds)
    train_too = settings.mode == "holdout"
    rows, scored = (slice(None), split.scored) if train_too else (split.scored, slice(None))
    y, voters = split.y[split.scored], None
    if isinstance(model, TracedBagging):
        model.set_params(n_jobs=1)  # the folds have the threads
        voters = Voters(len(y))
    training, truth = answers(split, split.train), answers(split, split.scored)
    test, train = np.full((2, settings.rounds), np.nan)
    confusions, seconds = [], 0.0
    with suppress(NoBetterThanChanceError):
        for stage in stages(model, split, rows):
            tick()
            if stage.too_big:
                raise InputError(TOO_BIG)
            confusions.append(truth.confusion(stage.predictions[scored]))
            test[stage.member :] = Hits.of(confusions[-1]).score(split)
            if train_too:
                train[stage.member :] = training.hits(stage.predictions[split.train]).score(split)
            if voters:
                voters.add(stage.member_predictions(scored) != y)
            seconds = stage.seconds
    confusions += confusions[-1:] * (settings.rounds - len(confusions))
    voting = voters.summary() if voters else None
    return Fit(key, name, test, confusions, seconds, train, voting, is_ensemble=True)


def fit_single_models(
    split: Split, preset_alpha: float | None, settings: CompareSettings, tick: Callable[[], None]
) -> tuple[list[Fit], float]:
    """The reference lines, and the alpha that the pruned tree got from the training rows."""
    y, fits = split.y[split.train], []

    def add(key: str, name: str, seconds: float, predictions: Ints) -> None:
        tick()
        fits.append(_scored(key, name, seconds, predictions, split))

    start = thread_time()
    # With one row of each class, nothing can be held out to choose an alpha.
    if preset_alpha is None and np.bincount(y).max() > 1:
        path, scores = score_path(split, settings.folds, lambda _: tick(), n_jobs=1)
        alpha, tree_count = float(path.alphas[within_one_standard_error(scores)]), len(scores) + 1
    else:
        path, alpha, tree_count = grow_path(split), preset_alpha or 0.0, 1
    tree_seconds = thread_time() - start

    recoded, start = path.recoder.transform(split.X), thread_time()
    stump = single_stump(split, recoded[split.train])
    add("stump", "Stump", thread_time() - start, stump.predictions[stump.leaves_of(recoded)])
    leaves, classes = path.tree.leaves_of(recoded), path.tree.predictions
    add("full", "Full tree", tree_seconds / tree_count, classes[leaves])
    name = "Pruned tree" if preset_alpha is None else f"Tree pruned at {alpha:g} (preset)"
    add("pruned", name, tree_seconds, classes[path.prune_leaves(leaves, alpha)])

    for key, name in ("centroid", "Nearest centroid"), ("pruned_centroid", "Pruned centroid"):
        chosen = PruneSettings(whiten=settings.whiten, optimize=key == "pruned_centroid")
        X, start = chosen.rows_of(split), thread_time()
        model = centroid.estimator(chosen, split).fit(X[split.train], y)
        add(key, name, thread_time() - start, model.predict(X))
    return fits, alpha
