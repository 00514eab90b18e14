"""From a block of delimited text to its columns. Every format and every length comes this way."""

import io
import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from guiapp.data.dataset import Ints
from guiapp.data.options import MAX_CLASSES
from guiapp.data.tables import cells
from guiapp.data.tables.separator import character_of, even_rows, joined_rows

GLIMPSE = 200  # rows, which mostly show already that a column has many values
SHORT = 8  # bytes; cells that are shorter are quickest to compare as integers


@dataclass(frozen=True, eq=False)
class Words:
    """Cells as text. Where they repeat, each spelling is held once."""

    codes: Ints
    distinct: list[str]

    @classmethod
    def of(cls, column: NDArray[Any]) -> Self:
        if len(pd.unique(column[:GLIMPSE])) == GLIMPSE:
            return cls(np.arange(len(column)), column.tolist())
        codes, distinct = pd.factorize(column, size_hint=GLIMPSE, use_na_sentinel=False)
        return cls(codes, distinct.tolist())

    @classmethod
    def joined(cls, pieces: list["Words"]) -> Self:
        """One after another. A spelling is held once for each piece that has it."""
        distinct: list[str] = []
        codes = []
        for piece in pieces:
            small = np.min_scalar_type(len(distinct) + len(piece.distinct))
            codes.append(piece.codes.astype(small) + len(distinct))
            distinct += piece.distinct
        return cls(np.concatenate(codes), distinct)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice) -> "Words":
        codes, used = pd.factorize(self.codes[rows])
        return Words(codes, [self.distinct[code] for code in used])

    def tidied(self) -> "Words":
        tidy = str.strip if "".join(self.distinct).isascii() else cells.tidy
        return Words(self.codes, list(map(tidy, self.distinct)))

    def cells(self) -> NDArray[np.object_]:
        return np.array(self.distinct, object)[self.codes]


Piece = NDArray[Any] | Words  # a stretch of one column
Block = list[Piece]  # a stretch of rows, with a piece for each column


class Parser:
    """Gives numbers where their spelling cannot matter, and words everywhere else.

    Text comes as UTF-8, which is what pandas parses.
    """

    def __init__(self, separator: str, width: int, decimal: str | None = None) -> None:
        self.separator, self.width, self.decimal = separator, width, decimal
        # How to read the columns whose words repeated in the last block. It only saves time.
        self._types: dict[int, str] = {}

    def parse(self, text: bytes, line: int = 1) -> tuple[bytes, Block]:
        """The text made regular, which `words` takes, and its columns. It starts at `line`."""
        try:
            block = self._parse(text)
            if not (b'"' in text and self._may_hide_rows(block)):
                if not _has_rows_of_gaps(block):
                    return text, block
                # pandas cannot tell bare separators, which are no row, from a row of NA.
                sign = re.escape(character_of(self.separator))
                bare = rf'(?m)^(?:[^\S\n]|{sign}|" *")++$\n?'
                text = re.sub(bare, "", text.decode()).encode()
                return text, self._parse(text)
        except pd.errors.ParserError:
            pass
        rows = even_rows(text.decode(), self.separator, self.width, line)
        text = joined_rows(rows, self.separator).encode()
        return text, self._parse(text)

    def words(self, text: bytes, positions: list[int]) -> dict[int, Words]:
        """Those columns just as they are spelled."""
        frame = self._read(text, dtype=object, usecols=positions, na_filter=False)
        return {i: Words.of(frame[i].to_numpy()[1:]) for i in positions}

    def _parse(self, text: bytes) -> Block:
        types = self._types
        gaps: Any = cells.NO_NUMBER
        if "O" in types.values():  # among words, NA is kept as it is written
            gaps = {i: gaps for i in range(self.width) if i not in types}
        frame = self._read(text, dtype=types, na_values=gaps)
        block = {i: _piece(np.asarray(frame[i])) for i in range(self.width)}
        numbers = {i: piece for i, piece in block.items() if isinstance(piece, np.ndarray)}
        whole = [i for i, piece in numbers.items() if is_whole(piece)]
        doubtful = [
            *(i for i, piece in block.items() if piece is None),
            # 1.1 and 1.10 may be two classes.
            *(i for i, piece in numbers.items() if i not in whole and _has_few_values(piece)),
            *(i for i in whole if numbers[i].dtype.kind == "f" and is_rounded(numbers[i])),
            *self._codes(text, whole),
        ]
        spelled = self.words(text, sorted(set(doubtful))) if doubtful else {}
        kept = {i: piece for i, piece in block.items() if piece is not None} | spelled
        pieces = [kept[i] for i in range(self.width)]
        self._types = {
            i: f"S{SHORT}" if all(len(cell.encode()) < SHORT for cell in each.distinct) else "O"
            for i, each in enumerate(pieces)
            if isinstance(each, Words) and words_repeat([each])
        }
        return [piece.tidied() if isinstance(piece, Words) else piece for piece in pieces]

    def _codes(self, text: bytes, whole: list[int]) -> list[int]:
        """Which of these columns of whole numbers have a cell such as 007 or +1."""
        if not whole:
            return []
        signs = np.frombuffer(b"\n%b\n" % text, np.uint8)
        padded = (signs[1:-1] == ord("0")) & (signs[2:] - ord("0") < 10)
        opens = (signs[:-2] <= ord('"')) | (signs[:-2] == ord(character_of(self.separator)))
        if not (opens & (padded | (signs[1:-1] == ord("+")))).any():
            return []
        starts = self._read(text, dtype="S2", usecols=whole, na_filter=False)
        coded = re.compile(rb"0\d|\+")
        found = {i: pd.unique(np.asarray(starts[i], "S2").view("u2")).view("S2") for i in whole}
        return [i for i in whole if any(map(coded.match, found[i]))]

    def _may_hide_rows(self, block: Block) -> bool:
        inner = (cell for piece in block if isinstance(piece, Words) for cell in piece.distinct)
        return any("\n" in cell and character_of(self.separator) in cell for cell in inner)

    def _is_padded(self, text: bytes) -> bool:
        """Whether a cell may start with a space."""
        if b" " not in text:
            return False
        signs = np.frombuffer(text, np.uint8)
        before = signs[np.flatnonzero(signs == ord(" ")) - 1]
        return bool(((before < ord(" ")) | (before == ord(character_of(self.separator)))).any())

    def _read(self, text: bytes, **settings: Any) -> pd.DataFrame:
        # A first row of zeros fixes the width, and keeps pandas from reading True as a Boolean.
        zeros = character_of(self.separator).join("0" * self.width)
        text = f"{zeros}\n".encode() + text
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if self.separator == "space" else character_of(self.separator),
            header=None,
            # Until the mark is known, numbers that have one must stay text.
            decimal=self.decimal or "\x01",
            keep_default_na=False,
            skipinitialspace=self._is_padded(text),  # slower, so only where needed
            low_memory=False,
            **settings,
        )
        return frame


def _piece(column: NDArray[Any]) -> Piece | None:
    """Without the row of zeros. None if pandas has not kept all that the cells said."""
    if column.dtype.kind in "if":
        return column[1:]
    if column.dtype.kind == "S":
        codes, packed = pd.factorize(column[1:].view(f"u{SHORT}"), size_hint=GLIMPSE)
        distinct = packed.view(column.dtype).tolist()
        if any(len(cell) == SHORT for cell in distinct):
            return None
        return Words(codes, [cell.decode() for cell in distinct])
    words = Words.of(column[1:])
    return words if set(map(type, words.distinct)) <= {str} else None


def words_repeat(pieces: list[Words]) -> bool:
    return 2 * sum(len(piece.distinct) for piece in pieces) < sum(map(len, pieces))


def is_whole(numbers: NDArray[Any]) -> bool:
    parts = numbers[:GLIMPSE], numbers
    return numbers.dtype.kind == "i" or not any((np.floor(x) < x).any() for x in parts)


def _has_few_values(numbers: NDArray[Any]) -> bool:
    # Gaps and infinities are three more values.
    return all(len(np.unique(part)) <= MAX_CLASSES + 3 for part in (numbers[:GLIMPSE], numbers))


def is_rounded(numbers: NDArray[Any]) -> bool:
    """Whether a float would lose digits of these whole numbers."""
    return bool((np.abs(numbers) >= cells.LARGEST_EXACT).any())


def _has_rows_of_gaps(block: Block) -> bool:
    gaps = np.ones(len(block[0]), bool)
    for piece in sorted(block, key=lambda piece: isinstance(piece, Words)):  # numbers are quicker
        if isinstance(piece, Words):
            gaps &= (np.array(piece.distinct, object) == "")[piece.codes]
        else:
            gaps &= np.isnan(piece)
        if not gaps.any():
            return False
    return True
