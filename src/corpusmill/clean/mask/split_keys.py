"""Private keys that run over several blocks, as they do after a blank line or with a paragraph for each line."""

from bisect import bisect_right
from itertools import accumulate

from corpusmill.clean.mask.hits import PRIVATE_KEY, Hit
from corpusmill.clean.mask.masking import Masker
from corpusmill.clean.mask.secrets import find_private_keys
from corpusmill.core import Block


def without_split_keys(blocks: list[Block], masker: Masker) -> list[Block]:
    """The block in which a key starts gets its mask, and the later ones lose their part of it."""
    texts = [block.text for block in blocks]
    if "secret" not in masker.params.types or PRIVATE_KEY not in (document := "\n".join(texts)):
        return blocks
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    for key in reversed(list(find_private_keys(document))):
        first, last = (bisect_right(starts, position) - 1 for position in (key.start, key.end - 1))
        for later in range(first + 1, last + 1):
            blocks[later].text = blocks[later].text[key.end - starts[later] :].lstrip()
        end = min(key.end - starts[first], len(texts[first]))
        blocks[first].text = masker.replace(blocks[first].text, [Hit(key.start - starts[first], end, key.type)])
    return [block for block, before in zip(blocks, texts, strict=True) if block.text or not before]
