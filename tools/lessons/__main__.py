"""Writes the files of the Examples menu, and their index."""

import json

from guiapp.experiment.lessons import INDEX
from guiapp.experiment.saved import save
from tools.lessons import LESSONS, lecture

for lesson, slides in LESSONS.items():
    save(slides[0].experiment, lesson.path, lecture=lecture(lesson))
titles = {lesson.name: lesson.title for lesson in LESSONS}
INDEX.write_text(json.dumps(titles, indent=1) + "\n", encoding="utf-8")
