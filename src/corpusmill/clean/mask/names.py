"""People's names, where a label announces them or their particulars stand beside them."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.folding import spaced
from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.person import Evidence, is_full_name, is_name, is_place_or_brand, is_telling_latin_name
from corpusmill.core.text import HAN

_ROLES = (
    "联系|联络|收件|收货|寄件|发件|发货|抄送|负责|责任|经办|经手|申请|代表|代理|委托|主持|记录|参会|与会|出席|列席"
    "|缺席|参加|审核|审批|批准|复核|编制|起草|拟稿|签发|签收|报修|报销|报告|提交|处理|对接|值班|持卡|收款|付款|借款"
    "|担保|投保|保险|受益|承租|出租|当事|监护|投诉|乘车|入住|预订|填表|制表|聯絡|聯繫|收貨|負責|申請"
    "|操作|开户|执行|创建|修改|更新|发起|发布|维护|跟进|受理|验收|检查|盘点|录入|登记|发言|主讲|汇报|见证|签约|签署"
    "|采购|送货|取件|领用|接收|发送|报名|面试|推荐|介绍|撰写|编写|整理|确认|交接|接待|授权|校对"
)
# These head a name in minutes and contracts, and much else in other places.
_DUTIES = (
    "主持", "记录", "参会", "与会", "缺席", "请假", "主讲", "审核", "审批", "批准", "复核", "校对", "编制", "编写",
    "起草", "拟稿", "签发", "经办", "制表", "整理", "甲方", "乙方", "丙方", "买方", "卖方", "租方",
)  # fmt: skip
_LABELS = {
    Evidence.CERTAIN: r"姓名|(?i:(?:full|real|first|last|given|family|sur)[ _-]?name)",
    Evidence.ROLE: rf"(?:{_ROLES}) ?人员?|法人(?:代表)?|户名|收件信息|收货信息|签名|签字|患者|出席|列席"
    r"|(?i:(?:customer|contact|patient|employee|recipient)[ _-]?name|contact(?:[ _-]?person)?|recipient|attn"
    r"|attendees)",
    Evidence.WEAK: rf"名字|作者|客户(?:名称?)?|员工|学生|原告|被告|经理|工程师|操作员|操作者|{'|'.join(_DUTIES)}"
    r"|(?<![A-Za-z])(?:[Nn]ame|[Aa]uthor|[Cc]ustomer)",
}
_ANY_LABEL = "|".join(f"(?P<{evidence.name}>{spaced(words)})" for evidence, words in _LABELS.items())
_OPENERS = "".join(re.findall(f"(?<![{HAN}])[{HAN}]", "|".join(_LABELS.values())))  # spares most places the labels
_ANNOUNCEMENT = re.compile(
    rf"(?=[{_OPENERS}我兹]|(?i:[a-z]))(?:(?:{_ANY_LABEL})(?:\([^()\n]{{1,6}}\)|\d)?[\"'*`】 ]{{0,4}}"
    r"(?P<joint>[:：=]|[是为叫][:：]?|)[\"'“*` \t]{0,40}|我叫|兹证明 ?)"
)
_LATIN_WORD = r"[A-ZÀ-Þ](?:['’][A-Z])?[a-zß-ɏ]{1,20}(?:-?[A-Z][a-z]{1,20})?"
_NAME = re.compile(
    rf"[{HAN}]{{1,8}}(?:·[{HAN}]{{1,8}}){{1,3}}"
    rf"|(?:[{HAN}]{{2,4}}?|[{HAN}] {{1,2}}[{HAN}])"
    rf"(?=[^{HAN}]|$|先生|女士|小姐|老师|同志|联系|电话|手机|邮箱|身份证|住址|地址|性别|等|和[{HAN}]{{2}}"
    rf"|(?:(?:{_ROLES})人员?|{'|'.join(_DUTIES)})[:：])"
    rf"|{_LATIN_WORD}(?: (?:[A-Z]\. |van |von |de )?{_LATIN_WORD}){{0,2}}(?![\w:(-]|\.\w| [a-z])"
)
_POSSIBLE_NAME = re.compile(rf"[{HAN}]|[:：=][\"'“*` \t]{{0,40}}+[A-ZÀ-Þ][a-zß-ɏ'’]")
_HAN_START = re.compile(f"[{HAN}]{{4}}")
_IS_NEXT_LABEL = re.compile(" ?[:：]")
_LIST_GAP = re.compile(r"(?:先生|女士)?(?: ?\([^()\n]{1,30}\))?(?:(?P<sure> ?、 ?|和)|[，,；;/ ] ?)")

_PARTICULAR = r"\[(?:PHONE|ADDRESS|ID_CARD|BANK_CARD)_MASKED\]"
_BESIDE = re.compile(
    rf"(?<![{HAN}])(?:我是)?+([{HAN}]{{2,4}}?)(?:先生|女士)?[ ，,、/_(:：-]{{0,3}}"
    rf"(?:的?(?:电话|手机)号?码?[是为]?)?[:： ]?(?={_PARTICULAR})"
    rf"|{_PARTICULAR}[ ，,、/_(-]{{0,3}}([{HAN}]{{2,4}}?)(?:先生|女士|收)?(?![{HAN}:：])"
)
_LATIN_BESIDE = re.compile(rf"({_LATIN_WORD} {_LATIN_WORD})[ ,(<:-]{{1,3}}{_PARTICULAR}")

_WITHOUT_COLON = (
    "姓名", "联系人", "收件人", "收货人", "开户人", "持卡人", "户名是",
    "负责人是", "负责人为", "名字是", "名字叫", "我叫", "兹证明",
)  # fmt: skip
_LAST_CHARACTERS = (
    "名", "人", "员", "代表", "名字", "签字", "患者", "作者", "出席", "列席", "客户", "名称", "员工", "学生", "原告",
    "被告", "经理", "程师", "信息", "人0", "名】", "人】", "）", *_DUTIES,
)  # fmt: skip
_LAST_WORDS = ("name", "contact", "person", "recipient", "attn", "attendees", "author", "customer")
CUES = (
    *(f"{last}{joint}" for last in _LAST_CHARACTERS for joint in ":："),
    *_WITHOUT_COLON,
    *(f"{word}{joint}" for word in _LAST_WORDS for joint in ":："),
)
BESIDE_CUES = ("phone_masked]", "address_masked]", "card_masked]")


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


def find_names_beside(text: str) -> Iterator[Hit]:
    """A name that stands on its own next to a masked phone, address or card, as on a parcel."""
    for match in _BESIDE.finditer(text):
        group = 1 if match[1] else 2
        if (is_name(match[group], Evidence.WEAK) or is_full_name(match[group])) and not is_place_or_brand(match[group]):
            yield Hit(*match.span(group), "name")
    if text.isascii():
        for match in _LATIN_BESIDE.finditer(text):
            if is_telling_latin_name(match[1]) and is_name(match[1], Evidence.WEAK):
                yield Hit(*match.span(1), "name")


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
        if may_be_person and (is_name(name[0], evidence) or is_full_name(name[0])):
            return name.end()
    if evidence > Evidence.WEAK and _HAN_START.match(text, start):
        return _end_in_running_text(text, start)
    return 0


def _end_in_running_text(text: str, start: int) -> int:
    """Where the name ends in 联系人：王小明负责对接."""
    import rjieba

    word, tag = rjieba.tag(text[start : start + 8])[0]
    return start + len(word) if tag.startswith("nr") and len(word) > 1 and is_name(word, Evidence.WEAK) else 0
