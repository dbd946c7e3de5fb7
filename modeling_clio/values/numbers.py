"""The count or amount in an argument: "12 people", "a dozen", "$2.5 billion", "no one"."""

import re
from decimal import Decimal

from ..model.documents_clio import Argument

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mln": 10**6, "b": 10**9, "bn": 10**9, "bln": 10**9, "tn": 10**12}

_WORD, _SCALE = (rf"(?:{'|'.join(words)})\b" for words in (_WORDS, _SCALES))
_DIGITS = r"(?:\d{1,3}(?:(?:,| , |[ \u00a0\u202f])\d{3}){1,5}|\d{1,3}(?:,\d\d){1,3},\d{3}|\d{1,15})(?:\.\d{1,9})?(?!\d)"
CARDINAL = (
    rf"(?:{_DIGITS}(?:[ -]?{_SCALE}){{0,2}}"
    rf"|(?:{_WORD}(?: and a half)?|(?:half an?|a half|a quarter of a|a)(?=[ -]{_SCALE}))"
    rf"(?:[ -](?:{_WORD}|{_SCALE})|(?<=[dn]) and(?<!en and)(?= {_WORD})){{0,12}})"
)
_CURRENCY = r"(?:\b(?:US|[ACR]|HK|NZ) ?)?[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY|Rs\.?)"
_QUANTITY = re.compile(
    rf"(?:(?P<currency>{_CURRENCY}) ?|(?<![\w.,:/]))(?P<minus>(?<!\S)[-−])?(?P<low>{CARDINAL})"
    rf"(?:(?: ?[-–] ?| to | or )(?:{_CURRENCY})?(?P<high>{CARDINAL}))?"
    rf"(?: ?(?P<short>{'|'.join(_SHORT_SCALES)})\b)?",
    re.IGNORECASE,
)
_NOBODY = re.compile(r"(?:no[ -]?one|nobody|none|nothing|neither|no(?= [a-z]))\b(?! (?:more|less|fewer) than)", re.I)
# What may stand before a phrase's own count. After other words, a number counts something else: "a bus with 40 seats".
_LEAD_IN = re.compile(
    r"(?:[\w .&-]+['’]s? )?"
    r"(?:(?:the|an?|all|its|his|her|their|our|these|those|some|about|around|roughly|nearly|almost"
    r"|approximately|approx\.|over|under|only|just|exactly|at|least|most|more|less|fewer|no|than|up|upwards|to|as|many"
    r"|much|few|close|well|estimated|reported|additional|extra|further|another|other|remaining|last|first|total|of|for"
    r"|by|between|from|record|possibly|perhaps|initial|combined|worth|group|measuring) "
    r"|magnitude[ -]|[~<>(\"“])*",
    re.IGNORECASE,
)
_NO_COUNT_AFTER = re.compile(
    r"[ -]*(?:(?:years?|yrs?|months?|weeks?|days?)[ -]*olds?|years of age|y/?o)\b"  # an age
    r"|\w|[:/]\d|[.,]\d"  # an ordinal, a code or a time
    r"| ?-(?! ?(?:plus|odd|strong|member|magnitude)) ?[a-z]"  # "a 10-storey block"
    r"| ?(?:[ap]\.?m\b|o['’]clock)| (?:third|quarter|fifth|half|another)s?\b"
    r"| ?(?:%|per ?cent) of\b",  # a share of something
    re.IGNORECASE,
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?\b"
_DATE_OR_ADDRESS = re.compile(rf" (?:{_MONTH}|block\b|(?:[A-Z][\w.]* ){{1,3}}(?:St|Street|Ave|Avenue|Road|Rd|Drive)\b)")
_ANOTHER_COUNT = re.compile(rf"(?<!including)[^,]* and (?:an?\b|{CARDINAL})", re.IGNORECASE)
_COUNT_BEFORE = re.compile(rf"\b[a-z]+,? (?={CARDINAL} $)", re.IGNORECASE)
_REACH = 40


def cardinal(words: str) -> Decimal:
    """The value of a match of `CARDINAL`."""
    spelled = re.sub(r"(?<=\d)[, \u00a0\u202f]+(?=\d)", "", words.casefold())
    total = group = Decimal(0)
    for word in re.findall(r"[\d.]+|[a-z]+", spelled):
        if word in _SCALES:
            group = (group or Decimal(1)) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, Decimal(0)
        elif word[0].isdigit():
            group += Decimal(word)
        else:
            group += Decimal({"half": "0.5", "quarter": "0.25"}.get(word, _WORDS.get(word, 0)))
    return total + group


def number_of(text: str, argument: Argument) -> int | float | None:
    """From the argument's phrase. A bare head word takes the count that stands right before it."""
    span = argument.get("phrase") or argument
    start, end = span["start"], span["end"]
    if not argument.get("phrase") and text[start:end].islower() and " " not in text[start:end]:
        before = text[max(start - _REACH, 0) : start]
        if (lead := _COUNT_BEFORE.search(before)) and (lead[0].islower() and "," not in lead[0]):
            start -= len(before) - lead.end()
    return number_in(text[start:end], text[end : end + _REACH])


def number_in(phrase: str, following: str = "") -> int | float | None:
    """Of a range, the lower end. None for an age, a year, a share, or two counts of different things."""
    phrase = " ".join(phrase[:300].split())
    if _NOBODY.match(phrase):
        return 0
    if phrase.casefold().startswith("both") and " and " not in phrase:
        return 2
    for match in _QUANTITY.finditer(phrase):
        if match["currency"] or _is_own_count(phrase, match, following):
            value = _value(match)
            return int(value) if value == int(value) and abs(value) < 2**53 else float(value)
    return None


def _is_own_count(phrase: str, match: re.Match[str], following: str) -> bool:
    before, rest = phrase[: match.start()], phrase[match.end() :]
    if not _LEAD_IN.fullmatch(before) or _NO_COUNT_AFTER.match(rest or following) or _DATE_OR_ADDRESS.match(rest):
        return False
    if re.fullmatch(r"(?:19|20)\d\d", match["low"]) and not re.match(r"(?: [a-z]+)*? (?:[a-z]+s|people|staff)\b", rest):
        return False
    if match["low"].casefold() == "one" and before.casefold().endswith("the "):
        return False
    return before.casefold().endswith("between ") or not _ANOTHER_COUNT.match(rest.partition(" including")[0])


def _value(match: re.Match[str]) -> Decimal:
    value = cardinal(match["low"])
    high = match["high"] or ""
    if between := re.match(rf" and (?:{_CURRENCY})?({CARDINAL})", match.string[match.end() :], re.IGNORECASE):
        high = between[1]
    scale = _SCALES.get(high.rpartition(" ")[2].casefold(), 1)
    if value * scale <= cardinal(high):  # "2 to 3 million"
        value *= scale
    short = (match["short"] or "").casefold()
    if short and (match["currency"] or short not in ("m", "b") or _counts_money(match)):  # "100m" may be metres
        value *= _SHORT_SCALES[short]
    return -value if match["minus"] else value


def _counts_money(match: re.Match[str]) -> bool:
    return bool(re.match(r" (?:people|[a-z]{3,}s|yen|yuan)\b", match.string[match.end() :]))
