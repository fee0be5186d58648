"""One parsed document, normalised and masked."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise, zip_longest
from typing import Any
from urllib.parse import unquote

from corpusmill.clean.mask import Masker, mask_text
from corpusmill.clean.mask.answers import asked_for, mask_answer
from corpusmill.clean.mask.context import find_requests, mention_finder
from corpusmill.clean.mask.fields import clean_fields
from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.model import find_with_model
from corpusmill.clean.mask.speakers import find_speaker_names, letter_speakers
from corpusmill.clean.mask.split_keys import without_split_keys
from corpusmill.clean.normalise import normaliser, without_controls
from corpusmill.clean.rules import Rules
from corpusmill.core import Block
from corpusmill.readers import Parsed

Find = Callable[[str], Iterable[Hit]]

_VERBATIM_KINDS = frozenset(("code", "formula"))


def clean_name(name: str, rules: Rules) -> str:
    """A path, a record's own key or a ledger message, with personal data masked and nothing else changed."""
    return mask_text(name, rules.mask, Counter())


def clean_document(parsed: Parsed, rules: Rules) -> tuple[list[Block], dict[str, Any]]:
    """The blocks that still hold text, and the metadata `title`, `fields` and `masks` (counts), where not empty.

    The blocks of `parsed` are changed in place.
    """
    prose = [parsed.title, *[block.text for block in parsed.blocks if block.kind not in _VERBATIM_KINDS]]
    normalise = normaliser("\n".join(prose), rules.normalise, rules.glossary)
    masker = Masker(rules.mask)
    blocks = without_split_keys(_normalised(parsed.blocks, normalise), masker)
    turns = [block for block in blocks if block.kind == "turn"]
    unmasked = [(turn.label, turn.text) for turn in turns]
    _mask_blocks(blocks, turns, masker)
    title = masker.text(normalise(parsed.title).strip())
    fields = clean_fields(parsed.fields, lambda text, label: masker.text(without_controls(text), label))

    def sweep(find: Find, blocks: list[Block]) -> None:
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
        prose_blocks = [block for block in blocks if block.kind not in _VERBATIM_KINDS]
        sweep(lambda text: find_with_model(text, rules.model, rules.model_digest), prose_blocks)
    letter_speakers(turns, unmasked)
    metadata = {"title": title, "fields": fields, "masks": dict(sorted(masker.counts.items()))}
    return blocks, {key: value for key, value in metadata.items() if value}


def _normalised(blocks: list[Block], normalise: Callable[[str], str]) -> list[Block]:
    """Those that still hold text, and the turns of speakers who say nothing before their code."""
    kept = []
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.label:
            block.label = normalise(block.label) if block.kind == "turn" else without_controls(block.label)
        if block.kind in _VERBATIM_KINDS:
            text = block.text = without_controls(block.text)
            if text and not text.isspace():
                kept.append(block)
        else:
            text = block.text = normalise(block.text).strip()
            if text or (block.kind == "turn" and following and following.kind == "code"):
                kept.append(block)
    return kept


def _mask_blocks(blocks: list[Block], turns: list[Block], masker: Masker) -> None:
    speakers = {label: _masked_speaker(label, masker) for label in {turn.label for turn in turns}}
    for turn in turns:
        turn.label = speakers[turn.label]
    # A speaker counts as a label, since a form that is read as a dialogue has speakers such as 姓名.
    suspects = masker.suspects([f"{block.label}：{block.text}" if block.label else block.text for block in blocks])
    for position in suspects:
        block = blocks[position]
        block.label = block.label and masker.text(block.label)
        block.text = masker.text(block.text, block.label if block.kind == "turn" else "")
    for position, label in find_requests([block.text for block in blocks]).items():
        blocks[position].text = masker.text(blocks[position].text, label)
    for request, answer in pairwise(turns):
        if request.role != "user" and (labels := asked_for(request.text)):
            answer.text = mask_answer(answer.text, labels, masker)
    linked = [block for block in blocks if block.links]
    for position in masker.suspects([unquote("\n".join(block.links)) for block in linked]) if linked else ():
        linked[position].links = tuple(_clean_link(link, masker) for link in linked[position].links)


def _masked_speaker(label: str, masker: Masker) -> str:
    return masker.text(masker.replace(label, find_speaker_names(label)))


def _clean_link(link: str, masker: Masker) -> str:
    """Percent escapes can hide personal data. A link that holds none keeps them."""
    readable = without_controls(unquote(link))
    masked = masker.text(readable)
    return link if masked == readable else masked
