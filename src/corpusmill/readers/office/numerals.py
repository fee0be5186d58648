"""A list's counter, as Office displays it."""

from string import ascii_lowercase

_PLAIN = "零一二三四五六七八九", "十百千"
_LEGAL = "零壹贰叁肆伍陆柒捌玖", "拾佰仟"
_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4,
    "i": 1,
}  # fmt: skip
_SERIES = {  # past its end, each goes on in digits
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
}
_MAX_SPELLED = 9999


def numeral(number: int, style: str) -> str:
    """`style` is one of Word's number formats."""
    if style in ("none", "bullet"):
        return ""
    return (_spelled(number, style) if 0 < number <= _MAX_SPELLED else "") or str(number)


def _spelled(number: int, style: str) -> str:
    if style in _SERIES:
        return _SERIES[style][number - 1 : number]
    if style.endswith(("Letter", "Roman")):
        laps, letter = divmod(number - 1, 26)
        text = _roman(number) if style.endswith("Roman") else ascii_lowercase[letter] * (laps + 1)
        return text.upper() if style.startswith("upper") else text
    if "Counting" in style:
        return _chinese(number, *_PLAIN).removeprefix("一" if 10 <= number < 20 else "")
    if "Legal" in style:
        return _chinese(number, *_LEGAL)
    if style.endswith("Digital"):
        return "".join("〇一二三四五六七八九"[int(digit)] for digit in str(number))
    if style == "ordinal":
        return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    return f"{number:02}" if style == "decimalZero" else ""


def _roman(number: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        count, number = divmod(number, worth)
        text += letters * count
    return text


def _chinese(number: int, digits: str, units: str) -> str:
    text = ""
    for place, digit in reversed(list(enumerate(map(int, reversed(str(number)))))):
        if digit:
            text += digits[digit] + (units[place - 1] if place else "")
        elif not text.endswith(digits[0]):
            text += digits[0]
    return text.rstrip(digits[0])
