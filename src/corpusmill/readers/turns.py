"""Speakers and their turns."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from corpusmill.core import Block
from corpusmill.core.blocks import Role
from corpusmill.core.text import has_han, is_chinese

_SPEAKERS: dict[Role, str] = {
    "user": "user usr human customer client visitor caller prompter question q "
    "用户 客户 顾客 访客 买家 来电人 提问 问 用戶 客戶 顧客 訪客 問",
    "assistant": "assistant gpt chatgpt bot ai model sys agent support operator staff answer a "
    "客服 坐席 座席 人工客服 在线客服 智能客服 机器人 助手 卖家 商家 技术支持 回答 答 機器人",
    "system": "system developer 系统 系统消息 系統",
}
_ROLES = {name: role for role, names in _SPEAKERS.items() for name in names.split()}
_CHINESE_LABELS = {"user": "用户", "assistant": "客服", "system": "系统"}
_WITH_NAME = re.compile(  # 客服小王, 访客1024, Agent (Ann), Q1
    r"(客服|坐席|座席|访客|用户|客户|问|答)(?:[ _-]?\d{1,12}|[a-z]|[小老].| ?\(.{1,12}\))"
    r"|(agent|customer|user|q|a)(?:[ _]?\d{1,12}| ?\(.{1,20}\))"
)
# A colon before a digit or a slash belongs to a time or an address.
_SPEAKER = re.compile(
    r"(?P<named>[^\W\d_][\w .·()（）-]{0,23}?) ?(?:：|:(?![/\\\d:]))\s*|[【\[](?P<boxed>\w{1,12})[】\]][:：]?\s*"
)


def _plain(speaker: str) -> str:
    return normalize("NFKC", speaker).strip(" .:。").casefold()


@lru_cache(maxsize=1024)
def role_of(speaker: str) -> Role:
    name = _plain(speaker)
    if found := _WITH_NAME.fullmatch(name):
        name = found[1] or found[2]
    return _ROLES.get(name, "")


@lru_cache(maxsize=1024)
def _is_word_for_a_side(speaker: str) -> bool:
    return _plain(speaker) in _ROLES and not has_han(speaker)


def split_speaker(line: str) -> tuple[str, str]:
    """What may be a speaker at the start of a line, and the rest."""
    found = _SPEAKER.match(line)
    return (found["named"] or found["boxed"], line[found.end() :]) if found else ("", line)


def turn_blocks(messages: Iterable[tuple[str, str]]) -> list[Block]:
    """Turns from (speaker, text). A format's word for a side, such as `gpt`, becomes one in the dialogue's language."""
    spoken = [(speaker.strip(), text.strip()) for speaker, text in messages if text.strip()]
    chinese = is_chinese(" ".join(text.partition("```")[0][:200] for _, text in spoken[:20]))
    lettered = any(speaker.upper() == "B" for speaker, _ in spoken)  # then A is a person, and no answer
    turns = []
    for speaker, text in spoken:
        role = "" if lettered and speaker.upper() == "A" else role_of(speaker)
        if role and _is_word_for_a_side(speaker):
            speaker = _CHINESE_LABELS[role] if chinese else role.capitalize()
        turns.append(Block("turn", text, label=speaker, role=role))
    return turns
