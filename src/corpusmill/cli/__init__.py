"""The `corpusmill` command: argument parsing and printing only."""

from corpusmill.cli.main import main

__all__ = ["main"]
