"""Whether the parsers take linear time: each reads seeded random motifs, repeated to a length and to four times that.

    python benchmarks/parser_floods.py [MOTIFS] [SEED]

Prints each parser's worst growth. Linear is 4 times, and quadratic 16. A crash ends the run.
"""

import gc
import sys
import time
from collections import Counter
from collections.abc import Callable
from random import Random

from corpusmill.chunk.citations import citations
from corpusmill.clean import MaskParams, mask_text
from corpusmill.core import Block, Record
from corpusmill.generate.llm.tidy import tidy_reply
from corpusmill.readers.markdown import parse_markdown

CHARS = 8_000
SUSPECT = 7  # growth past this is measured again, longer, since short runs are noisy
TOO_QUICK = 0.002  # seconds

# Each parser with the pieces that it reacts to.
PARSERS: dict[str, tuple[Callable[[str], object], list[str]]] = {
    "masking": (
        lambda text: mask_text(text, MaskParams(), Counter()),
        [
            *"019１ -.@:：/=_(+|\n，aZ号路区",
            "139",
            "电话",
            "姓名",
            "地址",
            "密码",
            "key",
            "sk-",
            "http://",
            "-----BEGIN ",
        ],
    ),
    "references": (
        lambda text: list(citations(Block("paragraph", text))),
        [*"第条《》〈〉十3.、，款（） 节章见法和\n", "第十条", "本法", "之一", "《民法典》", "Section ", "依照"],
    ),
    "reply cleaning": (
        tidy_reply,
        [*"\n #`~-*：:。a好", "```", "```markdown\n", "<think>", "</think>", "好的", "以下是", "Sure", "希望", "---\n"],
    ),
    "block spans": (
        lambda text: Record.from_blocks("id", parse_markdown(text).blocks, {"source": "a.md"}).blocks(),
        [*"\n #`*_-|>[]()<!$\\&：文a", "\n\n", "- ", "1. ", "```", "|-|\n", "<b>", "<!--", "用户：", "$$", "    "],
    ),
}


def seconds(parse: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    parse(text)
    return time.process_time() - start


def growth(parse: Callable[[str], object], parts: list[str], chars: int, tries: int) -> float:
    before, motif, after = parts
    texts = (before + motif * (size // len(motif)) + after for size in (chars, 4 * chars))
    short, long = (min(seconds(parse, text) for _ in range(tries)) for text in texts)
    return long / short if long > TOO_QUICK else 0


def main(motifs: int = 500, seed: int = 0) -> None:
    gc.disable()
    draw = Random(seed)
    for name, (parse, pieces) in PARSERS.items():
        parse("".join(pieces))
        found = []
        for _ in range(motifs):
            parts = ["".join(draw.choices(pieces, k=draw.randint(least, 3))) for least in (0, 1, 0)]
            if (times := growth(parse, parts, CHARS, 1)) > SUSPECT:
                times = growth(parse, parts, 2 * CHARS, 3)
            found.append((times, parts))
            gc.collect(0)
        for times, parts in sorted(found, reverse=True)[:3]:
            print(f"{name}: {times:.1f} times, with {parts[1]!r} repeated between {parts[0]!r} and {parts[2]!r}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
