"""Statistics of the corpus, its keywords, and the domain words that a dictionary lacks."""

from corpusmill.profile.build import build_profile
from corpusmill.profile.params import ProfileParams

__all__ = ["ProfileParams", "build_profile"]
