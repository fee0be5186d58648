"""Made-up documents, and stages run in this process."""

import json
from pathlib import Path

from corpusmill.core import Block, Drop, Record, ShardWriter, fresh_folder, make_id, read_folder, table_block

HAN = [chr(point) for point in range(0x6000, 0x6400)]


def sentence(rng, length=None):
    return "".join(rng.choices(HAN, k=length or rng.randint(12, 30))) + "。"


def paragraph(rng, sentences=4):
    return Block("paragraph", "".join(sentence(rng) for _ in range(sentences)))


def heading(text, level=2):
    return Block("heading", text, level)


def random_block(rng):
    """Any kind of block, at any size from a word to several chunks."""
    size = rng.choice([1, 2, 5, 20, 90])
    kind = rng.choice(["heading", "heading", "paragraph", "english", "run", "item", "code", "table", "turn", "formula"])
    prose = paragraph(rng, size).text
    match kind:
        case "heading":
            return heading(sentence(rng, rng.choice([3, 8, 8, 400]))[:-1], rng.randint(1, 6))
        case "english":
            return Block("paragraph", " ".join(f"Rule {rng.random():.4f} holds, e.g. here." for _ in range(size)))
        case "run":
            return Block("paragraph", sentence(rng, size * 30))
        case "item":
            return Block("item", prose, rng.randint(0, 3), rng.choice(["", "7."]))
        case "code" | "formula":
            lines = (f"    x{rng.random()} = {'y' * rng.choice([5, 40, 1500])}" for _ in range(size))
            return Block(kind, "\n".join(lines), label="python" if kind == "code" else "")
        case "table":
            width = rng.randint(1, 6)
            return table_block([[sentence(rng, rng.choice([2, 2, 9, 300])) for _ in range(width)] for _ in range(size)])
        case "turn":
            return Block("turn", prose, label="客服", role="assistant")
    return Block("paragraph", prose)


def document(source, blocks, **metadata):
    if isinstance(blocks, str):
        blocks = [Block("paragraph", text) for text in blocks.split("\n\n")]
    return Record.from_blocks(make_id(source), blocks, {"source": source, **metadata})


def write_shards(folder, records, target=1_000_000):
    with ShardWriter(fresh_folder(folder), target) as writer:
        writer.write(records)


def write_params(**sections):
    Path("params.yaml").write_text(json.dumps(sections))


def ledger(stage):
    return {row.source: row for row in read_folder(f"data/ledger/{stage}", Drop)}


def metrics(stage):
    return json.loads(Path(f"metrics/{stage}.json").read_bytes())
