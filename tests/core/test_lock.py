from io import BytesIO

import pytest
from ruamel.yaml import YAML

from corpusmill.core.lock import read_stages


def test_params_are_read_as_dvc_writes_them():
    values = ["no", "off", "1:30", "2024-03-05", "007", "", "null", "真", 2e-05, 1e22, 0.5, -3, 0, True, False, None]
    stages = {"filter": {"params": {"params.yaml": {"filter": {"keep": values, "by_source": {}}}}}}
    YAML().dump({"schema": "2.0", "stages": stages}, file := BytesIO())
    assert repr(read_stages(file.getvalue())) == repr(stages)


@pytest.mark.parametrize("content", [b"<<<<<<< HEAD\nstages:\n  a: 1\n", b"- 1\n", b"stages: {a: 1}", b"\xff\x00"])
def test_a_damaged_lock_is_refused(content):
    with pytest.raises(ValueError, match=r"^$"):
        read_stages(content)
