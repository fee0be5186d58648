"""How many times faster than plain pdfplumber the PDF reader is: pdf_speed.py FOLDER

Each file is read by both in turn, without OCR, and the least CPU time of three rounds counts.
"""

import argparse
import logging
import time
from pathlib import Path

import pdfplumber

from corpusmill.readers import Raw, ReadParams, read_file


def read_with_corpusmill(path):
    return list(read_file(path, ReadParams(ocr=False)))


def read_with_pdfplumber(path):
    with pdfplumber.open(path) as document:
        return [page.extract_text() for page in document.pages]


def cpu_seconds(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    groups = {"without tables": [], "with tables": []}
    for path in sorted(parser.parse_args().folder.rglob("*.pdf")):
        items = read_with_corpusmill(path)
        if not all(isinstance(item, Raw) for item in items):
            continue
        rounds = [(cpu_seconds(read_with_corpusmill, path), cpu_seconds(read_with_pdfplumber, path)) for _ in range(3)]
        ours, plain = map(min, zip(*rounds, strict=True))
        has_tables = any(block.kind == "table" for block in items[0].blocks)
        groups["with tables" if has_tables else "without tables"].append((ours, plain))
        print(f"{plain / ours:5.1f}x  {ours:7.3f} s  {plain:7.3f} s  {path.name}")
    for name, times in groups.items():
        if times:
            ours, plain = map(sum, zip(*times, strict=True))
            print(f"{plain / ours:5.1f}x  {ours:7.3f} s  {plain:7.3f} s  all {len(times)} {name}")


if __name__ == "__main__":
    main()
