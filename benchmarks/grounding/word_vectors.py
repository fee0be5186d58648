"""Rebuild the grounding check's table of word meanings. Needs the `train` extra.

    python benchmarks/grounding/word_vectors.py

Each common word is embedded alone, and only the signs of its vector are kept.
"""

import lzma
from pathlib import Path

import jieba
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from corpusmill.core.text import count_han
from corpusmill.generate.check.lexicon import editorial_words, kinds, senses
from corpusmill.generate.check.meaning import BITS, CHINESE_WORDS, ENGLISH_WORDS, TABLE
from corpusmill.generate.words import content_words

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_VOCABULARY = "sentence-transformers/all-MiniLM-L6-v2"
NAMES = ("nrt", "nrfg", "nt")


def chinese_words():
    """By their better rank in jieba's two lists: one counts news and books, the other has more everyday words."""
    folder = Path(jieba.__file__).parent
    rows = [line.split() for line in (folder / "dict.txt").read_text("utf-8").splitlines()]
    counts = {word: -int(count) for word, count, tag in rows if count_han(word) == len(word) <= 4 and tag not in NAMES}
    spread = dict(map(str.split, (folder / "analyse/idf.txt").read_text("utf-8").splitlines()))
    orders = sorted(counts, key=counts.get), sorted(counts, key=lambda word: float(spread.get(word, "inf")))
    ranked = list(dict.fromkeys(word for pair in zip(*orders, strict=True) for word in pair))
    listed = [word for word in (*senses(), *kinds(), *sorted(editorial_words())) if count_han(word)]
    words = dict.fromkeys([*ranked[: CHINESE_WORDS - len(listed)], *listed, *ranked])
    return {word: word for word in list(words)[:CHINESE_WORDS]}


def english_words():
    """The commonest form of each stem."""
    ranks, stems = AutoTokenizer.from_pretrained(ENGLISH_VOCABULARY).get_vocab(), {}
    for word in sorted(ranks, key=ranks.get):
        if word.isascii() and word.isalpha() and len(word) > 2 and len(stems) < ENGLISH_WORDS:
            for stem in content_words(word):
                stems.setdefault(stem, word)
    return stems


@torch.inference_mode()
def embed(words):
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    tokens = tokenizer(words)["input_ids"]
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for length in set(map(len, tokens)):
        places = [place for place, ids in enumerate(tokens) if len(ids) == length]
        for start in range(0, len(places), 256):
            batch = places[start : start + 256]
            vectors[batch] = model(torch.tensor([tokens[place] for place in batch])).last_hidden_state.mean(1)
    return vectors


def signs(vectors):
    """Without the directions that all words share, and turned at random so that each sign counts alike."""
    vectors = vectors - vectors.mean(0)
    _, strengths, axes = np.linalg.svd(vectors, full_matrices=False)
    kept = vectors @ axes[1 : BITS + 1].T / np.sqrt(strengths[1 : BITS + 1])
    turn, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(BITS, BITS)))
    return np.packbits(kept @ turn > 0, axis=1)


def main():
    words = chinese_words() | english_words()
    table = signs(embed(list(words.values())))
    TABLE.write_bytes(lzma.compress(" ".join(words).encode() + b"\n" + table.tobytes()))


if __name__ == "__main__":
    main()
