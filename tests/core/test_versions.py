import pytest
from support.documents import document

from corpusmill.core.versions import stated_date, stated_version


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("制度(2024-03-05).md", 20240305),
        ("制度20240305.md", 20240305),
        ("制度2024年3月5日.md", 20240305),
        ("制度_2024.3.5.md", 20240305),
        ("policy 5 March 2024.md", 20240305),
        ("policy Mar 5, 2024.md", 20240305),
        ("2023/制度-2024-11.md", 20241100),
        ("2023/制度.md", 20230000),
        ("订单120240305999.md", 0),
    ],
)
def test_dates_in_names(name, date):
    assert stated_date(document(name, "x")) == date


def test_front_matter_outweighs_the_name():
    assert stated_date(document("2020.md", "x", fields={"Date": "2024/1/2"})) == 20240102


def test_versions_are_in_order():
    names = ["a.md", "a-v1.md", "a V1.9.md", "a_v1.10.md", "a第2版.md", "a第三版.md"]
    versions = [stated_version(document(name, "x")) for name in names]
    assert versions == sorted(set(versions))
    assert stated_version(document("a.md", "x", fields={"version": "v1.10"})) == versions[3]
