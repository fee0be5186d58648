"""One parsed document, normalised and masked."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from corpusmill.clean.mask import Masker, mask_text
from corpusmill.clean.mask.context import find_speaker_names, mention_finder, requested
from corpusmill.clean.mask.fields import clean_fields
from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.model import find_with_model
from corpusmill.clean.normalise import normaliser, without_controls
from corpusmill.clean.rules import Rules
from corpusmill.core import Block
from corpusmill.readers import Parsed

_VERBATIM_KINDS = ("code", "formula")


def clean_name(name: str, rules: Rules) -> str:
    """A path, a record's own key or a ledger message, with personal data masked and nothing else changed."""
    return mask_text(name, rules.mask, Counter())


def clean_document(parsed: Parsed, rules: Rules) -> tuple[list[Block], dict[str, Any]]:
    """The blocks that still hold text, and the metadata `title`, `fields` and `masks` (counts), where not empty."""
    prose = [parsed.title, *(block.text for block in parsed.blocks if block.kind not in _VERBATIM_KINDS)]
    normalise = normaliser("\n".join(prose), rules.normalise, rules.glossary)
    masker = Masker(rules.mask)
    blocks = list(_clean_blocks(parsed.blocks, normalise, masker))
    title = masker.text(normalise(parsed.title).strip())
    fields = clean_fields(parsed.fields, lambda text, label: masker.text(without_controls(text), label))

    def sweep(find: Callable[[str], Iterable[Hit]], blocks: Iterable[Block]) -> None:
        nonlocal title, fields

        def mask(text: str, _label: str = "") -> str:
            hits = list(find(text))
            return masker.text(masker.replace(text, hits)) if hits else text

        for block in blocks:
            block.text, block.label = mask(block.text), mask(block.label) if block.kind == "turn" else block.label
        title, fields = mask(title), clean_fields(fields, mask)

    if masker.names:
        sweep(mention_finder(masker.names), blocks)
    if rules.model:
        prose_blocks = (block for block in blocks if block.kind not in _VERBATIM_KINDS)
        sweep(lambda text: find_with_model(text, rules.model, rules.model_digest), prose_blocks)
    metadata = {"title": title, "fields": fields, "masks": dict(sorted(masker.counts.items()))}
    return blocks, {key: value for key, value in metadata.items() if value}


def _clean_blocks(blocks: list[Block], normalise: Callable[[str], str], masker: Masker) -> Iterator[Block]:
    request = ""
    for block in blocks:
        text = without_controls(block.text) if block.kind in _VERBATIM_KINDS else normalise(block.text).strip()
        if not text or text.isspace():
            continue
        label = block.label
        if block.kind == "turn":
            label = masker.text(normalise(label))
            label = masker.replace(label, find_speaker_names(label))
            # A form read as a dialogue has labels such as 姓名 for speakers.
            text = masker.text(text, label)
        else:
            label = label and masker.text(without_controls(label))
            text = masker.text(text)
        if request:
            text = masker.text(text, request)
        request = requested(text)
        links = block.links and tuple(_clean_link(link, masker) for link in block.links)
        yield Block(block.kind, text, block.level, label, block.role, block.page, links)


def _clean_link(link: str, masker: Masker) -> str:
    """Percent escapes can hide personal data. A link that holds none keeps them."""
    readable = without_controls(unquote(link))
    masked = masker.text(readable)
    return link if masked == readable else masked
