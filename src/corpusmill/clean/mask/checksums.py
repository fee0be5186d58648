"""Whether a number could have been issued."""

import re

_BIRTH_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_ID_CARD = re.compile(
    rf"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{{4}}((?:19|20)\d\d){_BIRTH_DAY}\d{{3}}[\dX]"
)
_CARD = re.compile(
    r"(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12}"
    r"|62\d{15,17}|(?:9558|9559|4367|4563|6013)\d{15}"  # China's debit cards are longer
)
_LAST_SURE_BIRTH_YEAR = 2009  # a later date in that place may as well be the day of an order


def is_id_card(number: str) -> bool:
    """A Chinese resident's number: a province and a birth date, and for recent dates the right check digit."""
    parts = _ID_CARD.fullmatch(number.upper())
    if parts is None:
        return False
    total = sum(int(digit, 11) << (17 - place) for place, digit in enumerate(parts[0].replace("X", "A")))
    return total % 11 == 1 or int(parts[1]) <= _LAST_SURE_BIRTH_YEAR


def is_bank_card(digits: str) -> bool:
    """A known issuer's prefix and length, and Luhn's check."""
    if not _CARD.fullmatch(digits):
        return False
    values = [int(digit) for digit in reversed(digits)]
    return (sum(values[::2]) + sum(sum(divmod(2 * value, 10)) for value in values[1::2])) % 10 == 0


def is_iban(account: str) -> bool:
    return int("".join(str(int(char, 36)) for char in account[4:] + account[:4])) % 97 == 1
