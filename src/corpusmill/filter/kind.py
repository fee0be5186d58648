"""What kind of document a record is, by its structure and by the words that name it."""

import re

from corpusmill.core import Record
from corpusmill.core.records import DocumentKind
from corpusmill.filter.meetings import has_minutes_form

_HEAD_CHARS = 3000  # a document shows its kind early
_MIN_ENTRIES = 3
_NUMBER = "[0-9零〇一二两三四五六七八九十百千]{1,12}"
_CLAUSE = re.compile(rf"\n[#\- ]{{0,8}}+(?:第{_NUMBER}条|(?:Article|Clause|§) ?\d+)")
_STEP = re.compile(rf"\n[#\- ]{{0,8}}+(?:第{_NUMBER}步|步骤 ?{_NUMBER}|Step \d)")
_DAY = r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?月\d\d?日|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d[-/]\d\d|[IWEF]\d{4})"
_ENTRY = re.compile(
    rf"\n[\-|\[【 ]{{0,4}}+(?:\d{{1,6}}(?:\.| \|) )?(?:(?:{_DAY}[ T]{{0,2}})?\d\d?:\d\d(?!\d)"
    r"|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b"
    r"|(?:[A-Z][a-z]{2} {1,2}){1,2}\d\d? \d\d:\d\d|\S{1,40} \S+ \S+ \[\d\d/\w{3}/\d{4}:|\d+\.\d{6}\])"
)
# For a name in lower case. A search is quick if each choice opens with a literal, so a `_WORD` guards the others.
_MINUTES_NAME = re.compile(r"纪要|会议记录|meeting[ _-](?:minutes|notes)|minutes of|minutes\b(?<![\w -]minutes)")
_LOG_WORD = re.compile("日志|记录|log")
_LOG_NAME = re.compile(
    r"(?:(?:操作|运行|运维|值班|工作|施工|巡检|维护|维修|保养|调试|交接班?|变更)(?:日志|记录)|(?:系统|错误|故障|访问|审计)日志)"
    r"(?![\u4e00-\u9fff])|\.log\b|(?:shift|work|maintenance|operations?)[ _-]log\b"
)
_REGULATION_WORD = re.compile(
    "条例|办法|规定|制度|章程|细则|准则|守则|政策|条款|合同|批复|协议|共和国|法院|policy|terms|regulations|bylaws|agreement"
)
_REGULATION_NAME = re.compile(
    r"(?:条例|(?<!处理|解决)办法|规定|制度|章程|细则|准则|守则|政策|条款|合同|批复|(?:服务|用户|许可|保密|等级)协议)(?![\u4e00-\u9fff])"
    r"|中华人民共和国.{1,30}法|法院.{1,80}(?:解释|意见|答复)"
    r"|(?:privacy|refund|security|leave|travel)[ _-]policy|terms[ _-]of[ _-]|\b(?:regulations|bylaws|agreement)\b"
)
_MANUAL_NAME = re.compile(
    r"手册|指南|教程|说明|指引|规程|入门|常见问题|manual|guide|tutorial|handbook|how[ _-]to|faq|quick[ _-]?start"
)


def document_kind(record: Record) -> DocumentKind:
    """The first kind that fits."""
    blocks = [span.kind for span in record.spans]
    turns, listings = blocks.count("turn"), blocks.count("code")
    if turns >= 2 and turns * 2 >= len(blocks) - listings:
        return "dialogue"
    head = "\n" + record.text[:_HEAD_CHARS]
    is_technical = listings >= 2
    if not is_technical and len(_CLAUSE.findall(head)) >= 3:
        return "regulation"
    name = _name(record)
    named_regulation = _REGULATION_WORD.search(name) and _REGULATION_NAME.search(name)
    named_manual = _MANUAL_NAME.search(name)
    if _is_minutes(head, name, is_guide=bool(named_regulation or named_manual)):
        return "minutes"
    has_examples = listings and blocks.count("heading") > 1
    if _was_stamped(record) or (not has_examples and _is_log(head, name)):
        return "log"
    if not is_technical and named_regulation:
        return "regulation"
    if named_manual or listings or len(_STEP.findall(head)) >= 2:
        return "manual"
    return "article"


def _name(record: Record) -> str:
    """The title and the file's name, in lower case. A file of many records does not name any one of them."""
    path = "" if "key" in record.metadata else record.metadata.get("member", record.source)
    opening = record.text[: record.spans[0].end] if record.spans else ""
    name = "\n".join((record.metadata.get("title", ""), path.rpartition("/")[2], opening if len(opening) < 40 else ""))
    return name.replace("İ", "i").replace("ı", "i").replace("ſ", "s").lower()  # as `re.IGNORECASE` takes them


def _is_minutes(head: str, name: str, is_guide: bool) -> bool:
    """A guide to writing minutes is not minutes."""
    if _MINUTES_NAME.search(name):
        return not is_guide
    return has_minutes_form(head, name, is_guide)


def _was_stamped(record: Record) -> bool:
    """Whether most of its blocks were log entries, whose times the reader has taken off."""
    entries = record.metadata.get("fields", {}).get("log_entries")
    return isinstance(entries, int) and entries >= max(_MIN_ENTRIES, len(record.spans) / 2)


def _is_log(head: str, name: str) -> bool:
    """Whether most lines open with a time or a level, or the name says that it is a record of work."""
    if _LOG_WORD.search(name) and _LOG_NAME.search(name) and not _MANUAL_NAME.search(name):
        return True
    entries = len(_ENTRY.findall(head))
    return entries >= _MIN_ENTRIES and entries * 2 >= len(head.replace("\n\n", "\n").split("\n")) - 1
