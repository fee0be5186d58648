"""Language models behind one interface, with every reply kept."""

from corpusmill.generate.llm.params import LlmParams
from corpusmill.generate.llm.writer import Outcome, Task, Writer, open_writer

__all__ = ["LlmParams", "Outcome", "Task", "Writer", "open_writer"]
