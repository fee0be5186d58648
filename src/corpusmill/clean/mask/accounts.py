"""Messenger accounts, where a label announces them."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.folding import spaced
from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.secrets import TECHNICAL_TERM

CUES = ("微信", "薇信", "v信", "vx", "wx", "weixin", "wechat", "qq:", "qq：", "qq号")

_ACCOUNT = re.compile(
    spaced(r"(?:(?P<plain>微信|wechat|qq)|[薇v]信|(?<![a-z])(?:[vw]x|weixin)(?![\w-]))(?P<id>号码?| ?id)?")
    + r"[\"'*]{0,2} ?(?P<joint>[:：]|就?[是为][:：]?|is |)[\"'* ]{0,3}(?<![a-z])"
    r"(?P<value>[a-z][\w-]{5,27}+|[1-9]\d{4,5})(?![\w@:(=]|\.\w)",
    re.ASCII | re.IGNORECASE,
)
_HANDLE = re.compile(r"wxid_\w+|[A-Za-z][a-z_-]*\d{2,}[a-z_]*")
_NO_WORD = re.compile(r"[\d_]")


def find_accounts(text: str) -> Iterator[Hit]:
    """Longer QQ numbers are found with the other numbers."""
    return (Hit(*account.span("value"), "account") for account in _ACCOUNT.finditer(text) if _is_account(account))


def _is_account(match: re.Match[str]) -> bool:
    """The looser the label, the more the value must look like one: 微信 Android and `wx:for-item` are none."""
    value, has_colon = match["value"], match["joint"].endswith((":", "："))
    if match["plain"] and (has_colon or (match["id"] and match["joint"])):
        return True
    if TECHNICAL_TERM.search(value):
        return False
    return bool(_NO_WORD.search(value) if has_colon or match["id"] else _HANDLE.fullmatch(value))
