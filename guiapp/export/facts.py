"""What a reader needs to judge a run: its data, their preparation, its settings and its scores."""

from dataclasses import replace

import numpy as np

from guiapp.data.wording import counted
from guiapp.export.job import Job
from guiapp.methods.wording import data_line
from guiapp.setting import Settings
from guiapp.words import capital, in_prose, without_flags

_MOST_COLUMNS = 30


def data_facts(job: Job) -> list[str]:
    dataset = job.trace.split.dataset
    sizes = zip(dataset.classes, np.bincount(dataset.y), strict=True)
    classes = ", ".join(f"{name} ({counted(size, 'row')})" for name, size in sizes)
    return [
        f"{dataset.name}: {data_line(job.trace)}.",
        f"Classes in “{dataset.target}”: {classes}.",
        f"Columns used: {in_prose(list(dict.fromkeys(dataset.columns)), _MOST_COLUMNS)}.",
    ]


def preparation_facts(job: Job) -> list[str]:
    split, recipe = job.trace.split, job.experiment.recipe
    hidden = recipe.settings.hidden
    facts = list(map(without_flags, recipe.notes(split.dataset)))
    if coded := {each.column for each in split.dataset.origins if each.value is not None}:
        features = counted(int(split.dataset.categorical.sum()), "feature")
        facts.append(f"{counted(len(coded), 'column')} of categories became {features} of 0 or 1.")
    if "test_size" not in hidden:
        held_out = counted(split.test_count, "row") if split.test_count else "none"
        facts.append(f"{counted(split.train_count, 'row')} for training, and {held_out} for tests.")
    preparation = replace(recipe.preparation, score=split.score)
    return [*facts, f"{capital(', '.join(_said(preparation, hidden)))}."]


def settings_facts(job: Job) -> list[str]:
    recipe = job.experiment.recipe
    own, model = recipe.settings, recipe.model_settings
    facts = _said(own, own.hidden)
    if model:
        facts += _said(model, (*model.hidden, *own.varied, *own.specs()))
    return facts


def _said(settings: Settings, hidden: tuple[str, ...]) -> list[str]:
    return [
        spec.said(value)
        for name, spec in settings.specs().items()
        if (value := getattr(settings, name)) not in (None, "") and name not in hidden
    ]
