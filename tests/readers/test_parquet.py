from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
from support.reading import read


def written(tmp_path, columns):
    pq.write_table(pa.table(columns), tmp_path / "a.parquet", row_group_size=100)
    return tmp_path / "a.parquet"


def test_fields_become_json_values(tmp_path):
    columns = {"Text": ["水泵停了。"], "day": [date(2025, 3, 1)], "fee": [Decimal("1.50")], "x": [float("nan")]}
    found = read(written(tmp_path, columns | {"image": [{"bytes": b"\xff"}]}))
    assert found.texts == ["水泵停了。"]
    assert found.documents[0].fields == {"day": "2025-03-01", "fee": "1.50", "x": None, "image": {"bytes": None}}


def test_messages_over_many_row_groups(tmp_path):
    found = read(written(tmp_path, {"messages": [[{"role": "user", "content": "在吗"}]] * 599 + [None]}))
    assert (found.texts, found.faults) == (["用户：在吗"] * 599, [("no_text", 600)])


def test_a_table_without_text_is_one_document(tmp_path):
    found = read(written(tmp_path, {"型号": ["甲", "乙"], "单价": [1.5, None]}))
    assert found.texts == ["| 型号 | 单价 |\n| --- | --- |\n| 甲 | 1.5 |\n| 乙 |  |"]


def test_truncated(tmp_path):
    path = written(tmp_path, {"text": ["水泵停了。"]})
    assert read(path, path.read_bytes()[:-20]).faults == [("truncated", 0)]
