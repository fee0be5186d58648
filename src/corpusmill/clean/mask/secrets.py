"""Keys, tokens and passwords, as against the placeholders and variable names that manuals are full of."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.folding import spaced
from corpusmill.clean.mask.hits import PRIVATE_KEY, Hit

_ISSUED = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}"
    r"|hf_[A-Za-z0-9]{30,}|xox[abprs]-[\w-]{10,}|AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|LTAI\w{12,}|AKID\w{24,}"
    r"|(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,})",
    re.ASCII,
)
# What may stand between a key's lines: in a quotation, a comment, a string or a table.
_GAP = r"(?:[\s\"'`,;>#*|]|\\[rn\n]|(?<=[\s\"'])\+(?=[\s\"'])|//(?= ))"
_LONG, _SHORT = r"[A-Za-z0-9+/=]{16,}+", r"[A-Za-z0-9+/=]{1,15}+"
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:{_GAP}|(?:Proc-Type|DEK-Info): \S{{1,80}}+|(?:Version|Comment|Charset): .{{0,100}}?(?=\n|\\n| {_LONG}))*+"
    rf"({_LONG}(?:{_GAP}++(?:{_SHORT}{_GAP}++)?{_LONG})*+(?:(?:{_GAP}++{_SHORT}){{1,2}}(?={_GAP}*+-----END))?)"
)
_IN_URL = re.compile(r"://[\w.%-]{0,64}+:([^\s/@|\[\]]{3,128}+)@(?=[A-Za-z0-9])", re.ASCII)
_PASSWORD_LABELS = ("password", "passwd", "pwd", "passphrase", "密码", "密碼", "口令")
_KEY_LABELS = (
    "token",
    "secret",
    "api key",
    "access key",
    "secret key",
    "private key",
    "app key",
    "密钥",
    "秘钥",
    "令牌",
)
_LABELLED = re.compile(
    rf"(?:(?:(?P<password>{'|'.join(_PASSWORD_LABELS)})|{'|'.join(_KEY_LABELS).replace(' ', '[ _-]?')})"
    r"[\"'*]{0,2} {0,20}(?:[:：=]|[是为][:：]?)|bearer |authorization: basic |identified by )"
    r"[ *]{0,20}(?P<quote>[\"'`“]?)"
    r"(?P<value>[\w+/=.~!@#$%^&*?-]{4,4096}+)(?![(\[{<]|::)",
    re.ASCII | re.IGNORECASE,
)
_LOOSELY_LABELLED = re.compile(  # with no colon: root 密码 Test@9981
    rf"(?:{spaced('密码|密碼|口令')})(?:[改设][成为]|就是)? {{0,4}}[:：]? ?|password(?: is)? ",
    re.IGNORECASE,
)
_LOOSE_VALUE = re.compile(
    r"[\"'`“]?((?=[\d+~!@#$%^&*?._-]{0,64}[A-Za-z])[A-Za-z0-9][\w+~!@#$%^&*?.-]{5,63}+|\d{6,12}+(?! ?[次个条位元秒]))"
    r"(?![\w(\[{<:=/-])",
    re.ASCII,
)
TECHNICAL_TERM = re.compile(
    r"(?<![a-z])(?:sha|md|aes|rsa|sm|des|base|utf|argon|pbkdf|pkcs|rfc|cve|iso|gb|tls|oauth|win|windows|ios|iphone|android"
    r"|ipad|macos|mate|int|varchar|x)v?-?\d{1,5}(?:id|[a-z])?(?![a-z\d@#!$])|^v?\d+\.\d|^\d+-?[a-z]+$|\.[a-z]{2,4}$"
    r"|^(?:ctrl|alt|shift|cmd)\+|^(?:http|er|err|error|ora)[_-]?\d+$",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"^[$%&*/~.-]|xxx|\*\*\*|\.\.\.|your|example|placeholder|change.?me|redacted|^\D*_\D*$"
    r"|^(?:my|new|old|the)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|string|none|null|true|false|required)$",
    re.IGNORECASE,
)
_RANDOM_STRETCH = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+[0-9]++[A-Za-z]|[A-Za-z]++[0-9]{4})[A-Za-z0-9]{8}")
_NEXT_PARAMETER = re.compile(r"&[\w-]+=.*|[.*]+$")
_DIGIT = re.compile("[0-9]")
_SLUG = re.compile(r"(?:[a-z]++[_-]){2,}+[a-z]++")
_ONLY_WORDS = re.compile(r"[A-Za-z_.-]+|(?:[a-z]{2,}[_.-])+[a-z]*\d{0,3}")

LOOSE_CUES = ("密码", "密碼", "口令", "password")
ISSUED_CUES = (
    "sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
    "glpat-", "hf_", "xox", "AIza", "AKIA", "ASIA", "LTAI", "AKID", "eyJ", PRIVATE_KEY,
)  # fmt: skip
CUES = (
    *("bearer", "authorization:basic", "identified by"),
    *(label + joint for label in (*_PASSWORD_LABELS, *_KEY_LABELS) for joint in ":：是为"),
)


def find_issued_keys(text: str) -> Iterator[Hit]:
    """Keys whose issuer gives them a form of their own."""
    for key in _ISSUED.finditer(text):
        if "xxxx" not in key[0].lower() and not _SLUG.fullmatch(key[0]):
            yield Hit(*key.span(), "secret")
    yield from find_private_keys(text)


def find_private_keys(text: str) -> Iterator[Hit]:
    return (Hit(*key.span(1), "secret") for key in _PRIVATE_KEY.finditer(text))


def find_url_passwords(text: str) -> Iterator[Hit]:
    for login in _IN_URL.finditer(text):
        if not is_placeholder(login[1]):
            yield Hit(*login.span(1), "secret")


def is_placeholder(value: str) -> bool:
    return value[0] in "<{[" or _PLACEHOLDER.search(value) is not None


def find_loose_passwords(text: str) -> Iterator[Hit]:
    """A sentence goes on after 密码 too, so the value must have digits and be no term such as SHA-256."""
    for label in _LOOSELY_LABELLED.finditer(text):
        if match := _LOOSE_VALUE.match(text, label.end()):
            value = match[1].rstrip(".*?")
            is_mixed = not _ONLY_WORDS.fullmatch(value) and _DIGIT.search(value)
            if is_mixed and not is_placeholder(value) and not TECHNICAL_TERM.search(value):
                yield Hit(match.start(1), match.start(1) + len(value), "secret")


def find_labelled_secrets(text: str) -> Iterator[Hit]:
    for match in _LABELLED.finditer(text):
        value = _NEXT_PARAMETER.sub("", match["value"])
        if len(value) < 4 or _PLACEHOLDER.search(value):
            continue
        if match["password"] or match[0].lower().startswith("identified"):
            is_quoted = match["quote"] and text.startswith(("'", '"', "”"), match.end())
            is_secret = bool(is_quoted or (len(value) >= 6 and not _ONLY_WORDS.fullmatch(value)))
        else:
            is_secret = len(value) >= 12 and _RANDOM_STRETCH.search(value) is not None
        if is_secret:
            yield Hit(match.start("value"), match.start("value") + len(value), "secret")
