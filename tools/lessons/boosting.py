"""Lessons on boosting."""

from guiapp.data.projection import Limits
from guiapp.experiment.lecture import THE_END
from guiapp.experiment.lessons import Lesson
from tools.lessons.slides import against, ask, on, show

LESSONS = {}

ring = on("rings", "boost")
CENTRE = Limits(-1.9, 1.9, -1.9, 1.9)
LESSONS[Lesson("ring", "Boosting stumps on a ring")] = [
    ask(
        ring,
        "Can straight cuts enclose the centre?",
        "The best stump cuts off one side. Boosting now gives more weight to the rows that it got "
        "wrong, and fits another. Can a vote of stumps ever draw a ring?",
        1,
        enlarged="member",
    ),
    ask(
        ring,
        "Try it: guess the next cut",
        "A larger marker is a heavier row, and a dark outline is a mistake. Say where the next "
        "stump will cut, then press Page Down.",
        1,
        5,
        enlarged="member",
    ),
    show(
        ring,
        "Yes: the cuts add up to a ring",
        "Each stump mends what the vote so far gets wrong. The first ones box the centre in, and "
        "later ones trim the corners.",
        5,
        THE_END,
        enlarged="ensemble",
        zoom=CENTRE,
    ),
    show(
        ring,
        "The weight has gathered along the border",
        "Easy rows have shrunk to dots, so the last stumps work only on the hard ones.",
        THE_END,
        enlarged="member",
        zoom=CENTRE,
    ),
]

noisy = on("noisy-blobs", "boost", depth=2, rounds=400, samples=2000, test_size=0.9, noise=0.3)
LESSONS[Lesson("label-noise", "Boosting with wrong labels")] = [
    ask(
        noisy,
        "Do more rounds always help?",
        "About one label in seven is wrong. The first small tree finds the real border. What will "
        "400 rounds do to training accuracy, and to test accuracy?",
        1,
        enlarged="ensemble",
    ),
    ask(
        noisy,
        "Try it: see who gets the weight",
        "Press Page Down, and watch which markers grow. A diamond frames each wrong label.",
        1,
        10,
        enlarged="member",
    ),
    show(
        noisy,
        "No: boosting learns the wrong labels by heart",
        "They are missed most, so they weigh most, and end up with patches of their own.",
        1,
        THE_END,
        enlarged="ensemble",
        zoom=Limits(-2.5, 3, -2.2, 2.6),
    ),
    show(
        noisy,
        "The first round was better than the last",
        "Training accuracy climbs towards 1 while test accuracy falls. With noisy labels, "
        "stop early.",
        THE_END,
        enlarged="accuracy",
    ),
]

slow = on("moons", "gradient")
fast = slow.changed(learning_rate=1.0)
LESSONS[Lesson("gradient", "Gradient boosting")] = [
    ask(
        slow,
        "How large should a step be?",
        "Each tree is fitted to the residuals: what the model still gets wrong. The learning rate "
        "then keeps just a tenth of it. Would whole steps do better?",
        1,
        enlarged="member",
    ),
    ask(
        slow,
        "Try it: watch the residuals",
        "A marker's area is its residual. Press Page Down, and see which stay large. Then try "
        "another Learning rate.",
        1,
        30,
        enlarged="member",
    ),
    show(
        fast,
        "Whole steps rush into the noise",
        "At learning rate 1 the training loss drops to nothing, but the test loss turns upwards "
        "within a few rounds.",
        1,
        THE_END,
        enlarged="loss",
        hide_next=True,
    ),
    show(
        against(fast, False, learning_rate=0.1),
        "Small steps are safer",
        "At 0.1 the test loss falls more slowly, and then stays low. Where you stop matters "
        "far less.",
        THE_END,
        enlarged="loss",
    ),
]

race = on("hastie", "compare", rounds=120, hide="centroid,pruned_centroid,pruned")
LESSONS[Lesson("hastie", "The hastie comparison")] = [
    ask(
        race,
        "Which ensemble will win?",
        "The classes are nested spheres in ten dimensions, so one stump is barely better than a "
        "coin. Back one: boosted stumps, bagged stumps, or a forest of deeper trees.",
        3,
        enlarged="curves",
    ),
    ask(
        race,
        "Try it: a dozen members each",
        "Press Page Down, and look at the slopes as well as the heights. Do you keep your bet?",
        3,
        12,
        enlarged="curves",
    ),
    show(
        race,
        "Boosting, from far behind",
        "Each new stump adds what the others missed along one axis. The forest leads early and "
        "levels off, and boosting overtakes it.",
        12,
        THE_END,
        enlarged="curves",
        hide_next=True,
    ),
]
