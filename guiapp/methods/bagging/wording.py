"""Bagging and forests in words."""

import numpy as np

from guiapp.data.wording import counted
from guiapp.methods.bagging.trace import BagTrace
from guiapp.methods.ensembles.wording import EnsembleWording
from guiapp.methods.wording import class_names
from guiapp.traces.trace import Columns
from guiapp.words import sentences


class BagWording(EnsembleWording[BagTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        split, rows = trace.split, trace.split.train_count
        if step == 0:
            chances = "About 37% are left out of each draw."
            if split.balance:
                chances = "Every class is as likely to be drawn as any other."
            return (
                f"Each of the {trace.member_name} will be fitted to its own {rows:,} rows, drawn "
                f"with replacement from the {rows:,} training rows. {chances}"
            )
        values = trace.values(step)
        together = values["test_score" if split.test_count else "train_score"]
        out_of_bag = "no row is out of bag yet"
        if (code := trace.uncovered_class(step)) is not None:
            size = trace.class_sizes[code]
            out_of_bag = (
                f"there is no out-of-bag score, as {size - trace.covered[step - 1][code]:,} of the "
                f"{size:,} rows of {class_names(split, [code])} have never been out of bag"
            )
        elif values["oob_rows"]:
            covered = counted(int(values["oob_rows"]), "row")
            out_of_bag = f"out of bag it is {values['oob_score']:.3f} on {covered}"
        return sentences(
            f"Member {step} draws {rows:,} rows with replacement, "
            f"{values['drawn_rows']:,} of them different, and "
            f"{self.member(step)}.",
            f"Its {split.scored_name} {split.score_name} is {values['member_score']:.3f} and "
            f"the ensemble's {together:.3f}; {out_of_bag}.",
            self.ending(step),
        )

    def story(self, history: Columns, index: int, step: int) -> str:
        if step == 0:
            return "No member has voted yet."
        if "drawn" not in history:
            return f"Held out, so it is never drawn. {self.votes(history, step)}"
        drawn = np.asarray(history["drawn"])[:step]
        return (
            f"Member {step} drew it {counted(int(drawn[-1]), 'time')}; it was out of bag for "
            f"{np.count_nonzero(drawn == 0):,} of {counted(step, 'member')}. "
            f"{self.votes(history, step)}"
        )


WORDING = BagWording
