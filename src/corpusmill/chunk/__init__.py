"""Cut documents into chunks by their structure, and mark that structure."""

from corpusmill.chunk.build import chunk_documents
from corpusmill.chunk.params import ChunkParams

__all__ = ["ChunkParams", "chunk_documents"]
