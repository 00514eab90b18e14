"""Parsing long delimited text with pandas, to the same cells as reading it row by row."""

import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from guiapp.data.tables import cells
from guiapp.data.tables.grid import Block, Piece, as_numbers, block_of, texts
from guiapp.data.tables.separator import character_of, split_rows


@dataclass(frozen=True)
class BulkParser:
    separator: str
    decimal: str | None
    head: list[Piece | None]  # each column's first rows as numbers; None for a column of text

    @classmethod
    def following(cls, head: Block, separator: str, decimal: str | None) -> "BulkParser":
        return cls(separator, decimal, [as_numbers(piece, decimal or ".") for piece in head])

    def parse_file(self, path: Path, encoding: str | None, skip: int) -> Block | None:
        """All the rows at once, which is fastest. None unless they are all like the head."""
        types = {i: "category" if top is None else "float64" for i, top in enumerate(self.head)}
        try:
            block = self._read(path, types, encoding=encoding, skiprows=skip, compression=None)
        except ValueError:
            return None
        if len(block) != len(self.head) or _has_rows_of_gaps(block) or self._lost_digits(block):
            return None
        # Skipping spaces is slow, but without that a quote that follows one is left in the cell.
        if any(cell.startswith('"') for cell in texts(block)):
            return None
        return [_as_in_head(piece, top) for piece, top in zip(block, self.head, strict=True)]

    def parse(self, text: str) -> Block:
        try:
            block = self._read_text(text)
            if _has_rows_of_gaps(block):
                # pandas cannot tell bare separators, which are no row, from a row of NA.
                bare = rf'(?m)^(?:[ {re.escape(character_of(self.separator))}]|"")+$'
                block = self._read_text(re.sub(bare, "", text))
            if not self._lost_digits(block):
                return block
        except (pd.errors.ParserError, OverflowError):
            pass
        return block_of(split_rows(text, self.separator), len(self.head))

    def _lost_digits(self, block: Block) -> bool:
        """Whether a column that began with integers now has some that a float rounds off."""
        return any(
            (np.abs(piece) >= cells.LARGEST_EXACT).any()
            for piece, top in zip(block, self.head, strict=True)
            if piece.dtype.kind == "f" and top is not None and not (np.floor(top) < top).any()
        )

    def _read_text(self, text: str) -> Block:
        # A first row of zeros fixes the width, and keeps pandas from reading True as a Boolean.
        zeros = character_of(self.separator).join("0" * len(self.head)) + "\n"
        types = {i: "object" for i, top in enumerate(self.head) if top is None}
        source = io.BytesIO((zeros + text).encode())
        block = self._read(source, types, skipinitialspace=True, low_memory=False)
        return [piece[1:] for piece in block]

    def _read(self, source: Path | io.BytesIO, types: dict[int, Any], **settings: Any) -> Block:
        # In a column of text, a word such as NA is kept as written.
        gaps: Any = {i: [""] if top is None else cells.MISSING for i, top in enumerate(self.head)}
        frame = pd.read_csv(
            source,
            sep=r"\s+" if self.separator == "space" else character_of(self.separator),
            header=None,
            dtype=types,
            # Until the mark is known, numbers that have one must stay text.
            decimal=self.decimal or "\x01",
            na_values=gaps,
            keep_default_na=False,
            **settings,
        )
        return [_tidied(column) for _, column in frame.items()]


def _tidied(column: "pd.Series") -> Piece:
    if column.dtype.kind in "if":
        return np.asarray(column)
    if isinstance(column.array, pd.Categorical):
        codes, distinct = column.array.codes, column.array.categories
    else:
        codes, distinct = pd.factorize(column)
    tidy = pd.Series([*(cells.tidy(str(cell)) for cell in distinct), ""], dtype=object)
    merged, words = pd.factorize(tidy)
    narrow = merged.astype(np.min_scalar_type(-len(words)))
    return pd.Categorical.from_codes(narrow.take(codes), words, validate=False)


def _as_in_head(piece: Piece, top: Piece | None) -> Piece:
    if top is None or top.dtype.kind != "i":
        return piece
    with np.errstate(invalid="ignore"):
        whole = np.asarray(piece).astype(np.int64)
    return whole if (whole == piece).all() else piece


def _has_rows_of_gaps(block: Block) -> bool:
    gaps = np.ones(len(block[0]), bool)
    for piece in block:
        gaps &= piece == "" if piece.dtype.kind == "O" else np.isnan(piece)
        if not gaps.any():
            return False
    return True
