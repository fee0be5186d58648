"""A new release of a library must rerun the stages whose output it can change."""

import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from corpusmill.core.fingerprint import SOURCE

STAGED = sorted(set(re.findall(r"\$\{code\}/(\w+)", (Path(__file__).parents[1] / "dvc.yaml").read_text("utf-8"))))
# These move or store data, or follow a fixed specification, so that no release changes a byte.
PLUMBING = {
    *("dvc", "dvc_data", "httpx", "huggingface_hub", "mlflow"),
    *("ray", "ruamel", "safetensors", "sqlalchemy", "tqdm", "urllib3", "xxhash", "zstandard"),
}
DISTRIBUTIONS = packages_distributions()


def plain(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def listed(package):
    file = SOURCE / package / "libraries.txt"
    return set(map(plain, file.read_text().split())) if file.exists() else set()


def imported(package):
    names = set()
    for file in (SOURCE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - {"corpusmill", *sys.stdlib_module_names}


@pytest.mark.parametrize("package", STAGED)
def test_a_package_lists_the_libraries_that_it_imports(package):
    known = listed(package) | listed("core")  # every stage depends on core
    installed = (imported(package) - PLUMBING) & DISTRIBUTIONS.keys()
    assert [name for name in sorted(installed) if known.isdisjoint(map(plain, DISTRIBUTIONS[name]))] == []
