"""One parsed document, normalised and masked."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from corpusmill.clean.mask import mask_text
from corpusmill.clean.normalise import is_traditional, normalise, without_controls
from corpusmill.clean.rules import Rules
from corpusmill.core import Block
from corpusmill.readers import Parsed


def clean_name(name: str, rules: Rules) -> str:
    """A path, a record's own key or a ledger message, with personal data masked and nothing else changed."""
    return mask_text(name, rules.mask, Counter())


def clean_document(parsed: Parsed, rules: Rules) -> tuple[list[Block], dict[str, Any]]:
    """The blocks that still hold text, and the metadata `title`, `fields` and `masks` (counts), where not empty."""
    masks: Counter[str] = Counter()
    traditional = is_traditional("".join(block.text for block in parsed.blocks))
    blocks = []
    for block in parsed.blocks:
        text = without_controls(block.text) if block.kind in ("code", "formula") else normalise(block.text, traditional)
        links = tuple(mask_text(link, rules.mask, masks) for link in block.links)
        blocks.append(replace(block, text=mask_text(text, rules.mask, masks), links=links))
    metadata = {"title": mask_text(parsed.title, rules.mask, masks), "masks": dict(masks)}
    return [block for block in blocks if block.text.strip()], {key: value for key, value in metadata.items() if value}
