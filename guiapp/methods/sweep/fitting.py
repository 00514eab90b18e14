"""What a model predicts at each value of a setting, from as few fits as give the same answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.methods.record import Method
from guiapp.methods.settings import MethodSettings
from guiapp.methods.sweep.values import Value
from guiapp.methods.tree import TreeSettings
from guiapp.methods.tree.trace import grow_path
from guiapp.models.bagging import TracedBagging
from guiapp.models.boosting import NoBetterThanChanceError
from guiapp.models.ensemble import TreeEnsemble
from guiapp.models.growing import MOST_ROWS_AS_SCIKIT_LEARN
from guiapp.models.native import as_tree, pruned
from guiapp.traces.members import MAX_TREE_BYTES, TOO_BIG, size_of
from guiapp.traces.scores import commonest_class

# With fewer values than this, stumps spend their time waiting for the interpreter's lock.
_THREADED_STUMP_VALUES = 50_000

Tick = Callable[[], None]  # it may raise to cancel the work


@dataclass(frozen=True)
class Candidates:
    """One model at each value of one setting."""

    method: Method
    others: MethodSettings
    name: str
    values: Sequence[Value]

    def estimators(self, split: Split) -> list[Any]:
        changes: list[dict[str, Any]] = [{self.name: value} for value in self.values]
        return [self.method.estimator(replace(self.others, **each), split) for each in changes]

    def n_jobs(self, split: Split) -> int:
        """The threads that suit its fits, as joblib counts them."""
        has_stumps = all(getattr(each, "max_depth", None) == 1 for each in self.estimators(split))
        return 1 if has_stumps and split.X.size < _THREADED_STUMP_VALUES else -1

    def predict(self, split: Split, rows: slice, points: Floats | None, tick: Tick) -> Ints:
        """(values, these rows and then any points), having fitted to the training rows."""
        X = self.others.rows_of(split)
        new = X[rows] if points is None else np.vstack([X[rows], points])
        predictions = np.empty((len(self.values), len(new)), np.int8)
        for number, codes in enumerate(self._each(split, X[split.train], new, tick)):
            predictions[number] = codes
            tick()
        return predictions

    def _each(self, split: Split, X: Floats, new: Floats, tick: Tick) -> Iterator[Ints]:
        if isinstance(self.others, TreeSettings) and self.name == "ccp_alpha":
            return _along_path(split, self.values, new)
        models = self.estimators(split)
        if not isinstance(models[0], TreeEnsemble):
            return (model.fit(X, split.y[split.train]).predict(new) for model in models)
        params = [model.get_params() for model in models]
        differing = {name for each in params for name in each if each[name] != params[0][name]}
        if differing == {"n_estimators"}:
            return _by_size(models, split, new, tick)
        # Unpruned stumps have a search of their own, which breaks ties otherwise.
        if differing == {"ccp_alpha"} and params[0]["max_depth"] != 1:
            return _by_alpha(models, split, new, tick)
        if differing == {"max_depth"} and split.train_count <= MOST_ROWS_AS_SCIKIT_LEARN:
            return _by_depth(models, split, new, tick)
        return (_predict(_fitted(model, split, tick), split, new) for model in _in_turn(models))


def _in_turn(models: list[Any]) -> Iterator[Any]:
    """Takes each from the list, so that fitted trees do not pile up in it."""
    while models:
        yield models.pop(0)


def _fitted(model: TreeEnsemble, split: Split, tick: Tick) -> TreeEnsemble:
    if isinstance(model, TracedBagging):
        model.set_params(n_jobs=1)  # the folds have the threads
    size = 0
    with suppress(NoBetterThanChanceError):
        for member, _ in enumerate(model.iter_fit(split.X[split.train], split.y[split.train])):
            tick()
            size += sum(size_of(each.tree) for each in model.tree_votes(member))
            if size > MAX_TREE_BYTES:
                raise InputError(TOO_BIG)
    return model


def _predict(model: TreeEnsemble, split: Split, new: Floats) -> Ints:
    if not model.estimators_:  # boosting found nothing better than guessing
        return np.full(len(new), commonest_class(split))
    return model.final_tally(new).winners()


def _along_path(split: Split, alphas: Sequence[Value], new: Floats) -> Iterator[Ints]:
    path = grow_path(split)
    leaves = path.full_leaves(new)
    for alpha in alphas:
        yield path.predictions(leaves, float(alpha))


def _by_size(models: list[Any], split: Split, new: Floats, tick: Tick) -> Iterator[Ints]:
    """A smaller ensemble is the start of the largest. Boosting may stop short of a size."""
    largest = _fitted(max(models, key=lambda model: model.n_estimators), split, tick)
    sizes = [min(model.n_estimators, len(largest.estimators_)) for model in models]
    tally, recoded = largest.start_tally(len(new)), largest.recoder_.transform(new)
    winners = {0: np.full(len(new), commonest_class(split), np.int8)}
    for member in range(max(sizes)):
        tick()
        tally.add_member(largest.tree_votes(member), recoded)
        if member + 1 in sizes:
            winners[member + 1] = tally.winners().astype(np.int8)
    return (winners[size] for size in sizes)


def _by_alpha(models: list[Any], split: Split, new: Floats, tick: Tick) -> Iterator[Ints]:
    """The members are grown once, and pruned at each alpha."""
    alphas = [model.ccp_alpha for model in models]
    bag = _fitted(models[0].set_params(ccp_alpha=0.0), split, tick)
    grown = bag.estimators_
    for alpha in alphas:
        bag.estimators_ = []
        for tree in grown:
            tick()
            bag.estimators_.append(as_tree(pruned(tree.native, alpha)) if alpha else tree)
        yield _predict(bag, split, new)


def _by_depth(models: list[Any], split: Split, new: Floats, tick: Tick) -> Iterator[Ints]:
    """Once no tree reaches its limit, a higher one changes nothing.

    Cutting a deep tree short would not do for a lower limit: its ties fall otherwise.
    """
    enough, settled = np.inf, None
    for model in _in_turn(models):
        limit = model.max_depth or np.inf
        if settled is not None and limit >= enough:
            yield settled
            continue
        predictions = _predict(_fitted(model, split, tick), split, new)
        if not _may_reach(model, limit):
            enough, settled = limit, predictions
        yield predictions


def _may_reach(model: TreeEnsemble, depth: float) -> bool:
    # Pruned trees do not show how deep they grew, and boosting may have discarded one.
    is_pruned = isinstance(model, TracedBagging) and model.ccp_alpha > 0
    if depth == 1 or is_pruned or len(model.estimators_) < model.n_estimators:
        return True
    members = map(model.tree_votes, range(model.n_estimators))
    return any(each.tree.native.max_depth >= depth for member in members for each in member)
