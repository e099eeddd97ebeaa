import pickle

import numpy as np
import polars as pl

from fkg.knowledge.snapshot.mapped_table import MappedTable, write_table


def test_a_table_is_sent_as_its_file_even_after_that_is_deleted(tmp_path):
    table, path = pl.DataFrame({"embedding": np.ones((1000, 128), np.int8)}), tmp_path / "table.arrow"
    with path.open("wb") as file:
        write_table(table, "first", file)
    mapped = MappedTable(path.open("rb"))
    path.unlink()

    sent = pickle.dumps(mapped)

    assert len(sent) < 1000
    received = pickle.loads(sent)
    assert (received.stamp, received.table.equals(table)) == ("first", True)
