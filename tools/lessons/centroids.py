"""Lessons on the nearest centroid."""

from guiapp.experiment.lecture import THE_END
from guiapp.experiment.lessons import Lesson
from tools.lessons.slides import against, ask, on, show

LESSONS = {}

tails = on("heavy-tails", "prune")
LESSONS[Lesson("three-sigma", "Three-sigma pruning")] = [
    ask(
        tails,
        "What does a cut do to the circle?",
        "Each class has a trail of outliers, and a circle at three standard deviations from its "
        "centroid. We remove the rows outside, and measure again. What follows?",
        enlarged="pruning",
    ),
    ask(
        tails,
        "Try it: one pass at a time",
        "Press Page Down for each pass. Before you do, pick the rows that will go next, and say "
        "which way their centroid will move.",
        to=2,
        enlarged="pruning",
    ),
    show(
        tails,
        "It shrinks, and exposes the next outliers",
        "Outliers inflate the radius that should catch them. So pruning repeats, until a pass "
        "removes nothing.",
        2,
        THE_END,
        enlarged="pruning",
    ),
]

tight = on("noisy-blobs", "prune", sigma=1.5)
LESSONS[Lesson("small-sigma", "Choosing sigma")] = [
    ask(
        tight,
        "Does a tighter boundary clean better?",
        "At sigma 1.5, only the edge of each class lies outside its circle. How much of each "
        "class will be left when pruning stops?",
        enlarged="pruning",
    ),
    ask(
        tight,
        "Try it: follow the share removed",
        "Press Page Down for three passes, and watch the shares in the legend. Then try other "
        "values of Sigma.",
        to=3,
        enlarged="pruning",
    ),
    show(
        tight,
        "No: it eats into the class itself",
        "Cutting good rows shrinks the spread, so the next circle is tighter still. Over a "
        "quarter of each class turns grey.",
        3,
        THE_END,
        enlarged="pruning",
    ),
    show(
        against(tight, sigma=3.0),
        "At sigma 3, the classes stay whole",
        "The wider boundary takes only the strays: under a tenth of either class.",
        THE_END,
        charts="none",
    ),
]

circle = on("noisy-blobs", "prune")
LESSONS[Lesson("ellipse", "Circle against ellipse")] = [
    ask(
        circle,
        "How much room does class 0 need?",
        "Its circle holds nearly all of its rows. Could a boundary of half that area hold about "
        "as many?",
        THE_END,
        enlarged="pruning",
    ),
    ask(
        circle,
        "Try it: change the boundary's shape",
        "Choose each Rule in turn. Watch the room that class 0 takes, and its share removed.",
        THE_END,
        enlarged="pruning",
    ),
    show(
        against(circle, rule="ellipse"),
        "Less than half, if the boundary is an ellipse",
        "A circle must be as wide as the class is long, so it is mostly empty. The ellipse "
        "follows the class, and still keeps nine rows in ten.",
        THE_END,
        charts="none",
    ),
]

raw = on("wine", "prune", ("flavanoids", "proline"), whiten=False, optimize=False)
wines = on("wine", "prune", whiten=False, optimize=False)
LESSONS[Lesson("whitening", "Whitening")] = [
    ask(
        raw,
        "Do both features count alike?",
        "A wine goes to the nearest centroid. Look at how the three cultivars differ, and at the "
        "numbers on the axes. Where would you draw the borders?",
        enlarged="data",
    ),
    ask(
        raw,
        "Try it: change the unit of distance",
        "These are the borders that plain distance draws. Turn Whiten on and off, and watch them.",
        enlarged="initial",
    ),
    show(
        against(raw, whiten=True),
        "No: the feature with large numbers decides alone",
        "Proline runs into the hundreds, so plain distance ignores the flavanoids. Whitening "
        "measures in units of the spread within classes, and uses both.",
        charts="none",
    ),
    show(
        wines,
        "More features do not cure it",
        "With all 13, plain distance still gets over a fifth of the test wines wrong.",
        charts="scores",
        enlarged="confusion",
    ),
    show(
        wines.changed(whiten=True),
        "Whitening does",
        "The same wines and the same centroids: now nearly all are right.",
        charts="scores",
        enlarged="confusion",
    ),
]
