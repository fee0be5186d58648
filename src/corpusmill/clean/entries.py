"""From what a reader found to a record or a ledger row, with its id."""

from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from corpusmill.clean.document import clean_document, clean_name
from corpusmill.clean.rules import Rules
from corpusmill.core import CorpusmillError, Drop, Record, make_id
from corpusmill.core.shards import encode_rows
from corpusmill.readers import Raw, Refusal, UnreadableError, parse
from corpusmill.readers.formats import format_suffix
from corpusmill.readers.pieces import load_piece, without_surrogates


class Entry(Struct, array_like=True):
    """A record, already encoded as its line, or else a ledger row."""

    id: str
    line: bytes = b""
    drop: Drop | None = None


class Cleaned(Struct):
    entries: list[Entry] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)


def clean_piece(piece: Path, names: list[str], rules: Rules, only: int | None) -> Cleaned:
    """One entry for each item of a piece, or for the item at position `only`. `names` are its files'."""
    counts: Counter[str] = Counter()
    entries = []
    for position, (file, item) in enumerate(load_piece(piece)):
        if only in (None, position):
            row = _row(item, names[file], rules)
            if isinstance(row, Drop):
                entries.append(Entry(row.id, drop=row))
            else:
                entries.append(Entry(row.id, _encode(row)))
                counts.update({f"masks/{kind}": count for kind, count in row.metadata.get("masks", {}).items()})
                counts.update({f"formats/{row.metadata['format']}": 1, "chars": len(row.text)})
    return Cleaned(entries, counts)


def item_id(item: Raw | Refusal, name: str) -> str:
    """A file's path; with a record's own key or, lacking one, its content; never its line."""
    path = f"{name}/{item.member}" if item.member else name
    if isinstance(item, Refusal) or item.key is None:
        return make_id(path)
    return make_id(path, "key", item.key) if item.key else make_id(path, item.markup, *(b.text for b in item.blocks))


def ledger_row(row_id: str, name: str, refusal: Refusal, rules: Rules) -> Drop:
    detail = {"message": refusal.message, "member": refusal.member}
    masked = {key: clean_name(value, rules) for key, value in detail.items() if value}
    return Drop(row_id, clean_name(name, rules), refusal.reason, masked)


def _row(item: Raw | Refusal, name: str, rules: Rules) -> Record | Drop:
    if isinstance(item, Refusal):
        return ledger_row(item_id(item, name), name, item, rules)
    try:
        return _record(item, name, rules)
    except UnreadableError as error:
        reason, message = error.refusal.reason, error.refusal.message
    except RecursionError:
        reason, message = "too_deep", "it is nested too deeply: flatten it"
    except (CorpusmillError, MemoryError):
        raise
    except Exception as error:  # one record must not stop a run
        reason, message = "damaged", f"could not be parsed ({type(error).__name__}): open it and save it again"
    return ledger_row(item_id(item, name), name, Refusal(reason, message, item.member), rules)


def _record(raw: Raw, name: str, rules: Rules) -> Record:
    blocks, metadata = clean_document(parse(raw), rules)
    if not blocks:
        raise UnreadableError("empty", "it holds no text: remove it")
    origin: dict[str, Any] = {"source": clean_name(name, rules), "format": format_suffix(raw.member or name)[1:]}
    origin |= {key: clean_name(value, rules) for key, value in (("member", raw.member), ("key", raw.key)) if value}
    if pages := [block.page for block in blocks if block.page]:
        origin["pages"] = [min(pages), max(pages)]
    return Record.from_blocks(item_id(raw, name), blocks, origin | metadata)


def _encode(record: Record) -> bytes:
    try:
        return encode_rows([record])
    except UnicodeEncodeError:  # an escape in front matter can spell half an emoji
        blocks, metadata = without_surrogates((record.blocks(), record.metadata))
        return encode_rows([Record.from_blocks(record.id, blocks, metadata)])
