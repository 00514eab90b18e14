"""The trace of bagging and of random forests."""

from dataclasses import dataclass

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.split import Split
from guiapp.experiment.members import make_bagging
from guiapp.experiment.rounds import EnsembleTrace, Recorder, share
from guiapp.experiment.settings import BagSettings
from guiapp.experiment.source import Source
from guiapp.experiment.trace import Columns, Progress, Report, Suspects
from guiapp.models.bagging import TracedBagging
from guiapp.models.ensemble import Tally


@dataclass(frozen=True, eq=False)
class BagTrace(EnsembleTrace):
    model: TracedBagging
    title: str
    outvoted: Suspects
    own_votes: Floats | None  # by training position: its class's share of the out-of-bag votes

    step_name = "member"

    def row_results(self, step: int) -> Columns:
        shares = np.full(len(self.split.y), np.nan)
        shares[self.split.train] = self.own_votes
        return {**super().row_results(step), "oob_share_for_own_class": shares}

    def suspects(self, step: int) -> Suspects:
        return self.outvoted

    def story(self, position: int, report: Report) -> Columns:
        votes = self.member_votes(position)
        columns: Columns = {"member": np.arange(1, len(votes) + 1), "vote": self.labels(votes)}
        if position < self.split.train_count:
            columns["drawn"] = drawn = np.zeros(len(votes), np.intp)
            for member in range(len(votes)):
                report(Progress())
                drawn[member] = self.model.sample_counts(member)[position]
        return columns


def run_bagging(_: Source, split: Split, settings: BagSettings, report: Report) -> BagTrace:
    model = make_bagging(settings, split)
    recorder = Recorder(split, model)
    y, marked = split.y[split.train], split.marked[0]
    out_of_bag = Tally(split.class_count, len(y))
    covered = np.zeros(len(y), bool)

    def trace(outvoted: Suspects, own_votes: Floats | None = None) -> BagTrace:
        rounds, stopped = tuple(recorder.rounds), recorder.stopped
        return BagTrace(split, model, rounds, stopped, settings.title, outvoted, own_votes)

    for member, (tree, leaves) in enumerate(recorder.fit()):
        counts = model.sample_counts(member)
        # The rows that it drew get a blank ballot.
        ballots = np.vstack([model.node_votes(member), np.zeros(split.class_count)])
        out_of_bag.add(ballots, np.where(counts, len(ballots) - 1, leaves[split.train]))
        covered |= counts == 0
        recorder.record(
            leaves,
            marked,
            counts[marked].astype(np.float32),
            oob_accuracy=share((out_of_bag.winners() == y)[covered]),
            oob_rows=int(np.count_nonzero(covered)),
            drawn_rows=int(np.count_nonzero(counts)),
            member_accuracy=share(tree.predictions[leaves[split.scored]] == split.y[split.scored]),
        )
        report(Progress(recorder.fraction, trace(Suspects("Listed when all members are fitted."))))

    votes = out_of_bag.votes
    own = votes[y, np.arange(len(y))] / np.where(covered, votes.sum(axis=0), np.nan)
    wrong = np.flatnonzero(covered & (out_of_bag.winners() != y))
    wrong = wrong[np.argsort(own[wrong], kind="stable")]
    title = f"Wrong by the out-of-bag votes of all {len(recorder.rounds)} members"
    return trace(Suspects(title, wrong, "% right", 100 * own[wrong]), own)
