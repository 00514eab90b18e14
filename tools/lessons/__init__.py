"""The Examples menu's lectures. After changing one, write the files: python -m tools.lessons

A lesson asks a question, gives something to try, and answers. Its title names only the subject.
tests/experiment/test_lessons.py holds each claim to five seeds.
"""

from dataclasses import replace

from guiapp.experiment.lecture import Lecture
from tools.lessons import boosting, centroids, tables, trees

LESSONS = centroids.LESSONS | trees.LESSONS | boosting.LESSONS | tables.LESSONS


def lecture(lesson):
    """Its last slide names the next lesson."""
    *slides, last = LESSONS[lesson]
    order = list(LESSONS)
    if later := order[order.index(lesson) + 1 :]:
        last = replace(last, note=f"{last.note}\nNext lesson: {later[0].title}.")
    return Lecture((*slides, last))
