"""Language models behind one interface, with every reply kept."""

from corpusmill.generate.llm.params import LlmParams
from corpusmill.generate.llm.session import open_writer

__all__ = ["LlmParams", "open_writer"]
