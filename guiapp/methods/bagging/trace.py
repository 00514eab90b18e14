"""The trace of bagging and of random forests."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.methods.bagging import BAGGING, FOREST, BagSettings
from guiapp.models.bagging import TracedBagging
from guiapp.models.ensemble import Tally
from guiapp.traces.members import max_depth
from guiapp.traces.rounds import EnsembleTrace, Recorder
from guiapp.traces.scores import Hits, answers
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Suspects

# Balanced draws seldom leave a rare row out, and a score without those rows would mislead.
LEAST_BALANCED_COVERAGE = 0.9


@dataclass(frozen=True, eq=False)
class BagTrace(EnsembleTrace):
    model: TracedBagging
    title: str
    covered: tuple[Ints, ...]  # by member: each class's rows that have had an out-of-bag vote
    outvoted: Suspects
    own_votes: Floats | None  # by training index: its class's share of the out-of-bag votes

    step_name = "member"

    def uncovered_class(self, step: int) -> int | None:
        """The class with too few out-of-bag rows for a score, if there is one."""
        return _uncovered_class(self.split, self.covered[step - 1], self.class_sizes)

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.split.y[self.split.train])

    def row_results(self, step: int) -> Columns:
        shares = np.full(len(self.split.y), np.nan)
        shares[self.split.train] = self.own_votes
        return {**super().row_results(step), "oob_share_for_own_class": shares}

    def suspects(self, step: int) -> Suspects:
        return self.outvoted

    def history(self, index: int, report: OnProgress) -> Columns:
        votes = self.member_votes(index)
        columns: Columns = {"member": np.arange(1, len(votes) + 1), "vote": self.labels(votes)}
        if index < self.split.train_count:
            columns["drawn"] = drawn = np.zeros(len(votes), np.intp)
            for member in range(len(votes)):
                report(Progress())
                drawn[member] = self.model.sample_counts(member)[index]
        return columns


def _uncovered_class(split: Split, covered: Ints, sizes: Ints) -> int | None:
    if not split.balance and split.score != "balanced":
        return None
    shares = covered / sizes
    code = int(shares.argmin())
    is_enough = shares[code] >= LEAST_BALANCED_COVERAGE if split.balance else shares[code] > 0
    return None if is_enough else code


def estimator(settings: BagSettings, split: Split) -> TracedBagging:
    max_features = getattr(settings, "max_features", None)
    features = len(split.dataset.features)
    if isinstance(max_features, int) and max_features > features:
        raise InputError(
            f"A split cannot draw {max_features} features: the data has {features}. Choose fewer."
        )
    pruned = not isinstance(settings.ccp_alpha, str)
    depth = settings.depth
    if depth == "auto":
        depth = "full" if pruned else 6 if max_features or split.class_count > 2 else 1
    return TracedBagging(
        settings.rounds,
        max_depth=max_depth(depth),
        max_features=max_features,
        splitter=getattr(settings, "splits", "best"),
        ccp_alpha=float(settings.ccp_alpha) if pruned else 0.0,
        voting=settings.voting,
        class_weight=split.class_weight,
        random_state=split.seed,
    )


def run(recipe: Recipe[BagSettings], split: Split, report: OnProgress) -> BagTrace:
    model = estimator(recipe.settings, split)
    title = (FOREST if model.max_features else BAGGING).title
    if model.splitter == "random":
        title = "Extra trees"
    recorder = Recorder(split, model)
    y, sample = split.y[split.train], split.sample.train
    out_of_bag = Tally(split.class_count, len(y))
    covered, training = np.zeros(len(y), bool), answers(split, split.train)
    covered_by_class: list[Ints] = []
    no_votes = np.zeros((1, split.class_count))

    def trace(outvoted: Suspects, own_votes: Floats | None = None) -> BagTrace:
        shared = split, model, tuple(recorder.rounds), recorder.stopped, recorder.single_trees
        return BagTrace(*shared, title, tuple(covered_by_class), outvoted, own_votes)

    for stage in recorder.fit():
        counts = model.sample_counts(stage.member)
        # The rows that it drew get no vote.
        node_votes = np.concatenate([stage.trees[0].votes, no_votes])
        seen = split.with_copies(counts > 0)
        leaves = np.where(seen, len(node_votes) - 1, stage.leaves[0][split.train])
        out_of_bag.add(node_votes, leaves)
        covered |= ~seen
        hits = training.hits(out_of_bag.winners(), among=covered)
        covered_by_class.append(hits.total)
        if _uncovered_class(split, hits.total, training.total) is not None:
            hits = Hits(*np.zeros_like(hits))
        recorder.record(
            stage,
            sample,
            counts[sample].astype(np.float32),
            oob=hits,
            oob_rows=int(np.count_nonzero(covered)),
            drawn_rows=int(np.count_nonzero(counts)),
            member=recorder.member_hits(stage),
        )
        report(Progress(recorder.fraction, trace(Suspects("Listed when all members are fitted."))))

    votes = out_of_bag.votes
    own = votes[y, np.arange(len(y))] / np.where(covered, votes.sum(axis=0), np.nan)
    wrong = np.flatnonzero(covered & (out_of_bag.winners() != y))
    wrong = wrong[np.argsort(own[wrong], kind="stable")]
    heading = f"Wrong by the out-of-bag votes of all {len(recorder.rounds)} members"
    if split.balance and not covered.all():
        heading += f" (rows without such a vote: {np.count_nonzero(~covered):,})"
    return trace(Suspects(heading, wrong, "% right", 100 * own[wrong]), own)
