import pytest
from support.quality import trained

from corpusmill.core import Markers
from corpusmill.quality.measure import measure_chunks


@pytest.fixture(scope="session")
def checker_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("checker") / "checker.json"
    path.write_bytes(trained()[0].encode())
    return path


@pytest.fixture
def measure(checker_file):
    return lambda *chunks: measure_chunks(list(chunks), checker_file, Markers())
