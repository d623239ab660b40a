"""Masking phone numbers, ID numbers and e-mail addresses, but not doses or variety names."""

import re
from collections.abc import Callable

from agritext.text.normalize import HAN

EMAIL, NUMBER = "[EMAIL]", "[NUMBER]"

_LOCAL_NUMBER, _FULL_NUMBER = 7, 10  # digits in a phone number

# The patterns see full-width characters as plain ones, and invisible ones as spaces.
_PLAIN = (
    {code + 0xFEE0: code for code in range(0x21, 0x7F)}
    | dict.fromkeys([0xA0, 0x3000, *range(0x2000, 0x2010), *range(0x202A, 0x2030), 0x2060], " ")
    | dict.fromkeys(range(0x2010, 0x2016), "-")
)
_SEEN = "\0"

_COULD_BE_PRIVATE = re.compile(r"[@＠]|\d(?:\W{0,3}\d){6}|[^\W\d]\d{4}[^\W\d]")
_MAILBOX = rf"(?:(?<![a-z0-9._%+-])[a-z0-9._%+-]{{1,64}}|{HAN.pattern}{{1,4}})"
_SUBDOMAINS = r"[a-z0-9-]{0,62}(?:\.[a-z0-9-]{1,63}){0,4}"
# "@" also gives a dose, as in "urea@2kg.in water", so a looser spelling needs a usual ending.
_ADDRESS = re.compile(
    rf"{_MAILBOX}(?:@[a-z]{_SUBDOMAINS}\.[a-z]{{2,12}}(?![a-z0-9])"
    rf"| ?@ ?(?![\d.]+(?:k?g|gm|ml|l|lit)\b)[a-z0-9]{_SUBDOMAINS}"
    r"\.(?:com|net|org|edu|gov|cn|in)(?![a-z0-9])"
    r"| ?@ ?(?:gmail|yahoo|hotmail|outlook|rediffmail))",
    re.IGNORECASE,
)
_ID = re.compile(
    r"(?<!\d)\d{6} ?\d{8} ?\d{3}[\dx](?!\d)"  # China's resident ID
    r"|(?<![a-z\d])[a-z]{5}\d{4}[a-z](?![a-z\d])"  # India's PAN
    r"|(?<![\d-])\d{3}-\d\d-\d{3}[1-9](?![\d-])",  # US social security number
    re.IGNORECASE,
)
_YEAR = r"(?:19|20)\d\d"
_HARMLESS = re.compile(
    r"(?<![\d-])(?:\d\d?-\d\d?-\d\d?"  # a fertiliser grade
    rf"|\d\d?-\d\d?-{_YEAR}|{_YEAR}-\d\d?(?:-\d\d?)?|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d"  # a date
    rf"|(?<!\d ){_YEAR}(?:[ -]{_YEAR})+)(?![\d-])"
)
_WHOLE_NUMBER = re.compile(rf"(?:\+(?:\d{{1,3}}[ -])?)?\d{{{_FULL_NUMBER},}}")
_DIGIT_GROUPS = re.compile(
    r"(?:\+(?:\d{1,3}[ -]?(?=\())?)?(?:\(\d{2,5}\)[ -]{0,3})?"
    r"\d+(?:(?: ?- ?|(?<=\d{3})[./](?=\d{3})|[ \t]{1,2})\d+)*"
)
_SHORT_NUMBER = re.compile(rf"\d{{{_LOCAL_NUMBER},}}")
_FURTHER_LINE = re.compile(r"(?:(?<=\0[,/])|(?<=\0[,/] ))\d{6}(?!\d)")  # with the same area code

_DIGITS = re.compile(r"\d+")
_ROUND = re.compile(r"\d{0,2}[05]|\d{1,3}0+")
_AFTER_PHONE_WORD = re.compile(
    r"(?:\b(?:phone|ph|tel|mobile|mob|whatsapp|contact)(?:\W{1,3}(?:no|number))?|电话|手机号?)\W{0,4}$",
    re.IGNORECASE,
)
_AFTER_VARIETY_NAME = re.compile(
    r"(?:\b(?:pusa|basmati|pioneer|hd|pbw|dbw|wh|mtu|bpt|js|co|pb)\W{0,2}|[优单])$", re.IGNORECASE
)
_BEFORE_UNIT = re.compile(
    r" ?(?:%|(?:ml|l|g|gm|grams?|kg|mg|ppm|lit(?:re|er)s?|cm|mm|days?)\b|倍|毫升|克|公斤|斤)",
    re.IGNORECASE,
)


def mask(text: str) -> str:
    """Put [EMAIL] and [NUMBER] in place of what could identify a caller."""
    if not _COULD_BE_PRIVATE.search(text):
        return text
    unread = text.translate(_PLAIN)
    spans: list[tuple[int, int, str]] = []
    for pattern, applies, placeholder in _STEPS:
        pieces, done = [], 0
        for match in filter(applies, pattern.finditer(unread)):
            pieces += [unread[done : match.start()], _SEEN * len(match[0])]
            done = match.end()
            spans.append((*match.span(), placeholder or text[match.start() : done]))
        unread = "".join(pieces) + unread[done:]

    pieces, done = [], 0
    for start, end, replacement in sorted(spans):
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]


def without_private(text: str) -> str:
    return mask(text).replace(EMAIL, " ").replace(NUMBER, " ")


def _figures(match: re.Match[str]) -> int:
    """Prices and spore counts are round; phone numbers are not."""
    return len(match[0].rstrip("0"))


def _is_grouped_number(match: re.Match[str]) -> bool:
    groups = _DIGITS.findall(match[0])
    digits, longest = sum(map(len, groups)), max(map(len, groups))
    if digits < _LOCAL_NUMBER:
        return False
    before = match.string[max(match.start() - 20, 0) : match.start()]
    if _AFTER_PHONE_WORD.search(before):
        return True
    if digits < _FULL_NUMBER:
        return False
    if len(groups[0]) <= 4 and len(groups) > 2 and _AFTER_VARIETY_NAME.search(before):
        return False  # Pusa 1121 1509 1718
    if longest <= 4 and _BEFORE_UNIT.match(match.string, match.end()):
        return False
    if match[0][0] in "+(0":  # a country or area code
        return True
    if longest <= 3 and len(set(_DIGITS.split(match[0])[1:-1])) > 1:
        return False  # ranges: 12-16 110-125
    telling = [group for group in groups if len(group) > 2] or groups
    return not all(map(_ROUND.fullmatch, telling))  # 250-500-1000


# Each step hides what it finds from the later ones. No placeholder means that the text stays.
_STEPS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], bool] | None, str | None]] = [
    (_ADDRESS, None, EMAIL),
    (_ID, None, NUMBER),
    (_WHOLE_NUMBER, lambda match: _figures(match) > 1, NUMBER),
    (_HARMLESS, None, None),
    (_DIGIT_GROUPS, _is_grouped_number, NUMBER),
    (_SHORT_NUMBER, lambda match: _figures(match) > 3, NUMBER),
    (_FURTHER_LINE, lambda match: _figures(match) > 3, NUMBER),
]
