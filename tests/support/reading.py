"""Reading a file as `clean` does, before anything is normalised or masked."""

import json
from dataclasses import dataclass

from corpusmill.core import render_markdown
from corpusmill.readers import Raw, ReadParams, Refusal, parse, read_file


@dataclass
class Found:
    documents: list[Raw]
    refusals: list[Refusal]

    @property
    def texts(self):
        return [render_markdown(parse(raw).blocks) for raw in self.documents]

    @property
    def faults(self):
        return [(refusal.reason, refusal.line) for refusal in self.refusals]


def read(path, content=None, **params):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    items = list(read_file(path, ReadParams(**params)))
    return Found([i for i in items if isinstance(i, Raw)], [i for i in items if isinstance(i, Refusal)])


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
