"""Tells minutes by their fields, where no name says what they are."""

import re

from ahocorasick_rs import BytesAhoCorasick, MatchKind

_FIELDS = {
    "present": "参会|与会|出席|参加|参与|到会|attendees|attendance|participants|present",
    "absent": "列席|缺席|请假|absent|apologies",
    "chair": "主持|召集|chair|chaired by|facilitator",
    "scribe": "记录|纪要|整理|minutes by|notes by|note[ -]?taker|scribe",
    "agenda": "议题|议程|会议主题|agenda",
    "outcome": "决议|决定|结论|议定|待办|行动项|action items|actions|decisions|resolutions|next steps",
    "time": "时间|日期|date|time",
    "place": "地点|location|venue",
}
_COMMON = {"time", "place"}  # all sorts of documents have these
_LABEL = "|".join(f"(?P<{field}>{words})" for field, words in _FIELDS.items())
_LABEL_END = r"(?:人员?|者|名单|事项|领导)?[*】\]]{0,2} ?"
_FIELD = re.compile(rf"(?<![a-z])(?:会议)?(?:{_LABEL}){_LABEL_END}(?P<end>[:：|\n]|$)")
# The telling fields, with no groups and no optional opening, so that the engine can skip to a first character.
_ANY_FIELD = re.compile(
    f"(?:{'|'.join(words for field, words in _FIELDS.items() if field not in _COMMON)}){_LABEL_END}(?:[:：|\n]|$)"
)
_LINE_OPENING = re.compile(r"(?:\n|\| )[#\-*\d.、（）()【\[一二三四五六七八九十 ]{0,8}\Z")
_SPACED_OUT = re.compile("[ \u3000](?<=[\u4e00-\u9fff].)[ \u3000]*+(?=[\u4e00-\u9fff])")  # 主 持 人
_PEOPLE = "参会|参加|参与|与会|到会|出席|列席|缺席|主持|主 持|召集|attend|participants|present|chair|facilitator"
_ANY_PEOPLE = BytesAhoCorasick(_PEOPLE.encode().split(b"|"), matchkind=MatchKind.LeftmostFirst)
_MEETING_WORD = re.compile("会|meeting|stand|retro|sync|1[:-]1")  # a quick guard for the next
_MEETING_NAME = re.compile(
    r"(?:[周例晨早夕月]|(?:评审|复盘|办公|董事|监事|股东|协调|启动|总结|讨论|沟通|分析|专题)|站)会(?![员计])|会议(?!室)"
    r"|(?<![a-z])(?:meeting|stand-?up|retro(?:spective)?|sync|1[:-]1)(?![a-z])"
)
_ANNOUNCEMENT = re.compile("通知|邀请|预告|议程|invitation|notice|agenda")


def has_minutes_form(head: str, name: str, is_guide: bool) -> bool:
    """A notice has a time, a place and people too. Minutes also say who wrote them or what was settled.

    `name` is in lower case.
    """
    named = bool(_MEETING_WORD.search(name) and _MEETING_NAME.search(name))
    if not (named or _ANY_PEOPLE.find_matches_as_indexes(head.encode().lower())):  # far quicker as bytes
        return False
    head = _SPACED_OUT.sub("", head.lower())
    if not _ANY_FIELD.search(head):
        return False
    found = _fields(head)
    telling = found - _COMMON
    took_place = bool(found & {"scribe", "outcome", "absent"})
    if is_guide:  # or a meeting about a guide
        return took_place and len(telling) >= 3
    if not took_place and _ANNOUNCEMENT.search(name):
        return False
    if named and ("outcome" in found or (telling and len(found) >= 2)):
        return True
    return bool(found & {"present", "chair"}) and len(found if took_place else telling) >= 3


def _fields(head: str) -> set[str]:
    """A label with a colon counts anywhere, since lines may have been joined. Others must fill a line or a cell."""
    return {
        field
        for match in _FIELD.finditer(head)
        if match["end"] in (":", "：") or _LINE_OPENING.search(head, max(match.start() - 10, 0), match.start())
        for field in _FIELDS
        if match[field]
    }
