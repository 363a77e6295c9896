"""Corpora in Parquet, as the Hugging Face Hub keeps them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..extras import require
from .records import Columns, Row
from .streams import opened


def read_parquet(path: Path, columns: Columns) -> Iterator[Row]:
    """One record a row, read a few at a time."""
    arrow = require("pyarrow", "parquet", path)
    parquet = require("pyarrow.parquet", "parquet", path)
    with opened(path) as stream:
        try:
            table = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            batches = table.iter_batches(batch_size=64, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            ranges = _named_ranges(table.schema_arrow.pandas_metadata or {})
            for number, record in enumerate(records, 1):
                for index in ranges:
                    record.setdefault(index["name"], index["start"] + (number - 1) * index["step"])
                yield Row(f"{path}, row {number}", record)
        except (arrow.ArrowException, OverflowError, ValueError) as error:
            raise InputError(f"{path}: not a whole Parquet file ({error})") from None


def _named_ranges(pandas: dict[str, Any]) -> list[dict[str, Any]]:
    """pandas stores an evenly spaced index, such as ids from 101 up, only as its range."""
    indexes = pandas.get("index_columns", ())
    return [index for index in indexes if isinstance(index, dict) and index["name"] is not None]
