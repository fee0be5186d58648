"""Passwords on command lines. A flag proves nothing without its program: `-p` is a port to ssh."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.secrets import is_placeholder

CUES = (" -p", " -P", " -a", " -w", "-u ", " -u", " -U", "--user", "--proxy-user", "--pass ")

_FLAGS = {
    r"mysql[a-z]{0,8}|mariadb(?:-[a-z]+)?|obclient|7za?|(?:un)?rar": "-p",  # after a space comes a database
    r"sshpass|(?:docker|podman|helm registry|oc|az) login|mongo[a-z]{0,8}|mydumper|myloader|dumpling|cqlsh": "-p ?",
    r"(?:redis|valkey)-(?:cli|benchmark)": "(?:-a|--pass) ",
    r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip": "-P ?",
    r"ldap[a-z]{3,6}": "-w ?",
}
_ARGUMENTS = r"(?: ++(?![|;&])[!-~]++(?<!;)){0,24}?"
_LOGIN = r"(?:-[uU] ?|--(?:proxy-)?user[ =])[\"']?[A-Za-z][\w.@-]{0,63}+:"
_VALUE = r"(?:(?P<quote>[\"'])(?P<quoted>[^\"'\s]{4,128})(?P=quote)|(?P<bare>[\w+/=.~!@#$%^&*?-]{4,128}+)(?![:(\[{<]))"
_OPTIONS = [
    *(rf"(?<![\w-])(?:{name})(?:\.exe)?{_ARGUMENTS} ++{flag}" for name, flag in _FLAGS.items()),
    rf"(?:(?<![\w-])curl(?:\.exe)? .{{0,300}}?(?<= )|^[ \t]*+){_LOGIN}",  # or on a line that continues the command
]
_PASSWORDS = [re.compile(option + _VALUE, re.ASCII) for option in _OPTIONS]
_FLAG = re.compile(r"(?<!\S)(?:-[pPawuU]|--(?:pass |proxy-user|user))")
_ONLY_WORDS = re.compile(r"[A-Za-z_.-]+(?:=.*)?|\d{1,5}")  # another option, as in `-perm`, or a port


def find_command_passwords(text: str) -> Iterator[Hit]:
    if not _FLAG.search(text):
        return
    for match in (match for pattern in _PASSWORDS for match in pattern.finditer(text)):
        group = "quoted" if match["quoted"] else "bare"
        value = match[group] if match["quoted"] else match[group].rstrip(".")
        if value and not is_placeholder(value) and (match["quoted"] or not _ONLY_WORDS.fullmatch(value)):
            yield Hit(match.start(group), match.start(group) + len(value), "secret")
