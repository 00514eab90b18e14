"""Pruning in words."""

import math

import numpy as np

from guiapp.data.wording import counted
from guiapp.methods.centroid.trace import PruneTrace
from guiapp.methods.wording import Advice, Wording, class_names
from guiapp.traces.trace import Columns
from guiapp.words import (
    brief,
    capital,
    class_name,
    in_prose,
    number,
    percent,
    sentences,
)

TRIMMING = 0.2  # the share of a class beyond which pruning is no longer about outliers
_UNEVEN = 10  # features whose spreads differ this many times over are worth whitening


class PruneWording(Wording[PruneTrace]):
    def caption(self, step: int) -> str:
        return sentences(self._state(step), self.missed_classes(step))

    def _state(self, step: int) -> str:
        trace, split = self.trace, self.trace.split

        def score(step: int) -> str:
            counts = f" ({trace.hits(step).right.sum():,}/{trace.scored_count:,})"
            return f"{trace.scores[step]:.3f}{counts if split.score == 'accuracy' else ''}"

        accuracy = f"{capital(split.scored_name)} {split.score_name} is {score(step)}"
        if not trace.settings.optimize:
            return f"Pruning is off, so each centroid is the mean of its whole class. {accuracy}."
        if trace.last_step == 0:
            return f"{_why_nothing_goes(trace)} {accuracy}."
        if step == 0 and self.hides_next:
            return f"Each centroid starts as the mean of its class. {accuracy}."
        if step == 0:
            going = counted(int((trace.kept[0] - trace.kept[1]).sum()), "row")
            return (
                f"Each centroid starts as the mean of its class. {accuracy}; "
                f"pass 1 will remove the {going} outside the boundaries."
            )
        if step < trace.last_step:
            return sentences(f"{_removal(trace, step)}. {accuracy}.", _trimming(trace, step))
        doubt = "; one split cannot show which is better" if split.test_count else ""
        emptied = _would_empty(trace)
        return sentences(
            f"{_removal(trace, step)}{'' if emptied else ', and none is left outside'}.",
            f"{accuracy} pruned and {score(0)} plain{doubt}.",
            emptied,
            _trimming(trace, step),
        )

    def details(self, step: int) -> list[str]:
        if not step:
            return []
        classes, kept = self.trace.split.dataset.classes, self.trace.kept
        return [
            f"  {class_name(label)}: {before - now:,} of {before:,} removed "
            f"({percent(1 - now / before)})"
            for label, before, now in zip(classes, kept[0], kept[step], strict=True)
        ]

    def story(self, history: Columns, index: int, step: int) -> str:
        trace, note = self.trace, None
        in_picture = index < trace.split.train_count and trace.removed_in[index] > 0
        may_tell = trace.removed_from_all is not None and not self.hides_next
        if may_tell and in_picture != trace.outliers[index]:
            note = f"With the test rows pruned too, it {'stays' if in_picture else 'goes'}."
        return sentences(self._fate(history, index, step), note)

    def _fate(self, history: Columns, index: int, step: int) -> str:
        trace = self.trace

        def standing(step: int) -> str:
            distance, limit = (np.asarray(history[name])[step] for name in ("distance", "limit"))
            return f"{number(distance)}, against {limit_name(trace.settings.rule)} {number(limit)}"

        now = f"Its distance is now {standing(step)}."
        if index >= trace.split.train_count:
            return f"Held out, so it moves no centroid. {now}"
        removed = int(trace.removed_in[index])
        if self.hides_next and not 0 < removed <= step:
            return f"Kept so far. {now}"
        if not removed:
            return f"Never removed. {now}"
        if removed > step:
            return f"Pass {removed} will remove it. {now}"
        return f"Removed in pass {removed}, at distance {standing(removed - 1)}."

    def advice(self) -> Advice | None:
        """To whiten, where one feature would rule the distances."""
        split = self.trace.split
        widest, varying = int(split.spread.argmax()), split.spread[split.spread > 0]
        if split.standardize or self.trace.settings.whiten or not len(varying):
            return None
        # Against a middling feature: one that hardly varies does no harm.
        ratio = split.spread[widest] / np.sort(varying)[(len(varying) - 1) // 2]
        if ratio < _UNEVEN:
            return None
        text = (
            f"The spread of {brief(split.dataset.features[widest])} is {number(ratio, 2)} times "
            "a typical feature's, so it rules every distance. Try whitening."
        )
        return Advice(text, "Whiten", {"whiten": True})


WORDING = PruneWording


def limit_name(rule: str) -> str:
    return {"radius": "radius", "box": "limit", "ellipse": "Mahalanobis distance"}[rule]


def _removal(trace: PruneTrace, step: int) -> str:
    removed = trace.kept[step - 1] - trace.kept[step]
    codes, rule = np.flatnonzero(removed).tolist(), trace.settings.rule
    limits = list(dict.fromkeys(number(trace.boundary(step - 1, code).limit) for code in codes))
    rows = f"{counted(int(removed.sum()), 'row')} of {len(codes)} classes"
    if len(codes) <= 3:
        counts = [counted(removed[codes[0]], "row"), *(f"{removed[k]:,}" for k in codes[1:])]
        names = (class_names(trace.split, [code]) for code in codes)
        rows = in_prose([f"{count} of {name}" for count, name in zip(counts, names, strict=True)])
    if rule == "box":
        where = f"over {limits[0]} deviations out"
    elif len(limits) <= 3:
        name = "radii" if rule == "radius" and len(limits) > 1 else limit_name(rule)
        where = f"beyond {name} {in_prose(limits)}"
    else:
        where = "beyond their boundaries"
    comma = "," if len(codes) > 1 else ""
    return f"Pass {step} removed {rows}{comma} {where}"


def _trimming(trace: PruneTrace, step: int) -> str | None:
    lost = 1 - trace.kept[step] / trace.kept[0]
    if lost.max() <= TRIMMING:
        return None
    worst = class_names(trace.split, lost.argmax(keepdims=True))
    return f"With {percent(lost.max())} of {worst} gone, this trims the class, not just outliers."


def _would_empty(trace: PruneTrace) -> str | None:
    codes = np.flatnonzero([state.would_empty for state in trace.steps[-1].states])
    if not len(codes):
        return None
    return f"The next pass would empty {class_names(trace.split, codes)}, so it is not applied."


def _why_nothing_goes(trace: PruneTrace) -> str:
    if emptied := _would_empty(trace):
        return f"{emptied} Try a higher sigma."
    settings, states = trace.settings, trace.steps[0].states
    is_ellipse = settings.rule == "ellipse"
    needed = np.array(
        [(s.boundary.limit if is_ellipse else settings.sigma) ** 2 + 1 for s in states]
    )
    small = np.flatnonzero(trace.kept[0] <= needed)
    if len(small):
        formula = "the quantile + 1" if is_ellipse else "sigma² + 1"
        return (
            f"Nothing is removed. To lose a row, a class needs more than {formula} = "
            f"{needed[small[0]]:.4g} rows, and {class_names(trace.split, small[:1])} has "
            f"{trace.kept[0, small[0]]}; try a lower sigma."
        )
    # These two rules' limits are proportional to sigma.
    sigma = 0 if is_ellipse else math.ceil(10 * settings.sigma * trace.farthest - 1e-6) / 10 - 0.1
    first = f" (the first row goes at {sigma:.1f})" if sigma > 0.05 else ""
    other = ", or the box or ellipse rule" if settings.rule == "radius" else ""
    return (
        f"Nothing is removed: at sigma {settings.sigma:g} every row lies within its class's "
        f"boundary. Try a lower sigma{first}{other}."
    )
