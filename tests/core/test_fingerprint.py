from importlib import metadata

from corpusmill.core.fingerprint import SOURCE, packages_used_by
from corpusmill.core.installed import installed_version


def test_versions_are_those_of_the_standard_library():
    listed = {name for file in SOURCE.glob("*/libraries.txt") for name in file.read_text().split()}
    for library in (*listed, "Ruamel_YAML", "no-such-library"):
        found = next(iter(metadata.distributions(name=library)), None)
        assert installed_version(library) == (found.version if found else "absent")


def test_only_import_statements_name_packages():
    assert packages_used_by(b"def job():\n    from corpusmill.readers.xml import x") == ["core", "readers"]
    assert packages_used_by(b"import corpusmill.core\n# from corpusmill.chunk\nsee corpusmill.dedup") == ["core"]
