"""A check in words."""

from collections import Counter

import numpy as np

from guiapp.data.decisions import DROP, KEEP, SET, Decision
from guiapp.data.wording import counted, quoted
from guiapp.methods.check.trace import CheckTrace
from guiapp.methods.wording import TextTable, Wording, class_names
from guiapp.models.checking import WrongLabel, WrongValue
from guiapp.traces.trace import Columns
from guiapp.words import brief, class_name, exactly, in_prose, percent, roughly, sentences

_MOST_LISTED = 20  # of each kind, on the command line
_MOST_REPORTED = 500  # and on a web page
_CLEAR_LEAD = 1.5  # how many times commoner a category is in one class


def chance(score: float) -> str:
    """An estimate is never certain."""
    return f"{min(score, 0.99):.0%}"


def new_value(decision: Decision) -> str:
    value = decision.value
    return exactly(value) if isinstance(value, float) else class_name(value or "")


class CheckWording(Wording[CheckTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        if not step:
            return sentences(self._findings(), self._unjudged(), self._progress(), self._doubts())
        ending = None if trace.open_steps else "Every suspect is decided."
        outcome = self._outcome(step) or sentences(self._proposal(step), self._doubt(step))
        return sentences(self.fault(step), outcome, ending)

    def _findings(self) -> str:
        check = self.trace.check
        rows = counted(int(check.judged.sum()), "row")
        if not (self.trace.found or check.judged.any()):
            return "No row could be checked."
        if not self.trace.found:
            return f"Checked {rows}, and found no label and no value that is likely to be wrong."
        values = counted(len(check.values), "likely wrong value")
        return f"Checked {rows}: {values} and {counted(len(check.labels), 'likely wrong label')}."

    def _unjudged(self) -> str | None:
        split = self.trace.split
        codes = np.unique(split.y[~self.trace.check.judged])
        return f"Too few rows to judge: {class_names(split, codes)}." if len(codes) else None

    def _progress(self) -> str | None:
        trace = self.trace
        decisions = filter(None, map(trace.decision, range(1, trace.last_step + 1)))
        counts = Counter(each.action for each in decisions)
        if not counts:
            return None
        names = {SET: "corrected", DROP: "dropped", KEEP: "kept"}
        parts = [f"{counts[action]:,} {name}" for action, name in names.items() if counts[action]]
        if trace.open_steps:
            parts.append(f"{len(trace.open_steps):,} still to decide")
        return f"Decisions: {in_prose(parts, 4)}."

    def _doubts(self) -> str | None:
        count = len(self.trace.open_steps) - len(self.trace.acceptable)
        if not count:
            return None
        rows = counted(count, "suspect")
        return f"Accepting all leaves {rows} under 50% to you: such a row may only be unusual."

    def fault(self, step: int) -> str:
        suspect, split = self.trace.found[step - 1], self.trace.split
        row = f"Row {split.row_numbers[suspect.row]:,}"
        own = class_name(split.dataset.classes[split.y[suspect.row]])
        if isinstance(suspect, WrongValue):
            name = brief(split.dataset.features[suspect.feature])
            if suspect.is_gap_code:
                code = exactly(suspect.value)
                return f"{row}: {name} is {code}; that looks like a code for a missing value."
            typical = roughly(suspect.typical, self.trace.check.profile.spread[suspect.feature])
            usual = f"{own} rows like this have about {typical}"
            return f"{row}: {name} is {exactly(suspect.value)}; {usual}."
        other = class_name(split.dataset.classes[suspect.suggested])
        if suspect.is_misspelt:
            given, meant = (
                quoted(split.dataset.classes[k]) for k in (suspect.given, suspect.suggested)
            )
            return f"{row} is labelled {given}, which looks like a misspelling of {meant}."
        return f"{row} is labelled {own}, but looks like {other}{self._evidence(suspect)}."

    def _evidence(self, suspect: WrongLabel) -> str:
        """The feature that speaks most for the other class, if it does so clearly."""
        dataset, profile = self.trace.split.dataset, self.trace.check.profile
        row, codes = dataset.X[suspect.row], [suspect.given, suspect.suggested]
        own, other = (class_name(dataset.classes[code]) for code in codes)
        for feature in self.trace.telling_order(suspect)[:1]:
            origin, spread = dataset.origins[feature], profile.spread[feature]
            if origin.value is not None:
                in_own, in_other = self.trace.category_shares[codes, feature]
                if in_other > _CLEAR_LEAD * in_own:
                    return (
                        f": {brief(origin.column)} is {brief(origin.value or '(gap)')}, as in "
                        f"{percent(in_own)} of {own} rows and {percent(in_other)} of {other} rows"
                    )
                continue
            medians = profile.median[codes, feature]
            from_given, from_suggested = np.abs(medians - row[feature])
            if from_given - from_suggested > spread / 2:
                first, second = (roughly(each, spread) for each in medians)
                return (
                    f": {brief(dataset.features[feature])} is {exactly(row[feature])}, where "
                    f"{own} rows have about {first} and {other} rows {second}"
                )
        return " in its features taken together"

    def _proposal(self, step: int) -> str | None:
        proposal = self.trace.proposals[step - 1]
        if isinstance(proposal.value, float):
            return f"With its decimal point moved, it would be {new_value(proposal)}."
        return None

    def _doubt(self, step: int) -> str | None:
        if not self.trace.is_doubtful(step):
            return None
        odds = chance(self.trace.found[step - 1].score)
        return f"The chance of a fault is {odds}, so it may only be unusual."

    def _outcome(self, step: int) -> str | None:
        if not (decision := self.trace.decision(step)):
            return None
        if decision.action == SET:
            return f"You changed it to {new_value(decision)}."
        return "You dropped the row." if decision.action == DROP else "You kept it."

    @property
    def _lists(self) -> dict[str, range]:
        """The steps of each kind of suspect that was found."""
        kinds = self.trace.steps_by_kind.items()
        return {f"Likely wrong {kind}": steps for kind, steps in kinds if steps}

    def _entry(self, step: int) -> tuple[str, str]:
        words = sentences(self.fault(step), self._outcome(step) or self._proposal(step))
        return chance(self.trace.found[step - 1].score), words

    def tables(self, step: int) -> list[TextTable]:
        return [
            TextTable(
                title if len(steps) <= _MOST_REPORTED else f"{title}: the first {_MOST_REPORTED}",
                ("step", "chance", "fault"),
                [(str(each), *self._entry(each)) for each in steps[:_MOST_REPORTED]],
            )
            for title, steps in self._lists.items()
        ]

    def details(self, step: int) -> list[str]:
        lines = []
        for title, steps in self._lists.items():
            lines.append(f"{title}, with the chance that each is wrong:")
            lines += ["  {:>3}  {}".format(*self._entry(each)) for each in steps[:_MOST_LISTED]]
            if len(steps) > _MOST_LISTED:
                lines.append(f"  and {len(steps) - _MOST_LISTED:,} more (--json lists all).")
        return lines

    def recalls(self, step: int) -> list[str]:
        return []

    def story(self, history: Columns, index: int, step: int) -> str:
        faults = map(self.fault, np.asarray(history["step"]).tolist())
        return sentences(*faults) or "This row is not a suspect."


WORDING = CheckWording
