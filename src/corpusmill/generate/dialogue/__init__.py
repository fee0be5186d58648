"""What a conversation says once the small talk is gone, and which of its questions can stand alone."""

from corpusmill.generate.dialogue.leaning import is_one_case, is_question, is_request, leans, without_asking_back
from corpusmill.generate.dialogue.small_talk import clauses
from corpusmill.generate.dialogue.threads import Exchange, Thread, has_sides, read_threads, without_idle_turns

__all__ = [
    "Exchange",
    "Thread",
    "clauses",
    "has_sides",
    "is_one_case",
    "is_question",
    "is_request",
    "leans",
    "read_threads",
    "without_asking_back",
    "without_idle_turns",
]
