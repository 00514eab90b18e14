"""A table's cells as they were spelled, for writing them out again."""

import tempfile
import threading
import weakref
from collections.abc import Iterator

import numpy as np
import pandas as pd

from guiapp.data.dataset import Ints
from guiapp.data.tables.cells import number_text
from guiapp.data.tables.parsing import Parser

IN_MEMORY = 8_000_000  # bytes; longer text waits in a temporary file that has no name
STRETCH_CELLS = 50_000


class Spelling:
    """The blocks of delimited text that a table was read from."""

    def __init__(self, separator: str, width: int) -> None:
        self.separator, self.width = separator, width
        self.positions: list[int] = []  # of the columns that the table kept
        self.rows: list[int] = []  # in each block
        self.irregular: list[int] = []  # the blocks that the parser has to mend
        self.head: str | None = None  # what comes before the rows, if they are from a text file
        self.line_ends: list[str] = []  # those of that file, where the blocks have \n
        self._ends = [0]
        self._lock = threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, text: str, rows: int) -> None:
        self.add_encoded(text.encode(), rows)

    def add_encoded(self, text: bytes, rows: int) -> None:
        self._ends.append(self._ends[-1] + self._file.write(text))
        self.rows.append(rows)

    def text(self, block: int) -> str:
        return self._encoded(block).decode()

    def _encoded(self, block: int) -> bytes:
        with self._lock:
            self._file.seek(self._ends[block])
            return self._file.read(self._ends[block + 1] - self._ends[block])

    def regular_text(self, block: int) -> bytes:
        """As `Parser.words` takes it."""
        if block in self.irregular:
            return Parser(self.separator, self.width).parse(self._encoded(block))[0]
        return self._encoded(block)

    def cells(self, rows: Ints, names: list[str]) -> Iterator[pd.DataFrame]:
        if (np.diff(rows) <= 0).any():
            yield pd.concat(self.cells(np.unique(rows), names)).loc[rows]
            return
        parser, start = Parser(self.separator, self.width), 0
        for block, count in enumerate(self.rows):
            wanted = rows[slice(*np.searchsorted(rows, [start, start + count]))]
            if len(wanted):
                columns = parser.words(self.regular_text(block), self.positions).values()
                cells = np.column_stack([each.cells()[wanted - start] for each in columns])
                yield pd.DataFrame(cells, wanted, names, dtype=object)
            start += count


def spelled(frame: pd.DataFrame, decimal: str, rows: Ints) -> Iterator[pd.DataFrame]:
    """As `Spelling.cells`, for values that have no spelling of their own."""
    size = max(1, STRETCH_CELLS // frame.shape[1])
    for start in range(0, len(rows), size):
        part = frame.iloc[rows[start : start + size]]
        texts = {name: texts_of(column, decimal) for name, column in part.items()}
        yield pd.DataFrame(texts, part.index, dtype=object)


def texts_of(column: "pd.Series", decimal: str) -> list[str]:
    codes, distinct = pd.factorize(column)
    texts = [
        number_text(value).replace(".", decimal) if isinstance(value, float) else str(value)
        for value in distinct.tolist()
    ]
    spellings: list[str] = np.array([*texts, ""], object)[codes].tolist()
    return spellings
