"""Lessons on real tables."""

from guiapp.experiment.lecture import THE_END
from guiapp.experiment.lessons import Lesson
from tools.lessons.slides import ask, on, show

LESSONS = {}

biopsies = on("breast-cancer", "forest", x_axis="mean texture", y_axis="mean smoothness")
pair = on("breast-cancer", "forest", ("worst radius", "worst concave points"))
LESSONS[Lesson("real-data", "A forest on breast biopsies")] = [
    ask(
        biopsies,
        "Do all 30 measurements matter alike?",
        "The forest may use any of them, and the map shows two. If each mattered alike, the top "
        "six would do a fifth of the work. What share do you expect?",
        THE_END,
        enlarged="ensemble",
    ),
    ask(
        biopsies,
        "Try it: look at other pairs",
        "Choose another X axis and Y axis in the sidebar. Which pair keeps the classes apart best?",
        THE_END,
        enlarged="ensemble",
    ),
    show(
        biopsies,
        "No: the top six do over half of the work",
        "They measure the size of the cells' nuclei, and how dented their outlines are.",
        THE_END,
        detail="scores",
        enlarged="importances",
    ),
    show(
        pair,
        "Two measurements go a long way",
        "A forest on these two alone gets over nine test biopsies in ten right. With two "
        "features, its regions can be drawn.",
        THE_END,
        enlarged="ensemble",
    ),
]

messy = on("messy-iris", "check")
flowers = on(
    "messy-iris",
    "prune",
    optimize=False,
    test_size=0.0,
    x_axis="sepal width (cm)",
    y_axis="petal width (cm)",
)
LESSONS[Lesson("checking", "Checking a table")] = [
    ask(
        flowers,
        "How many faults can you find?",
        "Some values and some labels in this table of 150 flowers were spoiled on purpose. Here "
        "are two of its four measurements.",
        enlarged="data",
    ),
    ask(
        flowers,
        "Try it: look from other sides",
        "Choose another X axis and Y axis in the sidebar. Hover over a point that looks wrong, "
        "and note its row number.",
        enlarged="data",
    ),
    show(
        messy,
        "Three values have a slipped decimal point",
        "The check compares each value with what the rest of its row suggests. Press Page Down "
        "for each one.",
        1,
        3,
    ),
    show(
        messy,
        "Four labels are wrong",
        "Every value in these rows is a usual one, but for another species. The check only "
        "suggests: you decide what to change.",
        4,
        7,
    ),
]
