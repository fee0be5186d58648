"""Corpusmill turns raw documents into versioned training data."""

__version__ = "0.1.0"
