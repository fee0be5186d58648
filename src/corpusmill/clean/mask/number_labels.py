"""What the words beside a number say that it is."""

import re
from functools import lru_cache

from corpusmill.core.text import HAN

NOT_PERSONAL = "not_personal"

_LABELS = {
    "id_card": r"身[份分][证證](?:件|字)?|[证證]件|公民身份|社会保障|社保卡?|驾驶证|驾照"
    r"|id.?card|identity(?:.?card)?|national.?id|id.?(?:no|number)|(?<![a-z])ssn|social.?security|sfzh?",
    "passport": r"[护護]照|通行[证證]|台胞证|passport",
    "bank_card": r"(?:银行|銀行|信用|借记|储蓄|工资|收款|付款|银联)卡|卡[号號]"
    r"|(?:银行|銀行|收款|付款|对公|开户|汇款|转账)[账帐帳賬][号户號戶]"
    r"|(?<![a-z])card|(?:bank|credit|debit).?(?:card|account)|iban",
    "phone": r"[电電][话話]|手[机機]|座机|固话|[传傳]真|[热熱][线線]|总机"
    r"|[联聯][系繫絡络]方式|[拨撥]打|致[电電]|来电|回电|☎|📞"
    r"|phone|mobile|whatsapp|hotline|(?<![a-z])(?:tel|fax|cell|mob|call(?: (?:me|us))?)",
    "account": r"(?<![a-z])(?:qq|wx|vx)|微信|wechat",
    NOT_PERSONAL: r"[单單][号號]|[订訂运快递工][单單]|快递|流水|[编編][号號码碼]|序列|序号|批次|批号"
    r"|货号|型号|票号|发票|合同号|条形?码|交易号|税号|代码|错误码|工号"
    r"|金[额額]|[总余差限]额|[总单售]价|价格|合计|总计|共计|收入|营收|利润|资产|资本|市值|预算|人民币|数量|总数|[¥￥$€£]"
    r"|[时時][间間]戳|版本|哈希|偏移量?|字节数?|大小|行数|种子"
    r"|timestamp|version|serial|invoice|tracking|amount|balance|checksum|offset|bytes|(?:trace|request|txn|transaction).?id"
    r"|(?<![a-z])(?:order|total|price|size|count|rows|seed|hash|ts|tso|sn|s/n|sku|isbn|imei|iccid|rmb|cny|usd)|error.?code",
}
_FILLER = (
    r"[号號][码碼]?|[编編][号號]|信息|是|[为為]|[改换][成为]|变更为|就是|如下|[请請]|或|备用|numbers?|num|no|id|is|at|on"
    r"|[ \t:：=\"'“*`#_.()（）\[【>-]"
)
_OPENER = r"[a-z$]|[^\0-\x7f]"  # of every label, which spares digits, spaces and signs the alternatives
_LABEL = re.compile(
    f"(?={_OPENER})(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _LABELS.items())})"
    rf"(?:[(（][^()（）\n]{{1,8}}[)）]|\d(?=[:：]))?(?:{_FILLER}){{0,10}}\Z"
)
_UNIT = re.compile(
    r" ?(?:[万亿]?(?:元|美元|欧元|港币|日元)(?!旦|宵)|字节|[毫微纳]?秒|(?:bytes?|[KMG]i?B|[mnu]s|rows|USD|RMB|CNY)\b)"
)
_PADDING = re.compile(f" (?<=[{HAN}] ) *+(?=[{HAN}])")  # forms line their labels up: 电  话
_REACH = 40


def label_of(text: str, start: int, end: int) -> str:
    """A mask type, `NOT_PERSONAL` or nothing. Only words on the number's own line count."""
    if label := _label_ending(text[max(0, start - _REACH) : start]):
        return label
    return NOT_PERSONAL if _UNIT.match(text, end) else ""


@lru_cache(1024)  # the rows of a listing open alike, and a line is searched again once it has been masked
def _label_ending(words: str) -> str:
    label = _LABEL.search(_PADDING.sub("", words.lower()))
    return (label and label.lastgroup) or ""
