"""A program that turns an SPSS, Stata or SAS file into Parquet, from standard input to standard output.

ReadStat crashes on some damaged files, which must not end a notebook or a server.
"""

import io
import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits
from unbend.analysis.reading.typed import LABELS, REFUSED


def converted(data: bytes, package: str, encoding: str | None = None) -> pa.Table:
    reader = getattr(pyreadstat, f"read_{package}")
    _, about = reader(io.BytesIO(data), metadataonly=True, encoding=encoding)
    limits.check_shape(about.number_rows or 0, about.number_columns)
    frame, about = reader(io.BytesIO(data), row_limit=limits.MAX_ROWS + 1, encoding=encoding)
    labels = {name: list(each.items()) for name, each in about.variable_value_labels.items() if name in frame}
    return pa.Table.from_pandas(frame).replace_schema_metadata({LABELS: json.dumps(labels)})


if __name__ == "__main__":
    try:
        pq.write_table(converted(sys.stdin.buffer.read(), *sys.argv[1:]), sys.stdout.buffer)
    except UnbendError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(REFUSED)
