"""Lessons on one tree, and on bagging."""

from guiapp.data.projection import Limits
from guiapp.experiment.lecture import THE_END
from guiapp.experiment.lessons import Lesson
from tools.lessons.slides import against, ask, on, show

LESSONS = {}

tree = on("moons", "tree")
LESSONS[Lesson("tree-pruning", "Pruning a tree")] = [
    ask(
        tree,
        "How many of these leaves are needed?",
        "The full tree gets every training row right, with dozens of leaves. How many can go "
        "before it does worse on rows that it has not seen?",
        enlarged="regions",
    ),
    ask(
        tree,
        "Try it: cut the weakest branches",
        "Each step cuts the branch that earns least. Press Page Down, then go on with the right "
        "arrow key. Where would you stop?",
        to=3,
    ),
    show(
        tree,
        "Only a handful",
        "Most leaves fenced off noise. They go at no cost in cross-validated accuracy, which "
        "falls only when the last few are cut.",
    ),
]

sweep = on(
    "moons", "sweep", samples=1500, test_size=0.6, noise=0.4, values="0,0.005,0.01,0.02,0.04,0.08"
)
LESSONS[Lesson("bias-variance", "Bias and variance")] = [
    ask(
        sweep,
        "Does a simpler tree make fewer mistakes?",
        "A full tree is fitted again and again, each time to a new draw of the rows. Each line "
        "is one tree's border. What will happen as we prune harder and harder?",
        enlarged="refits",
    ),
    ask(
        sweep,
        "Try it: prune harder",
        "Page Down raises the pruning alpha. Watch how far the refits agree with each other, and "
        "how well they follow the two moons.",
        to=THE_END,
        enlarged="refits",
    ),
    show(
        sweep,
        "Fewer at first, and then more",
        "Full trees disagree with each other: that is variance. Tiny trees all miss the shape: "
        "that is bias. The error is least in between.",
        enlarged="bias-variance",
    ),
]

bag = on("moons", "bag", depth="full", samples=1500, test_size=0.7, noise=0.4)
bag = bag.changed(zoom=Limits(-1.2, 2.2, -0.9, 1.4))
LESSONS[Lesson("bagged-trees", "Bagging full trees")] = [
    ask(
        bag,
        "Can overfitted trees add up to a better model?",
        "This full tree carves out a patch for every stray row that it drew. What will the vote "
        "of 100 such trees look like?",
        1,
        enlarged="member",
    ),
    ask(
        bag,
        "Try it: compare the members",
        "Each tree is fitted to its own draw of the rows. Press Page Down. Which borders come "
        "back every time?",
        1,
        4,
        enlarged="member",
    ),
    show(
        bag,
        "They agree on the moons, and not on the patches",
        "Where the trees disagree, the colour fades. A patch that only some of them carve out "
        "is outvoted, or shrinks around its row.",
        1,
        THE_END,
        enlarged="ensemble",
    ),
    show(
        bag,
        "So yes: the vote beats nearly every member",
        "The members make different mistakes, and the vote cancels many of them.",
        THE_END,
        enlarged="members",
    ),
]

stumps = on("moons", "bag", depth=1, ccp_alpha=0.006, samples=1500, test_size=0.7)
LESSONS[Lesson("members", "Stumps against pruned trees as members")] = [
    ask(
        stumps,
        "Can bagging bend a straight cut?",
        "A stump makes one cut, and these moons need a bend. What will 100 stumps draw together, "
        "each fitted to its own draw of the rows?",
        1,
        enlarged="member",
    ),
    ask(
        stumps,
        "Try it: compare the members",
        "Press Page Down, and see where each stump cuts. Then try a greater Depth.",
        1,
        4,
        enlarged="member",
    ),
    show(
        stumps,
        "No: they all make much the same cut",
        "Averaging cannot remove a bias that the members share. The border stays straight, and "
        "100 stumps score about as well as one.",
        1,
        THE_END,
        enlarged="ensemble",
    ),
    show(
        stumps.changed(depth="auto"),
        "Pruned trees can bend",
        "Each one can follow the moons, so their vote does too.",
        THE_END,
        enlarged="ensemble",
    ),
    show(
        against(stumps, False, depth="auto"),
        "Bagging needs members that can fit the shape",
        "Even a single pruned tree beats all the bagged stumps together.",
        THE_END,
        enlarged="members",
    ),
]
