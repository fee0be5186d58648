"""Score the main text taken from saved pages against gold text, and time it.

    python benchmarks/html_main_text.py FOLDER

FOLDER holds the pages and gold.jsonl, with rows {"file", "lang", "text"}.
"""

import json
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from corpusmill.core import render_markdown
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.html import parse_page


def four_grams(text: str) -> Counter[tuple[str, ...]]:
    tokens = re.findall(r"[\u3400-\u9fff]|[a-z0-9]+", text.lower())
    return Counter(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))


def main(folder: Path) -> None:
    scores, size, seconds = defaultdict(list), 0, 0.0
    for page in map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines()):
        data = (folder / page["file"]).read_bytes()
        start = time.process_time()
        text = render_markdown(parse_page(decode_text(data)).blocks)
        size, seconds = size + len(data), seconds + time.process_time() - start
        found, gold = four_grams(text), four_grams(page["text"])
        scores[page["lang"]].append(2 * (found & gold).total() / (found.total() + gold.total() or 1))
    for language, values in sorted(scores.items()):
        print(f"{language}: F1 {mean(values):.3f} on {len(values)} pages")
    print(f"{size / 1e6 / seconds:.1f} MB of HTML per CPU-second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
