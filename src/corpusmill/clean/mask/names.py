"""People's names, where a label announces them."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.person import Evidence, is_name, is_telling_latin_name
from corpusmill.core.text import HAN

_ROLES = (
    "联系|联络|收件|收货|寄件|发件|发货|抄送|负责|责任|经办|经手|申请|代表|代理|委托|主持|记录|参会|与会|出席|列席"
    "|缺席|参加|审核|审批|批准|复核|编制|起草|拟稿|签发|签收|报修|报销|报告|提交|处理|对接|值班|持卡|收款|付款|借款"
    "|担保|投保|保险|受益|承租|出租|当事|监护|投诉|乘车|入住|预订|填表|制表|聯絡|聯繫|收貨|負責|申請|联 系|负 责"
)
_LABELS = {
    Evidence.CERTAIN: r"姓 {0,8}名|(?i:(?:full|real|first|last|given|family|sur)[ _-]?name)",
    Evidence.ROLE: rf"(?:{_ROLES}) ?人员?|法人(?:代表)?|户名|收[件货]信息|签[名字]|患者|出席|列席"
    r"|(?i:(?:customer|contact|patient|employee|recipient)[ _-]?name|contact(?:[ _-]?person)?|recipient|attn"
    r"|attendees)",
    Evidence.WEAK: r"名字|作者|客户(?:名称?)?|员工|学生|原告|被告|[甲乙]方|经理|工程师"
    r"|(?<![A-Za-z])(?:[Nn]ame|[Aa]uthor|[Cc]ustomer)",
}
_ANY_LABEL = "|".join(f"(?P<{evidence.name}>{words})" for evidence, words in _LABELS.items())
_ANNOUNCEMENT = re.compile(
    rf"(?:{_ANY_LABEL})(?:\([^()\n]{{1,6}}\)|\d)?[\"'*`】 ]{{0,4}}"
    r"(?P<joint>[:：=]|[是为叫][:：]?|)[\"'“*` \t]{0,40}|我叫"
)
_LATIN_WORD = r"[A-ZÀ-Þ](?:['’][A-Z])?[a-zß-ɏ]{1,20}(?:-?[A-Z][a-z]{1,20})?"
_NAME = re.compile(
    rf"[{HAN}]{{1,8}}(?:·[{HAN}]{{1,8}}){{1,3}}"
    rf"|(?:[{HAN}]{{2,4}}?|[{HAN}] {{1,2}}[{HAN}])"
    rf"(?=[^{HAN}]|$|先生|女士|小姐|老师|同志|联系|电话|手机|邮箱|身份证|住址|地址|性别|等|和[{HAN}]{{2}})"
    rf"|{_LATIN_WORD}(?: (?:[A-Z]\. |van |von |de )?{_LATIN_WORD}){{0,2}}(?![\w:(-]|\.\w| [a-z])"
)
_POSSIBLE_NAME = re.compile(rf"[{HAN}]|[:：=][\"'“*` \t]{{0,40}}+[A-ZÀ-Þ][a-zß-ɏ'’]")
_HAN_START = re.compile(f"[{HAN}]{{4}}")
_IS_NEXT_LABEL = re.compile(" ?[:：]")
_LIST_GAP = re.compile(r"(?:先生|女士)?(?: ?\([^()\n]{1,30}\))?(?:(?P<sure> ?、 ?|和)|[，,；;/ ] ?)")

_WITHOUT_COLON = ("姓名", "联系人", "收件人", "收货人", "负责人是", "负责人为", "名字是", "名字叫", "我叫")
_LAST_CHARACTERS = (
    "名", "人", "员", "代表", "名字", "签字", "患者", "作者", "出席", "列席", "客户", "名称", "员工", "学生", "原告",
    "被告", "甲方", "乙方", "经理", "程师", "信息", "人0", "名】", "人】", "）",
)  # fmt: skip
_LAST_WORDS = ("name", "contact", "person", "recipient", "attn", "attendees", "author", "customer")
CUES = (
    *(f"{last}{joint}" for last in _LAST_CHARACTERS for joint in ":："),
    *_WITHOUT_COLON,
    *(f"{word}{joint}" for word in _LAST_WORDS for joint in ":："),
)


def find_names(text: str) -> Iterator[Hit]:
    if not _POSSIBLE_NAME.search(text):  # most lines of YAML
        return
    for label in _ANNOUNCEMENT.finditer(text):
        evidence = next((evidence for evidence in _LABELS if label[evidence.name]), Evidence.WEAK)
        is_english = label[0][0].isascii()
        if label["joint"] not in (":", "：", "="):
            if is_english or not label[0].startswith(_WITHOUT_COLON):
                continue
            evidence = Evidence.WEAK
        # In code, `name:` and its like name things far more often than people.
        latin = evidence > Evidence.WEAK or label[0].startswith(("Name", "Author", "Customer", "作者", "姓名"))
        yield from _names_from(text, label.end(), evidence, latin)


def _names_from(text: str, position: int, evidence: Evidence, latin: bool) -> Iterator[Hit]:
    """One name, or a list of them."""
    while end := _name_end(text, position, evidence, latin):
        yield Hit(position, end, "name")
        gap = _LIST_GAP.match(text, end)
        if gap is None:
            return
        position, latin = gap.end(), text[position].isascii()
        evidence = min(evidence, Evidence.ROLE) if gap["sure"] else Evidence.WEAK


def _name_end(text: str, start: int, evidence: Evidence, latin: bool) -> int:
    name = _NAME.match(text, start)
    if name and not _IS_NEXT_LABEL.match(text, name.end()):
        may_be_person = latin or not name[0].isascii() or is_telling_latin_name(name[0])
        if may_be_person and is_name(name[0], evidence):
            return name.end()
    if evidence > Evidence.WEAK and _HAN_START.match(text, start):
        return _end_in_running_text(text, start)
    return 0


def _end_in_running_text(text: str, start: int) -> int:
    """Where the name ends in 联系人：王小明负责对接."""
    import rjieba

    word, tag = rjieba.tag(text[start : start + 8])[0]
    return start + len(word) if tag.startswith("nr") and len(word) > 1 and is_name(word, Evidence.WEAK) else 0
