"""The count or amount in an argument: "12 people", "a dozen", "$2.5 billion", "no one". A part of one gives nothing."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ..model.documents_clio import Argument
from .numerals import DIGITS, ORDINAL, PART, SCALE, TENS, WORD, Numeral, plain_characters, read_numeral

_SPACE = "[ \u00a0\u202f]"
# Finds where a text may have a number, for `number_in` to read.
CARDINAL = (
    rf"(?:(?=\d){DIGITS.replace(' ', _SPACE)}(?:[ -]?{SCALE}){{0,2}}"
    rf"|(?:{WORD}(?: and a half)?|(?:half an?|a half|a quarter(?: of a)?|a)(?=[ -]{SCALE}))"
    rf"(?:[ -](?:{WORD}|{SCALE})|(?<=[dn]) and(?<!en and)(?= {WORD})){{0,12}})"
)
_SHORT_SCALES = {
    word: 10**power
    for power, words in {3: "k", 6: "m mm mn mln mil mio", 7: "cr", 9: "b bn bln bil", 12: "t tn trn"}.items()
    for word in words.split()
}
_ALSO_UNITS = ("m", "mm", "mil", "b", "t", "tn", "cr")
# How many of a second unit make one of the first.
_SUBUNITS = {
    r"(?:feet|foot|ft\.?|')(?: and|,)?[ -]?(?P<count>[^\"]+?)[ -]?(?:inch(?:es)?\b|in\b(?! \w)|\"|''|$)": 12,
    r"(?:dollars?|euros?|pounds?|usd|eur|[$€£]|)(?: and|,)? (?P<count>.+?) (?:cents?|pence)\b": 100,
    r"(?:dollars?|euros?|usd|eur)(?: and)? (?P<count>.+)": 100,
    r"(?:hours?|hrs?)(?: and|,)? (?P<count>.+?) min(?:ute)?s?\b": 60,
    r"years?(?: and|,)? (?P<count>.+?) months?\b": 12,
}

_CODE = r"(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|AUD|CAD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|RUB|BRL|MXN|ZAR|KRW|AED|BTC|Rs\.?)"
_CURRENCY = rf"(?:(?:\b(?:[a-z]{{1,3}}|(?:us|[ac]|hk|nz) ))?[$£¥\u20a0-\u20c0]|\b{_CODE})"
_UNIT = rf"(?:{_CODE}|ft|feet|foot|in|[kcm]?m|[km]?g|lbs?|t|mph|km/h|kph|[kmg]wh?|ha|pc|p)\b"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?\b"
_NUMBER = rf"(?:\d|{WORD}|{SCALE})"
_HEDGE = (
    r"some|about|around|roughly|nearly|almost|approximately|approx\.?|over|under|only|just|exactly|least|most|than"
    r"|to|estimated|additional|extra|further|another|all"
)

_START = re.compile(
    rf"(?P<minus>(?<!\S)(?:-|minus |negative ))?(?:(?P<currency>{_CURRENCY}) ?(?P<inner_minus>-)?"
    r"|(?<![\w.,:/^#']))(?=\.?\w)",
    re.I,
)
_SHORT = re.compile(rf"[ -]?(?P<short>{'|'.join(_SHORT_SCALES)})\b", re.I)
_RANGE = re.compile(rf"(?: ?- ?|[ -]to[ -]| or |(?P<and> and ))(?:{_CURRENCY} ?)?", re.I)
_NOBODY = re.compile(
    r"(?:no[ -]?one|nobody|none|nothing|neither|nil|no(?= [a-z]))\b"
    r"(?! \w+ than| longer| (?:information|details?|word|data|figures?|numbers?|estimates?)\b)",
    re.I,
)
_VAGUE = r"few|couple|pair|lot|number|amount|group|crowd|family|team|crew|people|men|women|children|many|and|or|of"
_ONE = re.compile(rf"(?:an?|another)(?: (?!(?:{_VAGUE}|{_NUMBER}|{PART})\b)[a-z'-]+){{1,4}}(?<![^sui]s)\.?", re.I)
_AGED_ONE = re.compile(r"an? [\w -]+[ -]old \w", re.I)  # its count is 1, and its age is another number
# What may stand before a phrase's own count. After other words, a number counts something else: "a bus with 40 seats".
_LEAD_IN = re.compile(
    rf"(?:[\w .&-]+'s? )?(?:(?:{_HEDGE}|the|an?|its|his|her|their|our|these|those|at|more|less|fewer|no|up|upwards|as"
    r"|many|much|few|close|well|reported|other|remaining|last|first|total|of|for|by|between|from|record|possibly"
    r"|perhaps|initial|combined|worth|group|measuring) |magnitude[ -]|[~≈<>(\"“] ?)*",
    re.I,
)
_LABEL = re.compile(rf"(?:\b(?!Age|Category|Level|Grade)[A-Z]\w* |\b(?i:{_MONTH})\.? |\w-|\b[Nn]o\. )$")  # "Boeing 737"
_UNFINISHED = re.compile(
    rf"(?!{_UNIT})\w|[:/^*+×]\s?\d|\^|[.,']\d| [.,/x×] ?\d|'?s\b|\+\w"  # an ordinal, a code, a time or a sum
    rf"|(?:,|,? (?:and|or|to|point|dot|over|by|times|plus|of an?)| ?-)? ?(?:an? )?"
    rf"(?:{PART}|{ORDINAL}(?! \w|-)|{_NUMBER}(?!\w*-(?:year|month|week|day)))"
    rf"| ?(?:\w*illions?|doz|dozs|score|gross|grand|thou|mill|lacs?|[kmb]{_CODE}|[ap]\.?m|o'clock|another)\b",
    re.I,
)
_RATIO = re.compile(r" (?:in|out of)(?: every)? (?!(?:19|20)\d\d\b|\S+ (?:hour|day|week|month|year))", re.I)
_INCHES = r" [\d./ ]+[ -]?in(?:ch(?:es)?\b|\.)"
_GOES_ON = re.compile(rf"[ -]?(?:feet|ft\.?){_INCHES}|(?:[.,]?\d+)*(?:[ -]{SCALE})*(?:(?:bn|mn|m|k)\b)?", re.I)
_BEGUN = re.compile(rf"(?:\d[.,]?|\b(?:{TENS}|{SCALE}(?: and)?)[ -])$", re.I)
_SECOND_NUMBER = re.compile(rf" ?(?:[a-z$€£]+\.?|') (?:and )?{_NUMBER}", re.I)
_ANOTHER_COUNT = re.compile(rf"[^,(]* and (?:an?\b|{_NUMBER})", re.I)
_DATE_OR_ADDRESS = re.compile(
    rf" (?:{_MONTH}|(?i:{_MONTH})(?! [a-z])|block\b"
    r"|(?:[A-Z][\w.]* ){1,3}(?:St|Street|Ave|Avenue|Road|Rd|Drive)\b)|-[A-Z][a-z]"
)
_AGE_OR_SHARE = re.compile(
    r"[ -]*(?:(?:years?|yrs?|months?|weeks?|days?)[ -]*olds?|years of age|y/?o)\b| ?(?:%|per ?cent) of\b", re.I
)
_ATTRIBUTE = re.compile(r" ?-(?! ?(?:plus|odd|strong|member|magnitude)) ?[a-z]", re.I)  # "a 10-storey block"
_PEOPLE = re.compile(
    r"people|staff|police|troops|(?:wo)?m[ae]n|child(?:ren)?|famil(?:y|ies)|(?:person|worker|employee|officer|soldier"
    r"|student|resident|passenger|patient|victim|member|customer|protester|migrant|refugee|civilian|miner|teacher"
    r"|other|\w+ist)s?"
)
_COUNTED = re.compile(rf" ?{_UNIT}|(?: [a-z]+)*? (?:jobs|posts|cases|deaths|homes|tonne?s|tons|dollars|euros)\b", re.I)
_COUNT_BEFORE = re.compile(rf"\b[a-z]+ (?=(?i:(?:\d[\d,.]*|{WORD})(?:[ -](?:{WORD}|{SCALE}))*) $)")
_REACH = 40


@dataclass(frozen=True)
class _Quantity:
    value: Fraction
    words: str
    before: str
    rest: str
    is_money: bool


def number_of(text: str, argument: Argument, *, expected: bool = False) -> int | float | None:
    """From the argument's phrase. A bare head word takes the count that stands right before it."""
    span = argument.get("phrase") or argument
    start, end = span["start"], span["end"]
    before, words, following = text[max(start - _REACH, 0) : start], text[start:end], text[end : end + _REACH]
    if (around := before + words + following).isupper() and re.search(r"\b[A-Z]{2}", around):
        before, words, following = before.lower(), words.lower(), following.lower()  # capitals mark nothing here
    is_head = not argument.get("phrase") and words.isalpha() and words.islower()
    if is_head and (lead := _COUNT_BEFORE.search(before)):
        words = before[lead.end() :] + words
    elif _BEGUN.search(before) and re.match(_NUMBER, words, re.I):
        return None
    elif re.search(r"\b[a-z]+ $", before) and re.match(rf"(?=[A-Z][a-z])(?i:{WORD}) [A-Z]", words):
        return None  # a capital within a sentence: "near Three Mile Island"
    return number_in(words, following, expected=expected)


def number_in(phrase: str, following: str = "", *, expected: bool = False) -> int | float | None:
    """Of a range, the lower end. Of feet and inches or the like, the value in the larger unit.

    None for an age, a year, a share, a measure of something else, or two counts of different things.
    Where a number is `expected`, all but the last are the number that was asked for, "a man" is 1 and "no one" is 0.
    """
    phrase, following = plain_characters(phrase[:300]).strip(), plain_characters(following)
    more = _GOES_ON.match(following) if re.search(rf"(?:\d|{WORD}|{SCALE})$", phrase, re.I) else None
    if more := more or (re.match(_INCHES, following) if phrase.endswith(("ft", "ft.", "feet")) else None):
        phrase, following = phrase + more[0], following[more.end() :]
    if _NOBODY.match(phrase):
        return 0
    if _ONE.fullmatch(phrase) and not re.search(rf"\b{_NUMBER}", phrase, re.I):
        return 1 if expected else None
    if re.match(r"(?:both|Both(?! [A-Z]))\b(?!.* and )", phrase):
        return 2
    if re.match(r"hundred\b|thousand\b", phrase, re.I):
        phrase = f"a {phrase}"
    position = 0
    while start := _START.search(phrase, position):
        numeral = read_numeral(phrase, start.end())
        position = numeral.end if numeral else start.end() + 1
        if not numeral or (position > start.end() and _is_ordinal(phrase[start.end() :], following)):
            continue
        is_first = not re.search(rf"\b{_NUMBER}", phrase[: start.start()], re.I)
        if not (quantity := _quantity(start, numeral, following)):
            return None
        if quantity.is_money or _is_own(quantity, following, expected and is_first and not _AGED_ONE.match(phrase)):
            value = quantity.value
            return int(value) if value.denominator == 1 and abs(value) < 2**53 else float(value)
    return None


def _is_ordinal(words: str, following: str) -> bool:
    """Or a noun: "a third victim", "a quarter later", "half brother"."""
    return bool(re.match(rf"(?:an? )?{PART}[ -](?!an? |of |{SCALE}|{_UNIT})\w", words + following, re.I))


def _quantity(start: re.Match[str], low: Numeral, following: str) -> _Quantity | None:
    """The number with its range, its short scale and its second unit. None if more of it follows than was read."""
    phrase, currency = start.string, start["currency"]
    before, words = phrase[: start.start()], phrase[start.end() : low.end]
    value, last = low.value, low
    link = _RANGE.match(phrase, low.end)
    if link and (not link["and"] or before.lower().endswith("between ")) and (high := read_numeral(phrase, link.end())):
        value *= high.scale if value * high.scale <= high.value else 1  # "2 to 3 million"
        last = high
        if value >= high.value:  # a score, a season or a telephone number
            return None
    rest = phrase[last.end :]
    if short := _SHORT.match(rest):
        scale = _short_scale(short, words, bool(currency), rest[short.end() :] or following)
        if scale is None:
            return None
        value, rest = value * scale, rest[short.end() :] if scale > 1 else rest
    elif last.scale == 1 and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", words) and _may_be_thousands(words, phrase, rest):
        return None
    value, rest = _with_subunit(value, rest)
    after = rest or ("" if re.match(rf",? (?!{PART}|point {_NUMBER})", following) else following)
    if not currency and _is_ratio(value, rest + following):
        return None
    if _UNFINISHED.match(after) or (
        _SECOND_NUMBER.match(rest) and re.match(rf" ?(?!in )(?:{_UNIT}|\w+s\b (?!and))", rest)
    ):
        return None
    sign = -1 if start["minus"] or start["inner_minus"] else 1
    return _Quantity(sign * value, words, before, rest, bool(currency))


def _may_be_thousands(figure: str, phrase: str, rest: str) -> bool:
    """In much of Europe, "1.250" is."""
    return figure[-1] == "0" or "€" in phrase or bool(re.match(r" (?:people|staff|[a-z]{3,}s)\b", rest))


def _is_ratio(value: Fraction, after: str) -> bool:
    """As "one in five" is. "40 out of 250 workers" is a count."""
    whole = (link := _RATIO.match(after)) and read_numeral(after, link.end())
    if not whole or whole.value <= value:
        return False
    return value < 10 or whole.value in (100, 1000, 10**5, 10**6) or not re.match(r" \w", after[whole.end :])


def _short_scale(short: re.Match[str], number: str, is_money: bool, after: str) -> int | None:
    """1 for a unit such as metres. None for a name such as "3M", or where it could be a unit or a scale."""
    letters = short["short"]
    scale = _SHORT_SCALES[letters.lower()]
    if is_money or re.match(rf" ?(?:{_CURRENCY}|dollars|euros|pounds|yen|yuan)", after, re.I):
        return scale
    if len(number) == 1 and short[0] in ("K", "M", "B", "T"):
        return None
    if letters.lower() not in _ALSO_UNITS or letters in ("M", "MM", "B"):
        return scale
    if letters in ("m", "b", "mil") and re.match(r" (?:people|[a-z]{3,}(?<![sd])s)\b", after):
        return scale
    is_measure = short[0] != "m" or re.match(r"\^| (?:high|tall|deep|long|wide|below|above|away|onto|down)", after)
    return 1 if is_measure and letters in ("m", "mm", "t") else None


def _with_subunit(value: Fraction, rest: str) -> tuple[Fraction, str]:
    for pattern, share in _SUBUNITS.items():
        match = re.match(rf"[ -]?{pattern}", rest, re.I)
        count = match and read_numeral(match["count"])
        if match and count and count.end == len(match["count"]) and count.value < share:
            return value + count.value / share, f" {rest[match.end() :].strip()}"
    return value, rest


def _is_own(quantity: _Quantity, following: str, expected: bool) -> bool:
    """Whether the phrase is about this number."""
    words, before, rest = quantity.words, quantity.before, quantity.rest
    if _DATE_OR_ADDRESS.match(rest) or _is_name(quantity) or (words.lower() == "one" and before.lower() == "the "):
        return False
    if not before.lower().endswith("between ") and _ANOTHER_COUNT.match(rest.partition(" including")[0]):
        return False
    if expected:
        return bool(_LEAD_IN.fullmatch(before) or not _LABEL.search(before))
    after = rest or following
    is_measure = not before and re.fullmatch(r"-[a-z]+\.?", rest)
    if not _LEAD_IN.fullmatch(before) or _AGE_OR_SHARE.match(after) or (_ATTRIBUTE.match(after) and not is_measure):
        return False
    if quantity.value < 1 and re.match(r" (?:of|the|its|their)\b", after) and not re.match(r" of an? ", after):
        return False
    return not re.fullmatch(r"(?:19|20)\d\d", words) or _counts_despite_looking_like_a_year(quantity)


def _counts_despite_looking_like_a_year(quantity: _Quantity) -> bool:
    nouns = quantity.rest.lower().split()[:3]
    if not nouns or quantity.before.lower().endswith("the "):
        return False
    is_hedged = re.search(rf"\b(?:{_HEDGE}) $", quantity.before, re.I)
    are_people = any(_PEOPLE.fullmatch(noun) and noun.endswith(("s", "en", "people", "staff")) for noun in nouns)
    return bool(is_hedged or are_people or _COUNTED.match(quantity.rest))


def _is_name(quantity: _Quantity) -> bool:
    """ "Six Flags" and "One Direction" are, but not "Six Kenyans" or "Two Boeing engineers"."""
    run = re.match(r"(?: [A-Z][a-z]+\b)+", quantity.rest)
    if not run or not quantity.words.istitle():
        return False
    noun = run[0].split()[-1].lower()
    if _PEOPLE.fullmatch(noun) or re.search(r"(?:ans?|is|ese|ish|ons)$", noun):
        return False
    return run.end() == len(quantity.rest) or noun.endswith("s")
