"""What a user can say about a table. Nothing heavy is imported here: --help reads it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from guiapp.setting import Settings, setting

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CLASSES = 50


@dataclass(frozen=True)
class ReadOptions(Settings):
    """How a file is laid out. None leaves it to be worked out."""

    encoding: str | None = setting(None, "Encoding", "The text encoding, such as utf-8 or cp1250.")
    separator: str | None = setting(
        None, "Separator", "What parts the columns: one character, tab or space."
    )
    decimal: str | None = setting(None, "Decimal mark", "The decimal mark.", words=(".", ","))
    header_row: int | None = setting(
        None, "Header row", "The line with the column names; 0 for none.", limits=(0, 1000)
    )
    sheet: str | None = setting(None, "Sheet", "The workbook's sheet, by name or position from 1.")


@dataclass(frozen=True)
class ColumnOptions(Settings):
    """Which columns to use, each by its name or its position from 1."""

    target: str | None = setting(None, "Class column", "The class column: a name or position.")
    features: str | tuple[str, ...] | None = setting(
        None, "Features", "The feature columns, as A,B."
    )
    ignore: str | tuple[str, ...] | None = setting(
        None, "Ignored columns", "Columns to leave out, as A,B."
    )
    label: str | None = setting(None, "Label column", "The column that names each row.")

    def __post_init__(self) -> None:
        """From Python, a name may be a number, and several come in any collection."""
        for name in self.specs():
            given = getattr(self, name)
            if given is None or isinstance(given, str):
                continue
            several = name in ("features", "ignore") and isinstance(given, Iterable)
            object.__setattr__(self, name, tuple(map(str, given)) if several else str(given))


@dataclass(frozen=True)
class Preparation(Settings):
    """From a source to training and test rows. All methods share it."""

    samples: int | None = setting(
        None, "Samples", "How many rows a generated example has.", limits=(10, MAX_ROWS), step=100
    )
    noise: float | None = setting(
        None, "Noise", "How noisy a generated example is.", limits=(0.0, 1.0), step=0.05
    )
    test_size: float | None = setting(
        None,
        "Test size",
        "The share of rows held out for testing; 0 trains on all. Usually 0.3.",
        limits=(0.0, 0.9),
        step=0.05,
    )
    seed: int = setting(42, "Seed", "Drives splits, folds and members.", limits=(0, 2**31 - 1))
    standardize: bool | None = setting(
        None,
        "Standardize",
        "Scale each feature to the training rows' mean 0 and deviation 1.",
        switch=True,
    )
    score: str = setting(
        "auto",
        "Score",
        "Balanced accuracy is the mean of the classes' recalls. Auto uses it where the commonest "
        "class has over three times the rows of the rarest.",
        words=("auto", "accuracy", "balanced"),
        seldom=True,
    )
    balance: bool = setting(
        False, "Balance classes", "Weight the rows so that every class counts alike.", seldom=True
    )
    fill: bool | None = setting(
        None,
        "Fill gaps",
        "Fill missing numbers with the training median; do not drop their rows. "
        "Usually on where dropping would cost over 5 in 100 rows, or a class.",
        switch=True,
        seldom=True,
    )
    gap_category: bool | None = setting(
        None,
        "A gap is a category",
        "In a text feature, take a gap as a value of its own. Usually on.",
        switch=True,
        seldom=True,
    )
    group_repeats: bool | None = setting(
        None,
        "Keep copies together",
        "Where rows repeat more than chance explains, keep the copies on one side of every split "
        "and fold. Usually on.",
        switch=True,
        seldom=True,
    )

    def for_all_rows(self) -> "Preparation":
        """For a method that holds no row out, scores nothing and takes gaps as they are."""
        fill = self.fill is not False
        return replace(
            self, test_size=0.0, standardize=None, score="auto", balance=False, fill=fill
        )
