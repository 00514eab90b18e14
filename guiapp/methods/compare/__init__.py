"""The ensembles, single trees and centroids on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from guiapp.errors import InputError
from guiapp.methods.compare.entries import USUAL, Entry, short_name
from guiapp.methods.record import Method, models
from guiapp.methods.settings import (
    View,
    WhiteningSettings,
    folds_setting,
    rounds_setting,
)
from guiapp.setting import REMARK, items, setting
from guiapp.words import capital, in_prose

MOST_ADDED = 4  # the table and the colours hold no more


@dataclass(frozen=True)
class CompareSettings(WhiteningSettings):
    rounds: int = rounds_setting(250, "Members")
    mode: str = setting(
        "folds",
        "Scored on",
        "Cross-validation folds of all rows, or hold-out splits with training curves.",
        words=("folds", "holdout"),
    )
    folds: int = folds_setting()
    holdouts: int = setting(
        5,
        "Splits",
        "How many hold-out splits are averaged. With 1, the random methods are repeated on it.",
        limits=(1, 50),
    )
    pruned_members: bool = setting(
        False, "Bag pruned trees too", "Also show bagging whose members are pruned trees."
    )
    add: str | None = setting(
        None,
        "Add",
        "More contenders, each a model with its own settings "
        '(--add "boost depth=3,prune sigma=2").',
        several=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.added) > MOST_ADDED:
            raise InputError(f"At most {MOST_ADDED} contenders can be added.")
        object.__setattr__(self, "add", ",".join(self.added) or None)

    @property
    def added(self) -> dict[str, Entry]:
        entries = map(Entry.parse, items(self.add))
        return {each.key: each for each in entries if each.key not in USUAL}

    @property
    def hidden(self) -> tuple[str, ...]:
        # The folds use every row.
        return ("test_size", "holdouts") if self.mode == "folds" else ()

    def for_other_data(self) -> Self:
        entries = [Entry(m, settings.for_other_data()) for m, settings in self.added.values()]
        return replace(super().for_other_data(), add=",".join(each.key for each in entries))


@dataclass(frozen=True)
class CompareView(View):
    hide: str | None = setting(
        None,
        "Hide",
        f"Contenders to leave out, with no refit (--hide {','.join(USUAL)}).",
        several=True,
    )
    voter_error: float | str = setting(
        "members",
        "Voter error",
        "Independent voters are drawn at each ensemble's own members' error. A number adds "
        "imagined ones who are wrong that often.",
        limits=(0.0, 1.0),
        words=("members",),
        usual=(0.3, 0.4, 0.45, 0.49, 0.55),
    )

    @property
    def hidden_keys(self) -> frozenset[str]:
        return frozenset(map(_key, items(self.hide)))

    def __post_init__(self) -> None:
        super().__post_init__()
        for text in items(self.hide):
            if text not in USUAL and text.split()[0] not in models():
                raise InputError(f"There is no contender {text!r}. There are: {', '.join(USUAL)}.")


def _key(text: str) -> str:
    return text if text in USUAL else Entry.parse(text).key


def _offers(chosen: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """Any model can be added with the settings that it has in its own tab."""
    settings: CompareSettings = chosen["compare"]
    usual = [key for key in USUAL if key != "bag_pruned" or settings.pruned_members]
    offered = list(settings.added)
    if len(offered) < MOST_ADDED:
        offered += [Entry(method, chosen[name]).key for name, method in models().items()]
    add = {key: capital(short_name(key)) for key in offered if key not in USUAL}
    if unchanged := [USUAL[key] for key in offered if key in USUAL]:
        add[REMARK] = f"In already, until you change their settings: {in_prose(unchanged)}"
    return {
        "add": add,
        "hide": {key: capital(short_name(key)) for key in (*usual, *settings.added)},
    }


METHOD = Method(
    command="compare",
    title="Comparison",
    about="compare the ensembles, single trees and centroids",
    tab="Compare",
    example="hastie",
    package=__name__,
    settings=CompareSettings,
    view=CompareView,
    is_model=False,
    offers=_offers,
)
