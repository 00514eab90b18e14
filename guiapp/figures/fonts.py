"""Which installed fonts draw users' text. matplotlib falls back through a list of families."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager, get_font

_USUAL = "DejaVu Sans"
_fallbacks: list[str] = []
_sought: set[str] = set()

# Many fallbacks have no bold, which matplotlib would report for every title.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: not any(family in record.getMessage() for family in _fallbacks)
)


def families() -> tuple[str, ...]:
    # The last is for whoever opens an SVG without the others.
    return _USUAL, *_fallbacks, "sans-serif"


@cache
def letters_of(fonts: tuple[str, ...]) -> frozenset[str]:
    paths = {fontManager.findfont(family.replace("-", r"\-")) for family in fonts[:-1]}
    codes = {code for path in paths for code in get_font(path).get_charmap()}
    return frozenset(chr(code) for code in codes if code >= ord(" "))


def find_fonts(texts: Iterable[str]) -> None:
    """Adds a fallback for each new letter. That can take seconds, so the GUI thread must not."""
    missing = {each for each in "".join(texts) if each.isprintable() and not each.isascii()}
    missing -= _sought | letters_of(families())
    candidates = _installed()
    while missing and (entry := next(candidates, None)):
        with suppress(OSError, RuntimeError):
            font = get_font(entry.fname)
            if found := {each for each in missing if font.get_char_index(ord(each))}:
                _fallbacks.append(entry.name)
                missing -= found
    _sought.update(missing)


def _installed() -> Iterator[FontEntry]:
    yield from _one_of_each_family()
    # matplotlib lists the system's fonts only once, and one may have been installed since.
    for path in set(findSystemFonts()) - {each.fname for each in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    yield from _one_of_each_family()


def _one_of_each_family() -> list[FontEntry]:
    """Those without serifs first. The last-resort font has only a box for every letter."""
    regular_last = sorted(
        fontManager.ttflist, key=lambda each: (each.style == "normal", each.weight == 400)
    )
    entries = {each.name: each for each in regular_last if "Last" not in each.name}
    return sorted(entries.values(), key=lambda each: ("Sans" not in each.name, each.name))
