"""The trace of bagging and of random forests."""

from dataclasses import dataclass

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.methods.bagging import BAGGING, FOREST, BagSettings
from guiapp.models.bagging import TracedBagging
from guiapp.models.ensemble import Tally
from guiapp.traces.members import max_depth
from guiapp.traces.rounds import EnsembleTrace, Recorder
from guiapp.traces.scores import answers
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Suspects


@dataclass(frozen=True, eq=False)
class BagTrace(EnsembleTrace):
    model: TracedBagging
    title: str
    outvoted: Suspects
    own_votes: Floats | None  # by training index: its class's share of the out-of-bag votes

    step_name = "member"

    def row_results(self, step: int) -> Columns:
        shares = np.full(len(self.split.y), np.nan)
        shares[self.split.train] = self.own_votes
        return {**super().row_results(step), "oob_share_for_own_class": shares}

    def suspects(self, step: int) -> Suspects:
        return self.outvoted

    def story(self, index: int, report: OnProgress) -> Columns:
        votes = self.member_votes(index)
        columns: Columns = {"member": np.arange(1, len(votes) + 1), "vote": self.labels(votes)}
        if index < self.split.train_count:
            columns["drawn"] = drawn = np.zeros(len(votes), np.intp)
            for member in range(len(votes)):
                report(Progress())
                drawn[member] = self.model.sample_counts(member)[index]
        return columns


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
        ccp_alpha=float(settings.ccp_alpha) if pruned else 0.0,
        voting=settings.voting,
        class_weight=split.class_weight,
        random_state=split.seed,
    )


def run(recipe: Recipe[BagSettings], split: Split, report: OnProgress) -> BagTrace:
    model = estimator(recipe.settings, split)
    title = (FOREST if model.max_features else BAGGING).title
    recorder = Recorder(split, model)
    y, sample = split.y[split.train], split.sample.train
    out_of_bag = Tally(split.class_count, len(y))
    covered, training = np.zeros(len(y), bool), answers(split, split.train)

    def trace(outvoted: Suspects, own_votes: Floats | None = None) -> BagTrace:
        rounds, stopped = tuple(recorder.rounds), recorder.stopped
        return BagTrace(split, model, rounds, stopped, title, outvoted, own_votes)

    for stage in recorder.fit():
        counts = model.sample_counts(stage.member)
        # The rows that it drew get no vote.
        node_votes = np.vstack([stage.trees[0].votes, np.zeros(split.class_count)])
        seen = split.with_copies(counts > 0)
        leaves = np.where(seen, len(node_votes) - 1, stage.leaves[0][split.train])
        out_of_bag.add(node_votes, leaves)
        covered |= ~seen
        recorder.record(
            stage,
            sample,
            counts[sample].astype(np.float32),
            **recorder.scores("oob", training.hits(out_of_bag.winners(), among=covered)),
            oob_rows=int(np.count_nonzero(covered)),
            drawn_rows=int(np.count_nonzero(counts)),
            **recorder.member_scores(stage),
        )
        report(Progress(recorder.fraction, trace(Suspects("Listed when all members are fitted."))))

    votes = out_of_bag.votes
    own = votes[y, np.arange(len(y))] / np.where(covered, votes.sum(axis=0), np.nan)
    wrong = np.flatnonzero(covered & (out_of_bag.winners() != y))
    wrong = wrong[np.argsort(own[wrong], kind="stable")]
    heading = f"Wrong by the out-of-bag votes of all {len(recorder.rounds)} members"
    return trace(Suspects(heading, wrong, "% right", 100 * own[wrong]), own)
