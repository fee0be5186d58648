"""E-mail addresses, as against logins, package versions and file names."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.hits import Hit

CUES = ("@", "%00", "[at]", "{at}")

_AT = re.compile(r"@|%40| ?\[(?:at|AT)\] ?| ?\{at\} ?")
_DOMAIN = re.compile(r"(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}+(?:\.| ?\[dot\] ?)){1,8}[A-Za-z]{2,24}+")
_LOCAL_BACKWARDS = re.compile(
    r"(?:(?:[A-Za-z0-9_+-]|\.(?!\.)|'(?=[OoDd]\b)){0,63}[A-Za-z0-9])"
    r"|[\u4e00-\u9fff]{2,4}(?!\w)"
)
_FILE_SUFFIXES = re.compile(
    r"(?:\.(?:png|jpe?g|gif|svg|webp|js|ts|css|json|jsonl|ya?ml|txt|md|html?|pdf|docx?|xlsx?|pptx?|csv|eml|zip|gz|log"
    r"|service|socket|timer|target|slice|conf|pem|crt|key|sql|py|go|rs|vue|prevent|stop|self|once|enter))+$",
    re.IGNORECASE,
)
_REMOTE_COMMAND = re.compile(
    r"(?<![A-Za-z])(?:ssh|scp|sftp|rsync|ssh-copy-id|mosh) +(?:(?:-\w+ +[\w=]+|(?=[!-~]*[-./])[!-~]++) +){0,8}+\Z"
    r"|://[^\s/@]*\Z(?<![?&=,])"
)
_REMOTE_PATH_OR_CALL = re.compile(r":[~/]|\(\)|_[a-z]+\(")
_REACH = 120


def find_emails(text: str) -> Iterator[Hit]:
    for at in _AT.finditer(text):
        if not (domain := _DOMAIN.match(text, at.end())):
            continue
        before = text[max(0, at.start() - _REACH) : at.start()]
        if not (local := _LOCAL_BACKWARDS.match(before[::-1])):
            continue
        host = _FILE_SUFFIXES.sub("", domain[0])
        start, end = at.start() - local.end(), at.end() + len(host)
        is_login = before[-local.end() :] == "git" or _REMOTE_COMMAND.search(before[: -local.end()])
        if ("." in host or "[" in host) and not is_login and not _REMOTE_PATH_OR_CALL.match(text, end):
            yield Hit(start, end, "email")
