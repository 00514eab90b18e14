"""Sweeps, beside `validation_curve(n_jobs=2)` on the same folds."""

from functools import partial

from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.tree import DecisionTreeClassifier

from guiapp.data.source import make_split
from guiapp.experiment import running
from guiapp.methods.sweep.trace import candidates_of, score_fold
from guiapp.models.parallel import in_parallel
from tests.benchmarks.timing import line, once, race, written
from tests.helpers import experiment

BOOSTING = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1))
GRADIENT = GradientBoostingClassifier(n_estimators=20)
FOREST = RandomForestClassifier(50, max_depth=6)
# The values are those that the window offers, but for the last.
CASES = [
    ("boost", 1000, {"sweep": "rounds"}, BOOSTING, "5x"),
    ("forest", 1000, {"sweep": "rounds"}, FOREST, "5x"),
    ("gradient", 1000, {"sweep": "rounds"}, GRADIENT, "5x"),
    ("forest", 1000, {"sweep": "depth", "rounds": 50}, FOREST, "1.5x"),
    ("gradient", 1000, {"sweep": "depth", "rounds": 20}, GRADIENT, "1.5x"),
    ("forest", 10_000, {"sweep": "depth", "rounds": 10}, RandomForestClassifier(10), "1.5x"),
    ("forest", 50_000, {"sweep": "depth=2,4,6", "rounds": 10}, RandomForestClassifier(10), "1.5x"),
]


def our_curve(candidates, split):
    score = partial(score_fold, candidates, tick=lambda: None)
    return list(in_parallel(score, split.folds(5), candidates.n_jobs(split)))


def their_curve(model, candidates, split):
    return validation_curve(
        model,
        split.X[split.train],
        split.y[split.train],
        param_name={"rounds": "n_estimators", "depth": "max_depth"}[candidates.name],
        param_range=[None if value == "full" else value for value in candidates.values],
        cv=StratifiedKFold(5, shuffle=True, random_state=split.seed),
        n_jobs=2,
    )


def run():
    for model, rows, settings, theirs, goal in CASES:
        chosen = experiment("sweep", "hastie", samples=rows, model=model).changed(**settings)
        recipe = chosen.recipe
        split = make_split(recipe.source, recipe.preparation)
        candidates = candidates_of(recipe, split)
        work = f"The curve of {candidates.name}, {model}, {rows:,} x 10"
        ours, baseline = (
            partial(our_curve, candidates, split),
            partial(their_curve, theirs, candidates, split),
        )
        race(work, ours, baseline, goal, repeats=3)
        whole = once(partial(running.run, chosen))
        line("The same, with the maps, bias and variance", written(whole), "", "", "")
