"""How fast documents are normalised and masked once they are read, with default params.

python benchmarks/cleaning.py FOLDER
"""

import sys
import time
from pathlib import Path

from corpusmill.clean import CleanParams, load_rules
from corpusmill.clean.document import clean_document
from corpusmill.readers import Raw, parse
from corpusmill.readers.formats import read_file

RUNS = 5


def main(folder: Path) -> None:
    params = CleanParams()
    rules = load_rules(params, None)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    documents = [parse(item) for path in files for item in read_file(path, params.read) if isinstance(item, Raw)]
    megabytes = sum(len(block.text.encode()) for document in documents for block in document.blocks) / 1e6
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        for document in documents:
            clean_document(document, rules)
        seconds.append(time.process_time() - start)
    print(f"{len(documents):,} documents, {megabytes:.1f} MB: {megabytes / min(seconds):.1f} MB per CPU-second at best")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
