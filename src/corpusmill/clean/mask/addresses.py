"""Postal addresses, where a label announces them. 地址 alone proves nothing: what follows must read as a place."""

import re
from collections.abc import Iterator

from corpusmill.clean.mask.hits import Hit
from corpusmill.core.text import HAN

_HOME_LABELS = (
    "住址",
    "住所",
    "居住地",
    "家住",
    "现住",
    "户籍地",
    "户籍所在地",
    "寄到",
    "寄往",
    "寄至",
    "送到",
    "送至",
)
CUES = (*_HOME_LABELS, "地址", "地\u3000址", "地\u3000\u3000址", "address:", "address：", "addr:", "addr：", "masked]")

_LABEL = re.compile(
    rf"(?:(?P<home>{'|'.join(_HOME_LABELS)})地?|地 {{0,8}}址|[Aa]ddr(?:ess)?|ADDRESS"
    r"|(?P<beside>(?:PHONE|NAME)_MASKED\][，,、]?))"
    r"(?:\([^()\n]{1,6}\))?[\"'*`】 ]{0,4}"
    r"(?P<joint>[:：=]|(?:就?是在|就?[是为在]|位于|[改换][成为到]|变更为)[:：]?|)[\"'“*` \t]{0,40}"
)
_RUN = re.compile(rf"[{HAN}](?:[{HAN}0-9A-Za-z#·-]|\([^()\n]{{1,20}}\)| (?=[{HAN}0-9A-Z])){{3,100}}")
_NEXT_TOPIC = re.compile(
    "电话|手机|邮编|邮政编码|传真|邮箱|联系|收[件货]人|姓名|[请您你他她的了是]|我(?!家)|谢谢|以及|即可|营业|附近"
)
_NUMBER = "(?:[0-9A-Z]{1,6}|[一二三四五六七八九十甲乙丙丁]{1,4})"
_PART = re.compile(
    rf"(?P<region>省|自治[区州]|(?<![城上超股])市(?!场)|(?<![地分时用冲存片])[区區](?![域间块别分])|[县縣旗镇鎮乡鄉])"
    r"|(?P<street>(?<![链网线电思回])路(?![由径])|街道?|大道|胡同|[一二三四五六七八九十头]条|[巷弄村]"
    r"|大[厦廈楼]|广场|[花家公业技件]园|[苑庄]|公寓|中心)"
    rf"|(?P<door>{_NUMBER} ?(?:[号號][楼樓院]?|[栋棟幢座楼樓层室房组期F]|单元))"
)
_SHIPPING = re.compile(".{2,6}[省市区县].*[0-9]")  # on a parcel, the address follows the name and phone unlabelled
_MAX_FIRST_PART_CHARS = 12
_ROOM = re.compile(r"间| ?[A-Z]?[0-9][0-9A-Z]{0,5}(?:[-#][0-9A-Z]{1,6}){0,3}(?![0-9A-Za-z])")
_STREET_KINDS = (
    "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Way|Court|Ct|Place|Pl|Square|Parkway|Terrace|Loop"
)
_WESTERN = re.compile(
    r"(?:(?:Room|Flat|Apt|Suite|Unit|Floor|Building)\.? ?\w{1,6},? ){0,3}(?:No\. ?)?\d{1,6}[A-Za-z]?,? "
    rf"(?:[A-Z0-9][\w'.]{{0,20}} ){{1,4}}(?:{_STREET_KINDS})\b"
    r"(?:(?:\.?,)? (?!Tel|Phone|Fax|E-?mail)[A-Z0-9#][\w#-]{0,20}(?![\w:@])){0,10}",
    re.ASCII,
)


def find_addresses(text: str) -> Iterator[Hit]:
    for label in _LABEL.finditer(text):
        if western := _WESTERN.match(text, label.end()):
            yield Hit(*western.span(), "address")
        elif run := _RUN.match(text, label.end()):
            place = _NEXT_TOPIC.split(run[0], maxsplit=1)[0]
            if label["beside"] and not _SHIPPING.match(place):
                continue
            if length := _address_length(place, announced=label["joint"].endswith((":", "：", "="))):
                yield Hit(run.start(), run.start() + length, "address")


def _address_length(place: str, announced: bool) -> int:
    """How much of `place` is an address: up to its last region, street or door."""
    parts = list(_PART.finditer(place, 1))
    kinds = {part.lastgroup for part in parts}
    is_too_vague = kinds == {"door"} or (kinds == {"region"} and not announced)
    if len(parts) < 2 or parts[0].start() > _MAX_FIRST_PART_CHARS or is_too_vague:
        return 0
    room = _ROOM.match(place, parts[-1].end())
    return (room or parts[-1]).end()
