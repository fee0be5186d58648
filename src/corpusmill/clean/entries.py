"""From what a reader found to a record or a ledger row, with its id."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from corpusmill.clean.document import clean_document, clean_name
from corpusmill.clean.parts import Part, make_part
from corpusmill.clean.rules import Rules
from corpusmill.core import CorpusmillError, Drop, Record, make_id
from corpusmill.core.shards import encode_rows
from corpusmill.readers import Parsed, Raw, Refusal, UnreadableError, parse
from corpusmill.readers.formats import format_suffix
from corpusmill.readers.pieces import Found, identity, without_surrogates

Result = TypeVar("Result")


def clean_items(items: list[Found], names: list[str], rules: Rules, store: str) -> Part:
    # All are parsed first, which keeps each step's code and tables in the processor's caches.
    documents = [item if isinstance(item, Refusal) else _tried(parse, item) for _, _, item in items]
    counts: Counter[str] = Counter()
    lines, drops = [], {}
    for position, (found, parsed) in enumerate(zip(items, documents, strict=True)):
        name = names[found.file]
        row_id = item_id(found.item, name, found.earlier)
        row = parsed if isinstance(parsed, Refusal) else _tried(_record, found.item, parsed, row_id, name, rules)
        if isinstance(row, Refusal):
            drops[position] = ledger_row(row_id, name, row, rules)
            continue
        lines.append((row_id, _encode(row)))
        for kind, count in row.metadata.get("masks", {}).items():
            counts[f"masks/{kind}"] += count
        counts[f"formats/{row.metadata['format']}"] += 1
        counts["in"] += 1
        counts["kept"] += 1
        counts["chars"] += len(row.text)
    return make_part(store, lines, drops, counts)


def item_id(item: Raw | Refusal, name: str, earlier: int = 0) -> str:
    """Of its file's path and its identity there. It gets another if `earlier` items have taken that one."""
    first_id = make_id(f"{name}/{item.member}" if item.member else name, *identity(item))
    return make_id(first_id, earlier) if earlier else first_id


def ledger_row(row_id: str, name: str, refusal: Refusal, rules: Rules) -> Drop:
    detail = {"message": refusal.message, "member": refusal.member}
    masked = {key: clean_name(value, rules) for key, value in detail.items() if value}
    return Drop(row_id, clean_name(name, rules), refusal.reason, masked)


def _tried(step: Callable[..., Result], raw: Raw | Refusal, *arguments: Any) -> Result | Refusal:
    try:
        return step(raw, *arguments)
    except UnreadableError as error:
        reason, message = error.refusal.reason, error.refusal.message
    except RecursionError:
        reason, message = "too_deep", "it is nested too deeply: flatten it"
    except (CorpusmillError, MemoryError):
        raise
    except Exception as error:  # one record must not stop a run
        reason, message = "damaged", f"could not be parsed ({type(error).__name__}): open it and save it again"
    return Refusal(reason, message, raw.member)


def _record(raw: Raw, parsed: Parsed, row_id: str, name: str, rules: Rules) -> Record:
    blocks, metadata = clean_document(parsed, rules)
    if not blocks:
        raise UnreadableError("empty", "it holds no text: remove it")
    origin: dict[str, Any] = {"source": clean_name(name, rules), "format": format_suffix(raw.member or name)[1:]}
    origin |= {key: clean_name(value, rules) for key, value in (("member", raw.member), ("key", raw.key)) if value}
    if pages := [block.page for block in blocks if block.page]:
        origin["pages"] = [min(pages), max(pages)]
    return Record.from_blocks(row_id, blocks, origin | metadata)


def _encode(record: Record) -> bytes:
    try:
        return encode_rows([record])
    except UnicodeEncodeError:  # an escape in front matter can spell half an emoji
        blocks, metadata = without_surrogates((record.blocks(), record.metadata))
        return encode_rows([Record.from_blocks(record.id, blocks, metadata)])
