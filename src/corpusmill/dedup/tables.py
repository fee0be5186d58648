"""The rows of the arrays that the jobs exchange."""

import numpy as np

# Fields that choose a keeper are in order of weight, and the lowest value wins.
KEEPER_ORDER = ("distrust", "age", "version_age", "brevity", "name_length", "tie")
DOCUMENT = np.dtype(
    [
        ("content", "<u8"),
        ("digits", "<u4"),
        ("distrust", "<f8"),
        *((name, "<i8") for name in KEEPER_ORDER[1:]),
        *((name, "<u8") for name in ("line", "start", "size")),  # its line's hash, and its place in the shard
        *((name, "<u4") for name in ("names", "keys", "paragraphs")),  # its rows in each of these tables
    ]
)
PARAGRAPH = np.dtype([("content", "<u8"), ("block", "<u4")])
PARAGRAPH_BANDS = 16

# A document, or a paragraph, that shares keys with another.
CANDIDATE = np.dtype(
    [
        *((name, DOCUMENT[name]) for name in ("line", "digits", "age", "version_age", "brevity", "keys")),
        ("block", "<u4"),
        ("is_reference", "?"),
    ]
)
PLACE = np.dtype([("shard", "<u4"), ("start", "<u8"), ("size", "<u8")])
