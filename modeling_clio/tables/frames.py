"""A sheet as a data frame, in which each column has one type."""

from datetime import date

import numpy as np
import pandas as pd

from ..formats.inputs.items import free_name
from .sheets import Sheet, as_day, storable


def as_frame(sheet: Sheet) -> pd.DataFrame:
    """A column of dates holds whole days. Its `period` has each cell as text, so that a month or a year is not lost."""
    columns = {}
    for index, (name, kind, role, *_) in enumerate(sheet.columns):
        cells = [row[index] for row in sheet.rows]
        if kind is date:
            columns[storable(name)] = pd.Series(np.array([as_day(cell) for cell in cells], dtype="datetime64[s]"))
            period = free_name(f"{name}_period", (one.name for one in sheet.columns), "role_") if role else "period"
            columns[storable(period)] = pd.Series([cell and storable(cell) for cell in cells], dtype="string")
        elif kind is str:
            columns[storable(name)] = pd.Series([cell and storable(cell) for cell in cells], dtype="string")
        else:
            is_whole = all(cell is None or (isinstance(cell, int) and abs(cell) < 2**63) for cell in cells)
            numbers = cells if is_whole else [None if cell is None else float(cell) for cell in cells]
            columns[storable(name)] = pd.Series(numbers, dtype="Int64" if is_whole else "Float64")
    return pd.DataFrame(columns)
