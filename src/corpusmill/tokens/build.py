"""The `tokenize` stage."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

from corpusmill.clean import CleanParams
from corpusmill.core import CorpusmillError, Markers, Stage, UsageError, fresh_folder, load_params
from corpusmill.core.ids import digest_file
from corpusmill.core.metrics import nest, share
from corpusmill.core.progress import say
from corpusmill.dataset.pieces import Piece, cut_pieces
from corpusmill.tokens import vocabulary
from corpusmill.tokens.arrays import OFFSET_TYPE, Encoding, encode_piece, load_tokenizer, write_arrays
from corpusmill.tokens.params import TokenizeParams

_OFF = "off; set tokenize.enabled to make a tokenizer and token arrays"


def tokenize_dataset(stage: Stage[TokenizeParams], dataset: str, tokenizer: str, target: str) -> None:
    if stage.params.enabled:
        manifest = _tokenize(stage, Path(dataset), Path(tokenizer), fresh_folder(target))
    else:
        fresh_folder(tokenizer)
        fresh_folder(target)
        manifest, stage.summary = {"files": {}}, _OFF
    stage.metrics["tokens"] = sum(entry["tokens"] for entry in manifest["files"].values())
    Path(target, "manifest.json").write_bytes(f"{json.dumps(manifest, ensure_ascii=False, indent=2)}\n".encode())


def _tokenize(stage: Stage[TokenizeParams], dataset: Path, folder: Path, target: Path) -> dict[str, Any]:
    if not (dataset / "pt_train.jsonl").stat().st_size:
        raise CorpusmillError("pt_train.jsonl is empty, so there is no text to tokenize: see samples.text_grades")
    sources = {name: list(cut_pieces(dataset / f"{name}.jsonl")) for name in ("pt_train", "pt_val")}
    end_token = _make_tokenizer(stage, sources["pt_train"], folder)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # the executor's processes share out the work from here on
    path = folder / vocabulary.TOKENIZER_FILE
    tokenizer = load_tokenizer(str(path), digest := digest_file(path))
    if (end_id := tokenizer.token_to_id(end_token)) is None:
        raise UsageError(f"tokenize.end_token is {end_token!r}, which is no token of {stage.params.model}")
    size = max(tokenizer.get_vocab().values()) + 1
    encoding = Encoding(str(path), digest, end_id, "<u2" if size <= 2**16 else "<u4")
    files, ratios, inner = {}, {}, 0
    for name, pieces in sources.items():
        if pieces:  # numpy.memmap refuses an empty file
            encoded = stage.executor.run(encode_piece, [(piece, encoding) for piece in pieces])
            files[name], counts = write_arrays(target / name, encoded)
            ratios[name], inner = _tokens_per_char(counts), inner + counts["inner_end_tokens"]
    if inner:
        say(f"tokenize: warning: the text holds {end_token} {inner:,} times: add it to dataset.end_tokens")
    stage.metrics |= {"vocab_size": size, "tokens_per_char": ratios, "inner_end_tokens": inner}
    stage.summary = f"a vocabulary of {size:,}; " + "; ".join(
        f"{name} {entry['tokens']:,} tokens, {ratios[name]['all']:.3f} a character" for name, entry in files.items()
    )
    types = {"dtype": encoding.dtype, "offsets_dtype": OFFSET_TYPE}
    return {"vocab_size": size, "end_token": end_token, "end_id": end_id, **types, "files": files}


def _make_tokenizer(stage: Stage[TokenizeParams], text: list[Piece], folder: Path) -> str:
    """Fill `folder`, and give the end token."""
    params = stage.params
    if params.model:
        if Path(params.model).resolve() == folder.resolve():
            raise UsageError(f"tokenize.model can't be {folder}, which this stage replaces: name a copy of it")
        files = vocabulary.fetch_model_files(params.model)
        fresh_folder(folder)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        return params.end_token or vocabulary.declared_end_token(files[vocabulary.CONFIG_FILE])
    end_token = params.end_token or vocabulary.END_TOKEN
    whole = vocabulary.whole_tokens(load_params("markers", Markers), load_params("clean", CleanParams).mask)
    job = vocabulary.opening_pieces(text, params.sample_chars), params.vocab_size, params.sample_chars, whole, end_token
    vocabulary.write_trained(fresh_folder(folder), next(stage.executor.run(vocabulary.train_bpe, [job])), end_token)
    return end_token


def _tokens_per_char(counts: Counter[str]) -> dict[str, float]:
    """Without end tokens, by language and in all."""
    tokens, chars = (nest(counts)[name] for name in ("tokens", "chars"))
    by_language = {language: share(tokens[language], chars[language]) for language in chars}
    return by_language | {"all": share(sum(tokens.values()), sum(chars.values()))}
