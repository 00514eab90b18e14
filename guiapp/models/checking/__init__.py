"""Which rows of a table are wrong: its labels, and its values."""

from guiapp.models.checking.result import Profile, TableCheck, WrongLabel, WrongValue
from guiapp.models.checking.table import MAX_CELLS, check_table

__all__ = ["MAX_CELLS", "Profile", "TableCheck", "WrongLabel", "WrongValue", "check_table"]
