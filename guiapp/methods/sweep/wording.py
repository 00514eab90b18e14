"""A sweep in words."""

from dataclasses import asdict

from guiapp.methods.sweep.refits import REFITS
from guiapp.methods.sweep.trace import SweepTrace
from guiapp.methods.sweep.values import written
from guiapp.methods.wording import TextTable, Wording
from guiapp.words import capital, sentences


class SweepWording(Wording[SweepTrace]):
    @property
    def label(self) -> str:
        """Of the swept setting."""
        return self.trace.candidates.others.specs()[self.trace.name].label.lower()

    def value(self, step: int) -> str:
        return written(self.trace.values[step])

    @property
    def folds(self) -> str:
        return f"{_so_far(len(self.trace.folds), self.trace.fold_count)} folds"

    @property
    def refits(self) -> str:
        return f"{_so_far(len(self.trace.refits), REFITS)} refits"

    @property
    def error_name(self) -> str:
        return "balanced error" if self.trace.split.score == "balanced" else "error"

    @property
    def model(self) -> str:
        """With its other settings."""
        candidates, parts = self.trace.candidates, []
        others = candidates.others
        for name, value in asdict(others).items():
            spec = others.specs()[name]
            is_idle = name in (candidates.name, "folds", *others.hidden)
            if not (is_idle or (spec.seldom and value == spec.default)):
                parts.append(spec.said(value))
        title = candidates.method.title
        return f"{title} ({', '.join(parts)})" if parts else title

    def caption(self, step: int) -> str:
        trace = self.trace
        now = {name: curve[step] for name, curve in trace.curves.items()}
        parts = None
        if trace.refits:
            parts = (
                f"Over {self.refits}, bias {now['bias']:.3f} and variance {now['variance']:.3f} "
                f"make {self.error_name} {now['error']:.3f}."
            )
        return sentences(
            f"{capital(self.label)} {self.value(step)}: {trace.split.score_name} "
            f"{now['mean']:.3f} ± {now['std']:.3f} on {self.folds}, "
            f"training {now['train_mean']:.3f}.",
            self._against_best(step),
            parts,
            self.missed_classes(step),
        )

    def _against_best(self, step: int) -> str | None:
        trace, best = self.trace, self.trace.result_step
        mean, training = trace.curves["mean"], trace.curves["train_mean"]
        if not trace.last_step or (self.hides_next and step < trace.last_step):
            return None
        if mean.max() - mean.min() < 1e-12:
            return "Every value scores the same."
        if step == best:
            return "No other value scores higher."
        other = f"the best, {self.value(best)} ({mean[best]:.3f})"
        if mean[best] - mean[step] <= trace.curves["std"][best] / len(trace.folds) ** 0.5:
            return f"That is within one standard error of {other}."
        if training[step] > training[best]:
            return f"It overfits: it beats {other}, on the training rows alone."
        if training[step] < training[best]:
            return f"It underfits: it trails {other}, on the training rows too."
        return f"It trails {other}."

    def recall_heading(self, step: int) -> str:
        return f"{super().recall_heading(step)} at {self.label} {self.value(step)}"

    def tables(self, step: int) -> list[TextTable]:
        trace, rows = self.trace, []
        header = self.label, "folds ± sd", "training", "bias", "variance", "error", ""
        for number in range(trace.last_step + 1):
            now = {name: f"{curve[number]:.3f}" for name, curve in trace.curves.items()}
            scores = f"{now['mean']} ± {now['std']}", now["train_mean"]
            parts = now["bias"], now["variance"], now["error"]
            note = "best" if number == trace.result_step else ""
            rows.append((self.value(number), *scores, *parts, note))
        return [TextTable(self.model, header, rows)]

    def details(self, step: int) -> list[str]:
        [(title, header, rows)] = self.tables(step)
        line = "  {:<16}{:<15}{:>9}{:>8}{:>10}{:>8}  {}"
        return [f"{title}:", *(line.format(*row).rstrip() for row in (header, *rows))]


WORDING = SweepWording


def _so_far(done: int, planned: int) -> str:
    return f"{done} of {planned}" if done < planned else str(planned)
