"""A user's own project: laying it out, and bringing it up to the installed version."""

from corpusmill.scaffold.create import create_project
from corpusmill.scaffold.upgrade import upgrade_project

__all__ = ["create_project", "upgrade_project"]
