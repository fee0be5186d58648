"""A model's tokenizer and chat template, read without `transformers`, which may live in another environment."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from corpusmill.core import CorpusmillError, Message

# For a model that has no chat template. It is LLaMA-Factory's `default`.
_PLAIN_CHAT = (
    "{% for message in messages %}{% if message.role == 'assistant' %}{{ message.content + eos_token + '\n' }}"
    "{% elif message.role == 'user' %}{{ 'Human: ' + message.content + eos_token + '\nAssistant:' }}"
    "{% else %}{{ 'System: ' + message.content + eos_token + '\n' }}{% endif %}{% endfor %}"
)
_GENERATION_TAG = re.compile(r"(?<=\{%)(-?\s*)(end)?generation(?=\s*-?%\})")
_SLOT = "\ue000\ue001"


class ModelTokenizer:
    def __init__(self, folder: Path, added: Sequence[str] = ()) -> None:
        from tokenizers import Tokenizer  # type: ignore[import-untyped]

        if not (folder / "tokenizer.json").is_file():
            raise CorpusmillError(
                f"{folder} has no tokenizer.json: save the model and its tokenizer to a folder with `save_pretrained`"
            )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.add_special_tokens(list(added))
        config_file = folder / "tokenizer_config.json"
        config = json.loads(config_file.read_bytes()) if config_file.is_file() else {}
        self._named = {name: _content(config.get(name)) for name in ("bos_token", "eos_token", "pad_token")}
        self._frames: dict[tuple[tuple[str, ...], bool], list[str]] = {}
        self.own_chat_template = _chat_template(folder, config)
        self.end_token = self._named["eos_token"]
        # What the tokenizer puts before any text, which is a start token or nothing.
        probe = self._tokenizer.encode("a")
        self.start_ids: list[int] = probe.ids[: probe.special_tokens_mask.index(0)]

    def encode(self, text: str) -> Any:
        """The `ids` of the text alone, and their `offsets` in characters."""
        return self._tokenizer.encode(text, add_special_tokens=False)

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False))

    def added_tokens(self) -> dict[int, str]:
        return {number: token.content for number, token in self._tokenizer.get_added_tokens_decoder().items()}

    def special_ids(self) -> set[int]:
        return {number for number, token in self._tokenizer.get_added_tokens_decoder().items() if token.special}

    def chat_parts(self, system: str, turns: Sequence[Message]) -> list[str]:
        """A conversation in the chat template, cut so that the parts at odd places are the assistant's words.

        One that ends with the user's turn ends with the opening of the reply.
        """
        messages = [Message("system", system), *turns] if system else turns
        opening, *after = self._frame(tuple(message.role for message in messages))
        parts = [opening]
        for message, closing in zip(messages, after, strict=True):
            if message.role == "assistant":
                parts += message.content, closing
            else:
                parts[-1] += message.content + closing
        return parts

    def _frame(self, roles: tuple[str, ...]) -> list[str]:
        """The template's own text around each message."""
        from jinja2 import TemplateError
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        key = roles, roles[-1] == "user"
        if key not in self._frames:
            environment = ImmutableSandboxedEnvironment(
                trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
            )
            source = _GENERATION_TAG.sub(
                lambda tag: tag[1] + ("endif" if tag[2] else "if true"), self.own_chat_template or _PLAIN_CHAT
            )
            try:
                text = environment.from_string(source).render(
                    messages=[{"role": role, "content": _SLOT} for role in roles],
                    add_generation_prompt=key[1],
                    raise_exception=_refuse,
                    strftime_now=lambda _: "01 Jan 2025",
                    **self._named,
                )
            except TemplateError as error:
                _refuse(str(error))
            if text.count(_SLOT) != len(roles):
                _refuse("it leaves out or repeats a message")
            self._frames[key] = text.split(_SLOT)
        return self._frames[key]


def _refuse(cause: str) -> NoReturn:
    raise CorpusmillError(f"the model's chat template does not take these samples: {cause}")


def _content(token: str | dict[str, str] | None) -> str:
    return token["content"] if isinstance(token, dict) else token or ""


def _chat_template(folder: Path, config: dict[str, Any]) -> str:
    if (file := folder / "chat_template.jinja").is_file():
        return file.read_text("utf-8")
    template = config.get("chat_template") or ""
    if isinstance(template, list):
        return next((str(one["template"]) for one in template if one["name"] == "default"), "")
    return str(template)
