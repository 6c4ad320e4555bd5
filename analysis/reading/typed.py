"""Formats that store each column's type: Parquet, SPSS, Stata and SAS."""

import json
import subprocess
import sys
from typing import Any

import pandas as pd
import pyarrow as pa

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits, numbers
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed
from unbend.analysis.table import Choice

LABELS = b"value_labels"
REFUSED = 65
_MAX_SECONDS = 300


def parquet(data: memoryview) -> pd.DataFrame:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked(sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups)))
    # Repeated text is stored once, so only reading tells how much it grows.
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=2**13):
        batch.validate(full=True)
        batches.append(batch)
        size += sum(column.nbytes for column in batch.columns if not pa.types.is_primitive(column.type))
        limits.check_unpacked(size)
    return pa.Table.from_batches(batches, file.schema_arrow).to_pandas(date_as_object=False)


def labelled(data: bytes, package: str, given: Overrides, report: Report) -> pd.DataFrame:
    """A statistics package's file, with value labels as levels in the order of their codes."""
    frame, labels = _by_readstat(data, package, given.encoding)
    for name in frame.select_dtypes("str"):
        frame[name] = frame[name].mask(frame[name] == "")
    for name in frame.select_dtypes("float"):
        frame[name] = numbers.narrowed(frame[name].to_numpy())
    if not labels:
        return frame
    report.guess("labels", given.labels is not False, {True: "value labels", False: "codes"})
    for name, each in labels.items():
        wanted = given.types.get(name)
        if wanted == "number" or (given.labels is False and not wanted):
            continue
        codes = sorted(frame[name].dropna().unique())
        # A measurement may have a few labels, such as 99 for "refused", or a scale only at its ends.
        if wanted or given.labels or all(code in each for code in codes):
            frame[name] = _levels(frame[name], {code: each.get(code) or _spelt(code) for code in codes})
        elif any(code in each for code in codes):
            found = [f"{_spelt(code)} = {each[code]}" for code in codes if code in each]
            report.notice(
                f"`{name}` keeps its codes, because only some have a label: {listed(found)}.",
                Choice("Use the labels", {"types": {name: "text"}}),
                column=name,
            )
    return frame


def _by_readstat(data: bytes, package: str, encoding: str | None) -> tuple[pd.DataFrame, dict[str, dict[Any, str]]]:
    import pyarrow.parquet as pq

    # -P keeps the files of the working directory from shadowing a library.
    command = [sys.executable, "-P", "-m", f"{__package__}.readstat_child", package]
    command += [encoding.replace("_", "-")] if encoding else []
    child = subprocess.run(command, input=data, capture_output=True, timeout=_MAX_SECONDS)
    if child.returncode == REFUSED:
        raise UnbendError(child.stdout.decode())
    child.check_returncode()
    table = pq.ParquetFile(pa.BufferReader(child.stdout)).read()
    labels = json.loads(table.schema.metadata[LABELS])
    return table.to_pandas(date_as_object=False), {name: dict(pairs) for name, pairs in labels.items()}


def _levels(column: pd.Series, labels: dict[Any, str]) -> pd.Categorical:
    return pd.Categorical(column.map(labels), categories=list(dict.fromkeys(labels.values())))


def _spelt(code: Any) -> str:
    return code if isinstance(code, str) else numbers.as_text(float(code))
