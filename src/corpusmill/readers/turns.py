"""Speakers and their turns, from chat messages or from lines of a transcript."""

import re
from collections.abc import Iterable

from corpusmill.core import Block
from corpusmill.core.blocks import Role
from corpusmill.core.text import has_han, is_chinese

_SPEAKERS: dict[Role, str] = {
    "user": "user usr human customer client visitor caller prompter question q "
    "用户 客户 顾客 访客 买家 来电人 提问 问题 问 用戶 客戶 顧客 訪客 問",
    "assistant": "assistant gpt chatgpt bot ai model sys agent support operator staff answer a "
    "客服 坐席 座席 人工客服 在线客服 智能客服 机器人 助手 卖家 商家 技术支持 回答 答案 答 機器人",
    "system": "system developer 系统 系统消息 系統",
}
_ROLES = {name: role for role, names in _SPEAKERS.items() for name in names.split()}
_CHINESE_LABELS = {"user": "用户", "assistant": "客服", "system": "系统"}
_TITLED = re.compile(
    r"(客服|坐席|座席|访客|用户|客户)(?:[ _-]?[\da-z]{1,12}|[小老].|[(（].{1,12}[)）])|(agent|customer|user)[ _(\d].*"
)
# A colon before a digit or a slash is a time or an address, as in 10:30 and https://.
SPEAKER_LINE = re.compile(r"(?P<speaker>[^\W\d_][\w .·()（）-]{0,23}?) ?(?:：|:(?![/\\\d]))\s*(?P<said>.*)", re.DOTALL)


def role_of(speaker: str) -> Role:
    name = speaker.strip().casefold()
    if titled := _TITLED.fullmatch(name):
        name = titled[1] or titled[2]
    return _ROLES.get(name, "")


def turn_blocks(messages: Iterable[tuple[str, str]]) -> list[Block]:
    """Turns from (speaker, text). A format's own word for a side, such as `gpt`, becomes the dialogue's word for it."""
    spoken = [(speaker.strip(), text.strip()) for speaker, text in messages if text.strip()]
    chinese = is_chinese("".join(text[:200] for _, text in spoken[:20]))
    turns = []
    for speaker, text in spoken:
        role = role_of(speaker)
        if speaker.casefold() in _ROLES and not has_han(speaker):
            speaker = _CHINESE_LABELS[role] if chinese else role.capitalize()
        turns.append(Block("turn", text, label=speaker, role=role))
    return turns
