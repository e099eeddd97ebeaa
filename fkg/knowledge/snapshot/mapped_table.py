"""A table in an Arrow file that is mapped into memory, so that processes share it and read only what they use."""

import mmap
import os
import weakref
from multiprocessing import reduction
from typing import Any, BinaryIO

import polars as pl
import pyarrow as pa


class MappedTable:
    """It keeps the file open, and so stays readable after another has taken the file's name."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        weakref.finalize(self, file.close)
        content = pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        table = pa.ipc.open_file(content).read_all()
        self.stamp: str = table.schema.metadata[b"stamp"].decode()
        self.table = pl.DataFrame(table)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the open file, not a copy."""
        return _from_descriptor, (reduction.DupFd(self._file.fileno()),)


def write_table(table: pl.DataFrame, stamp: str, file: BinaryIO) -> None:
    content = table.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()).replace_schema_metadata({"stamp": stamp})
    with pa.ipc.new_file(file, content.schema) as writer:
        writer.write_table(content)


def _from_descriptor(descriptor: Any) -> MappedTable:
    return MappedTable(os.fdopen(descriptor.detach(), "rb"))
