"""A byte-level BPE trained on the dataset, or a model's own tokenizer. Either is a folder that transformers loads."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import get_args

import msgspec

from corpusmill.clean.mask.params import MaskParams, MaskType
from corpusmill.core import CorpusmillError, Markers, UsageError
from corpusmill.core.text import HAN
from corpusmill.dataset.pieces import Piece
from corpusmill.dataset.rows import TextRow

TOKENIZER_FILE, CONFIG_FILE = "tokenizer.json", "tokenizer_config.json"
END_TOKEN = "<|endoftext|>"
_LONGEST_TOKEN = 24  # bytes, or eight Han characters
_HAN_RUN = re.compile(f"( ?)([{HAN}]+)")
_GAP = "\0"  # the export holds no control characters


def whole_tokens(markers: Markers, mask: MaskParams) -> list[str]:
    """Every marker and mask. A marker with a value gives the part before the value."""
    valued = markers.section, markers.subsection, markers.id, markers.ref
    masks = (f"[{name.upper()}_MASKED]" for name in (*get_args(MaskType), *mask.patterns))
    tokens = [*markers.tokens(), *(marker.partition("{}")[0].rstrip() for marker in valued), *masks]
    return [token for token in dict.fromkeys(tokens) if token]


def opening_pieces(pieces: list[Piece], chars: int) -> list[Piece]:
    """Those that hold the sample. A change further down the file then leaves the vocabulary cached."""
    for number, piece in enumerate(pieces):
        if (chars := chars - sum(len(read_text_row(line).text) for line in piece.lines())) <= 0:
            return pieces[: number + 1]
    return pieces


def train_bpe(pieces: list[Piece], vocab_size: int, sample_chars: int, whole: list[str], end_token: str) -> str:
    """The content of tokenizer.json."""
    from tokenizers import (  # type: ignore[import-untyped]
        AddedToken,
        Tokenizer,
        decoders,
        models,
        pre_tokenizers,
        trainers,
    )

    tokenizer = Tokenizer(models.BPE())
    steps = [pre_tokenizers.Digits(individual_digits=True), pre_tokenizers.ByteLevel(add_prefix_space=False)]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.CharDelimiterSplit(_GAP), *steps])
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=max(vocab_size - len(whole), 0),
        show_progress=False,
        special_tokens=[end_token],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        max_token_length=_LONGEST_TOKEN + 1,  # the library's limit is exclusive
    )
    tokenizer.train_from_iterator(_sample(pieces, sample_chars, whole), trainer)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    tokenizer.add_tokens([AddedToken(token, normalized=False) for token in whole])  # not special: decoding keeps them
    return str(tokenizer.to_str(pretty=True))


def _sample(pieces: list[Piece], chars: int, whole: list[str]) -> Iterator[str]:
    """The file is shuffled, so its opening is a fair sample. No merge is spent on the parts of a marker."""
    between = re.compile("|".join(map(re.escape, sorted(whole, key=len, reverse=True))))
    for line in chain.from_iterable(piece.lines() for piece in pieces):
        text = read_text_row(line).text[:chars]
        yield _HAN_RUN.sub(_apart, between.sub(_GAP, text))
        if not (chars := chars - len(text)):
            return


def _apart(run: re.Match[str]) -> str:
    """The trainer holds each distinct word. Unsegmented, that is each Chinese clause: 250 bytes a character."""
    import rjieba

    return f"{_GAP}{run[1]}{_GAP.join(rjieba.cut(run[2]))}{_GAP}"


def read_text_row(line: bytes) -> TextRow:
    try:
        return msgspec.json.decode(line, type=TextRow)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise CorpusmillError("the dataset holds a damaged row: `dvc repro validate` says where") from None


def write_trained(folder: Path, tokenizer: str, end_token: str) -> None:
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": end_token, "pad_token": end_token}
    (folder / TOKENIZER_FILE).write_bytes(tokenizer.encode())
    (folder / CONFIG_FILE).write_bytes(f"{json.dumps(config, indent=2)}\n".encode())


def fetch_model_files(model: str) -> dict[str, bytes]:
    """`model` is a folder, or else a name on the Hugging Face Hub."""
    from huggingface_hub import hf_hub_download

    try:
        return {
            name: Path(Path(model, name) if Path(model).is_dir() else hf_hub_download(model, name)).read_bytes()
            for name in (TOKENIZER_FILE, CONFIG_FILE)
        }
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"tokenize.model must be a folder or a hub model with {TOKENIZER_FILE} and {CONFIG_FILE}: {cause}"
        ) from None


class _Token(msgspec.Struct):
    content: str


class _Config(msgspec.Struct):
    eos_token: str | _Token | None = None


def declared_end_token(config: bytes) -> str:
    try:
        token = msgspec.json.decode(config, type=_Config).eos_token
    except msgspec.DecodeError as error:
        raise UsageError(f"tokenize.model has a damaged {CONFIG_FILE}: {error}") from None
    if not token:
        raise UsageError("tokenize.model names no end token: set tokenize.end_token")
    return token if isinstance(token, str) else token.content
