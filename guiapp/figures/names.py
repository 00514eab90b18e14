"""Shortening names that are seen together, so that those that differ still look different."""

from functools import lru_cache
from itertools import pairwise

from guiapp.figures.text import Typeface
from guiapp.words import shared_length, shared_words

_TELLING = 3  # letters of its own, by which a name is known


@lru_cache(maxsize=256)
def elide_apart(names: tuple[str, ...], face: Typeface, room: float) -> dict[str, str]:
    """Each name's short form. One whose start is another's too is shown from where they part."""
    plain = {name: face.elide(name, room) for name in names}
    shared = dict.fromkeys(names, 0)
    for pair in pairwise(sorted(plain)):
        for name in pair:
            shared[name] = max(shared[name], shared_length(pair))
    by_word, by_letter = dict(plain), dict(plain)
    for name, short in plain.items():
        is_told = shared_length([name, short]) >= shared[name] + _TELLING
        if short == name or is_told or not _TELLING <= shared[name] < len(name):
            continue
        by_letter[name] = _from(name, shared[name], face, room)
        if word := len(shared_words(name[: shared[name]])):
            by_word[name] = _from(name, word, face, room)
    return max(by_word, plain, by_letter, key=lambda forms: len(set(forms.values())))


def _from(name: str, start: int, face: Typeface, room: float) -> str:
    """As much as fits of the name from this letter on."""
    if face.width(rest := f"…{name[start:]}") <= room:
        return rest
    shown = "…"
    for end in range(start + 1, len(name)):
        if face.width(longer := f"…{name[start:end].rstrip()}…") > room:
            break
        shown = longer
    return shown
