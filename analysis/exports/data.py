"""Tables as CSV files that a spreadsheet opens without running anything."""

import codecs
import io
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Name
from unbend.analysis.selection import Selection

# Text that starts like this gets an apostrophe in front. So does such text after apostrophes, so that it can be undone.
FORMULA_START = r"'*\s*[=+@-]"


def safe_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs, numbers in full, and no cell that reads as a formula."""
    from pyarrow import csv

    header = _guarded(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    out = io.BytesIO()
    out.write(codecs.BOM_UTF8)
    csv.write_csv(pa.Table.from_arrays([_cells(column) for _, column in frame.items()], header), out)
    return out.getvalue()


def _cells(column: pd.Series) -> Any:
    if pd.api.types.is_numeric_dtype(column := column.infer_objects()):
        return pa.array(column, from_pandas=True)
    if pd.api.types.is_datetime64_dtype(column):
        known = column.dropna()
        coarse = (
            kind for unit, kind in (("D", pa.date32()), ("s", pa.timestamp("s"))) if known.dt.floor(unit).equals(known)
        )
        return pa.array(column).cast(next(coarse, pa.timestamp("us")), safe=False)
    if column.dtype == object:
        # Among text, a negative number is still a number.
        numbers = pa.array(column.map(lambda each: isinstance(each, int | float)), pa.bool_())
        text = pa.array(column.astype("str"), from_pandas=True)
        return pc.if_else(numbers, text, _guarded(text))
    return _guarded(pa.array(column.astype("str"), from_pandas=True))


def _guarded(text: Any) -> Any:
    if not pc.any(pc.match_substring_regex(text, f"^{FORMULA_START}")).as_py():
        return text
    return pc.replace_substring_regex(text, f"^({FORMULA_START})", r"'\1")


def selection_of(fit: Fit) -> Selection:
    if fit.selection is None:
        raise UnbendError("This fit does not know its table, so it cannot be exported. Fit it with `unbend.fit`.")
    return fit.selection


def augmented_csv(fit: Fit) -> bytes:
    """Every row of the table, with the transformed columns, the fit and the residuals where the row was used."""
    frame = selection_of(fit).table.frame
    used = fit.rows.numbers - 1
    added: dict[str, Any] = {}
    for name, values in _results(fit).items():
        added[name] = np.full(len(frame), np.nan)
        added[name][used] = values
    added["why not used"] = _reasons(fit)
    result = frame.copy(deep=False)
    for name, values in added.items():
        while name in result:
            name += " (model)"
        result[name] = values
    return safe_csv(result)


def _results(fit: Fit) -> dict[str, Any]:
    response, points = fit.response, fit.points()
    columns: dict[str, Any] = {}
    if not isinstance(response.node, Name):
        columns[str(response.node)] = fit.solution.problem.z + response.offset
    for node, feature in fit.variables.items():
        if isinstance(node, Name) or isinstance(values := feature(fit.rows), pd.Categorical):
            continue
        suffixes = feature.suffixes(values)
        columns |= zip((f"{node}{each}" for each in suffixes), values.reshape(len(values), -1).T, strict=True)
    columns |= {"fitted": points["fitted"], "residual": points["resid"]}
    if response.chain:
        original = np.where(response.reachable(fit.solution.fitted), fit.fitted_original, np.nan)
        columns |= {"fitted in original units": original, "residual in original units": fit.y - original}
    measures = {"standardised residual": "std_resid", "leverage": "hat", "Cook's distance": "cooks_d"}
    return columns | {title: points[key] for title, key in measures.items() if points[key] is not None}


def _reasons(fit: Fit) -> pd.Categorical:
    selection = selection_of(fit)
    frame, incomplete = selection.table.frame, selection.incomplete - 1
    required = fit.spec.required(fit.rows.names)
    reasons = ["filtered out", "left out", "gap in the filter's columns", *(f"gap in {name}" for name in required)]
    codes = np.zeros(len(frame), int)
    codes[incomplete] = 2
    for place, name in reversed(list(enumerate(required, 3))):
        codes[incomplete[frame[name].iloc[incomplete].isna().to_numpy()]] = place
    codes[np.array(selection.left_out, int) - 1] = 1
    codes[fit.rows.numbers - 1] = -1
    return pd.Categorical(np.array([*reasons, None], object)[codes])
