"""The one loop that fits an ensemble and counts its votes, member by member."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.models.ensemble import Tally, TreeEnsemble, TreeVotes
from guiapp.traces.members import MAX_TREE_BYTES, size_of

# In seconds. Fitting and counting run faster in bursts, which keep their code in the cache.
_BURST = 0.005


class EnsembleStage(NamedTuple):
    """A new member, and the ensemble up to it."""

    member: int  # from 0
    fitted: Any  # what the model's `iter_fit` yields
    trees: list[TreeVotes]  # one, or one for each class
    leaves: list[Ints]  # that the rows reach in each tree
    votes: Floats  # the ensemble's, (classes, rows); the next stage overwrites them
    predictions: Ints  # the ensemble's
    seconds: float  # of fitting so far, in this thread, which other threads do not inflate
    too_big: bool  # the trees have reached their limit before the last member

    def member_predictions(self, rows: Ints | slice) -> Ints:
        """The class that this member alone favours."""
        return favoured(self.trees, [leaves[rows] for leaves in self.leaves], len(self.votes))


def favoured(trees: list[TreeVotes], leaves: list[Ints], class_count: int) -> Ints:
    """The class that gains most from one member, for rows that reach these leaves of its trees."""
    if trees[0].votes.shape[1] == class_count:
        winners: Ints = trees[0].tree.predictions.take(leaves[0])
        return winners
    tally = Tally(class_count, len(leaves[0]))
    for each, reached in zip(trees, leaves, strict=True):
        tally.add(each.votes, reached, each.classes)
    return tally.winners()


class _Member(NamedTuple):
    fitted: Any
    trees: list[TreeVotes]
    seconds: float
    too_big: bool


def _members(model: TreeEnsemble, split: Split) -> Iterator[_Member]:
    """It fits a few before it gives any, but goes no further than one that is too big."""
    size, seconds, start = 0, 0.0, time.thread_time()
    waiting, due = [], time.monotonic() + _BURST
    for member, fitted in enumerate(model.iter_fit(split.X[split.train], split.y[split.train])):
        seconds += time.thread_time() - start
        trees = model.tree_votes(member)
        size += sum(size_of(each.tree) for each in trees)
        too_big = size > MAX_TREE_BYTES and member + 1 < model.n_estimators
        waiting.append(_Member(fitted, trees, seconds, too_big))
        if too_big or time.monotonic() > due:
            yield from waiting
            waiting, due = [], time.monotonic() + _BURST
        start = time.thread_time()
    yield from waiting


def stages(model: TreeEnsemble, split: Split, rows: slice = slice(None)) -> Iterator[EnsembleStage]:
    """Fits to the training rows, and follows these rows. The model may be a few members ahead."""
    for member, (fitted, trees, seconds, too_big) in enumerate(_members(model, split)):
        if member == 0:
            recoded = model.recoder_.transform(split.X[rows])
            tally = model.start_tally(len(recoded))
        leaves = tally.add_member(trees, recoded)
        yield EnsembleStage(
            member, fitted, trees, leaves, tally.votes, tally.winners(), seconds, too_big
        )
