"""Messenger accounts, where a label announces them."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.hits import Hit

CUES = ("微信", "wechat:", "wechat id", "wechat：", "qq:", "qq：", "qq号")

_ACCOUNT = re.compile(
    r"(?:微信(?:号|ID)?|wechat(?: id)?|qq号?码?)[\"'*]{0,2} ?(?:[:：]|(?<=[号码])[是为])[\"'* ]{0,3}"
    r"([a-z][\w-]{5,27}+|[1-9]\d{4,5})(?![\w@:(]|\.\w)",
    re.ASCII | re.IGNORECASE,
)


def find_accounts(text: str) -> Iterator[Hit]:
    """Longer QQ numbers are found with the other numbers."""
    return (Hit(*account.span(1), "account") for account in _ACCOUNT.finditer(text))
