"""Writes the Examples menu's files. Run it after changing a lesson: python tools/lessons.py"""

from pathlib import Path

from guiapp.data.examples import EXAMPLES
from guiapp.data.source import Source
from guiapp.experiment.lecture import Lecture, Slide
from guiapp.experiment.saved import save
from guiapp.experiment.state import Experiment


def lesson(title, method, data, note, **settings):
    experiment = Experiment(method, Source(EXAMPLES[data])).changed(**settings)
    return Lecture((Slide(experiment, title, note),))


LESSONS = {
    "01-three-sigma": lesson(
        "Three-sigma pruning",
        "prune",
        "heavy-tails",
        "Press Space, and watch each pass cut the far end off a class's trail of outliers. "
        "Each cut shrinks the radius, which exposes the next outliers.",
        step=0,
    ),
    "02-small-sigma": lesson(
        "Sigma too small",
        "prune",
        "noisy-blobs",
        "At sigma 1.5 the boundary cuts into the class itself, so each pass makes the next one "
        "tighter. Press Space and watch the share removed, then raise sigma until it stops.",
        sigma=1.5,
        step=0,
    ),
    "03-ellipse": lesson(
        "Circle against ellipse",
        "prune",
        "noisy-blobs",
        "Class 0 is long and thin, and the ellipse follows it closely. Set the rule to radius: "
        "the circle is mostly empty, and keeps three stray rows that the ellipse removes.",
        rule="ellipse",
    ),
    "04-ring": lesson(
        "Boosting draws a ring from stumps",
        "boost",
        "rings",
        "No single straight cut can enclose the centre. Press Space, and watch the weight gather "
        "along the ring while the stumps add up to it.",
    ),
    "05-label-noise": lesson(
        "Label noise misleads boosting",
        "boost",
        "noisy-blobs",
        "Some labels are wrong, and those rows soon carry the most weight. Press End: each has "
        "an island of its own, training accuracy is 1, and test accuracy is below a stump's.",
        depth=4,
        rounds=200,
    ),
    "06-bagged-trees": lesson(
        "Bagging calms a full tree",
        "bag",
        "moons",
        "Each full tree carves islands around single rows, and a different set each time. "
        "Press Space, and watch the islands fade from the ensemble.",
        depth="full",
    ),
    "07-members": lesson(
        "Stumps against pruned trees as members",
        "compare",
        "hastie",
        "Bagged stumps stay poor, since averaging cannot remove the bias that they share. "
        "Pruned trees differ more from draw to draw, and bagging lifts them above any single tree.",
        pruned_members=True,
        rounds=100,
    ),
    "08-tree-pruning": lesson(
        "Pruning a tree",
        "tree",
        "moons",
        "The full tree gets every training row right by fencing off noise. Press Space, and watch "
        "cross-validated accuracy hold up while nearly all of the leaves go.",
        step=0,
    ),
    "09-hastie": lesson(
        "The hastie comparison",
        "compare",
        "hastie",
        "The classes are nested spheres in ten dimensions, so one stump is barely better than a "
        "coin. Boosting adds up what stumps see along each axis, and overtakes the forest.",
    ),
    "10-real-data": lesson(
        "Real data: breast biopsies",
        "forest",
        "breast-cancer",
        "The forest uses all 30 measurements, so the map shows its verdicts and no regions. "
        "Open the inspector to see which biopsies the out-of-bag votes get wrong.",
        detail="scores",
        step=100,
    ),
}

if __name__ == "__main__":
    for name, lecture in LESSONS.items():
        path = Path(__file__).parents[1] / "resources" / f"{name}.guiapp"
        save(lecture.slides[0].experiment, path, lecture=lecture)
