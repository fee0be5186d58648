"""A request for several particulars, such as 请提供卡号和开户人, labels each part of its answer."""

import re

from corpusmill.clean.mask.hits import MASK
from corpusmill.clean.mask.masking import Masker

_NUMBERS = {
    "卡号": r"卡号|银行卡|(?:收款|银行)账[号户]|card number|bank account",
    "身份证": r"身份证|证件号|ID number",
    "护照": r"护照|passport",
    "电话": r"电话|手机号|联系方式|phone",
}
_OTHERS = {
    "联系人": r"姓名|名字|称呼|户名|(?:开户|持卡|收款|收件|收货|联系)人|(?:your|full|holder'?s?) name|and name",
    "地址": r"[地住]址|address",
    "vx": r"微信|WeChat",
}
_PARTICULARS = {label: re.compile(words) for label, words in (_NUMBERS | _OTHERS).items()}
_REQUEST = re.compile(
    r"(?:提供|留[个下一]|告[诉知]|[发给]我|[发报说填]一?下|填写|请问"
    r"|provide|send|give|tell|share|I have)[^。！？.!?]{2,60}+"
)
_OTHER_NUMBER = re.compile("单号|订单|编号|序列号|流水号|金额|order|invoice|serial|tracking|amount")
_BORDER = re.compile(rf"({MASK.pattern} *|[，,；;、。\n] *)")
_WHOLE_VALUE = re.compile(rf"{MASK.pattern}(?!\w)")
_REACH = 80
_MAX_ANSWER_CHARS = 200


def asked_for(text: str) -> list[str]:
    """The labels that a turn asks for. Where it asks for an order's number too, a bare number could be either."""
    request = "".join(_REQUEST.findall(text[-_REACH:]))
    if not request:
        return []
    labels = [label for label, words in _PARTICULARS.items() if words.search(request)]
    return [label for label in labels if label in _OTHERS] if labels and _OTHER_NUMBER.search(request) else labels


def mask_answer(answer: str, labels: list[str], masker: Masker) -> str:
    """Mask the values that stand on their own: at the start, after a comma, or after another value."""
    if len(answer) > _MAX_ANSWER_CHARS:
        return answer
    before = ""
    while answer != before:
        before, parts = answer, _BORDER.split(answer)
        parts[::2] = (part and _masked_part(part, labels, masker) for part in parts[::2])
        answer = "".join(parts)
        if answer != before:
            answer = masker.text(answer)
    return answer


def _masked_part(part: str, labels: list[str], masker: Masker) -> str:
    trial = Masker(masker.params)
    fitting = (label for label in labels if _WHOLE_VALUE.match(trial.text(part, label)))
    return masker.text(part, label) if (label := next(fitting, "")) else part
