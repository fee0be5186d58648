"""The model as the check uses it: fetched and loaded only when a window has no scores yet."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from threading import Lock

import httpx
import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer  # type: ignore[import-untyped]

from corpusmill.core import UsageError, make_id
from corpusmill.core.errors import is_machine_fault
from corpusmill.core.fingerprint import fingerprint
from corpusmill.core.ids import digest_file
from corpusmill.core.progress import say
from corpusmill.core.project import lasting_root
from corpusmill.generate.check.entailment import MODEL, REVISION
from corpusmill.generate.check.entailment.encoder import Encoder
from corpusmill.generate.check.entailment.pieces import load_tokenizer, read_pieces
from corpusmill.generate.check.entailment.windows import Window
from corpusmill.generate.check.judges import REASONS
from corpusmill.generate.check.meaning import Floats

ADAPTER = Path(__file__).with_name("adapter.npz")
_WEIGHTS_DIGEST = "a4e6c20f4b8314548698fdf43bcaf9c9"
_FILES = "tokenizer.json", "model.safetensors"

Memory = Callable[[str, Callable[[], bytes]], bytes]  # what is kept under a key, or else what the function makes


class EntailmentModel:
    """`name` is MODEL, or a folder with a copy of it. Threads may share one."""

    def __init__(self, name: str = MODEL, memory: Memory = lambda _, make: make()) -> None:
        self._folder = None if name == MODEL else lasting_root() / Path(name).expanduser()
        if self._folder and not all((self._folder / file).is_file() for file in _FILES):
            raise UsageError(f"llm.check_model must be empty, {MODEL}, or a folder with its {' and '.join(_FILES)}")
        self._memory, self._loading = memory, Lock()
        self.was_missed = False  # whether it was needed, and the hub did not give it

    def scores(self, window: Window) -> Floats:
        """The log odds of each reason, for each clause. NaN where the model could not read one."""
        key = make_id(fingerprint("generate"), window.source, window.text, str(window.spans))
        saved = self._memory(key, lambda: self._read(window))
        unread = np.full((len(window.clauses), len(REASONS)), np.nan, np.float32)
        return np.frombuffer(saved, np.float32).reshape(unread.shape) if saved else unread

    def _read(self, window: Window) -> bytes:
        with self._loading:
            loaded = self._loaded
        if not loaded:
            return b""
        pieces = read_pieces(window, loaded[0])
        by_piece = loaded[1].scores(pieces)
        owned = (by_piece[pieces.clauses == number] for number in range(len(window.clauses)))
        scores = [np.logaddexp.reduce(own) if len(own) else [np.nan] * len(REASONS) for own in owned]
        return np.array(scores, np.float32).round(2).tobytes()

    @cached_property
    def _loaded(self) -> tuple[Tokenizer, Encoder] | None:
        try:
            folder = self._folder or download()
        except (OSError, httpx.HTTPError) as error:
            if is_machine_fault(error):
                raise
            self.was_missed, cause = True, str(error).strip().partition("\n")[0][:200]
            say(
                f"warning: the hub did not give {MODEL} ({cause}), so replies get the less accurate check without it. "
                'Set llm.check_model to a folder with a copy, or to "" to go without.'
            )
            return None
        if digest_file(folder / "model.safetensors") != _WEIGHTS_DIGEST:
            raise UsageError(f"llm.check_model: {folder} holds a damaged model, or another than {MODEL}")
        with np.load(ADAPTER) as adapter:
            return load_tokenizer(folder), Encoder(folder / "model.safetensors", adapter)


def download() -> Path:
    """A commit's files that the hub's cache has already are taken from there, without a request."""
    paths = [hf_hub_download(MODEL, file, revision=REVISION) for file in _FILES]
    return Path(paths[0]).parent
