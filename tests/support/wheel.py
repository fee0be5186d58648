"""Corpusmill as a user has it: installed from its wheel, away from the checkout, without the `train` extra."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from support.projects import REPOSITORY

_LEFT_OUT = ("corpusmill", "llamafactory", "torch", "functorch")


def install_wheel(folder):
    """Returns the words that run a command in the new environment. It borrows the test run's other libraries."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder / "dist"]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    venv.create(folder / "venv", symlinks=True)
    tools, libraries = folder / "venv/bin", next(folder.glob("venv/lib/*/site-packages"))
    install = ["pip", "install", "--offline", "--no-cache", "--no-deps", "--python", tools / "python"]
    subprocess.run([sys.executable, "-m", "uv", *install, *folder.glob("dist/*.whl")], check=True, capture_output=True)
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if not library.name.startswith(_LEFT_OUT) and library.suffix != ".pth":
            (libraries / library.name).symlink_to(library)
    (tools / "dvc").symlink_to(Path(sys.executable).with_name("dvc"))
    others = [place for place in os.get_exec_path() if not Path(place, "llamafactory-cli").exists()]
    return ["env", "-u", "PYTHONPATH", f"PATH={os.pathsep.join([str(tools), *others])}"]
