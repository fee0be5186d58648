"""Cut documents into chunks by their structure, and mark that structure."""

from corpusmill.chunk import ChunkParams, chunk_documents
from corpusmill.core import Stage

if __name__ == "__main__":
    with Stage("chunk", ChunkParams) as stage:
        chunk_documents(stage, source="data/deduped", target="data/chunks", dropped="data/ledger/dedup")
