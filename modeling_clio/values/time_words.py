"""A time expression in one spelling: digits for numbers, full names, and no time of day."""

import re
from collections.abc import Callable

from .numerals import BELOW_HUNDRED, ORDINAL, ORDINALS, SCALE, TENS, WORD, WORDS, plain_characters, read_numeral

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTH, WEEKDAY = (rf"(?:{'|'.join(names)})" for names in (MONTHS, WEEKDAYS))

_FULL_NAMES = {name[:length]: name for name in MONTHS + WEEKDAYS for length in (3, len(name))}
_FULL_NAMES |= {"sept": "september", "tues": "tuesday", "weds": "wednesday", "thur": "thursday", "thurs": "thursday"}
_HOLIDAYS = {
    "christmas eve": "december 24",
    "christmas(?: day)?": "december 25",
    "boxing day": "december 26",
    "new year(?:'?s)? eve": "december 31",
    "new year(?:'?s)? day": "january 1",
    r"(?:st\.? )?valentine'?s day": "february 14",
    r"(?:st\.?|saint) patrick'?s day": "march 17",
    "april fools?'?s? day": "april 1",
    "may day": "may 1",
    "memorial day": "last monday may",
    "juneteenth": "june 19",
    "labor day": "1th monday september",
    "halloween": "october 31",
    "thanksgiving(?: day)?": "4th thursday november",
}

_UNIT = r"(?:day|week|month|year)"
_HALF_DAY = r"[ap]\.? ?m\b\.?"
ZONE = r"(?:gmt|utc|[ecmpb][sd]?t|[ace]e[sd]?t|[ij]st|hours|hrs|(?:local|eastern|central|pacific)(?: time)?)\b"
_MILITARY = r"(?:[01]\d|2[0-3])[0-5]\d"
_THEN_DAY = rf" (?:on|in the|this|last|today|yesterday|tomorrow|{WEEKDAY})\b"
_CLOCK_FORMS = [
    rf"\b\d\d?(?:[:h]\d\d){{1,2}}(?:\.\d+)?(?: ?{_HALF_DAY}|z\b|[+-]\d\d:?\d\d)?",
    rf"\b\d\d?(?:(?:\.?\d\d)? ?{_HALF_DAY}| o'clock| noon|\.[0-5]\d(?= on ))",
    rf"\b(?:at|around|about|approximately) (?:\d\d?(?:\.\d\d)?(?={_THEN_DAY}|$)|{_MILITARY}(?={_THEN_DAY}))",
    # After a day and a month, 2015 is a year. It is a quarter past eight only where the words say so.
    rf"\bat (?:about |around |approximately )?{_MILITARY}\b|^{_MILITARY}(?= on )|\b{_MILITARY} ?(?:hours|hrs)\b",
    rf"(?:^|(?<=\()|(?<=day )|(?<=day, )|\b(?!19|20)){_MILITARY}(?= ?{ZONE})",
    r"\b(?:noon|midday|midnight|dawn|daybreak|dusk|lunchtime|local time)\b",
]
_CLOCK = (
    r"(?:\b(?:at|around|about|approximately|roughly|by|shortly|just|soon|before|after|between|from|until|to|and) |- ?)*"
    rf"(?:\b(?:between|from) \d\d? (?:and|to) )?(?:{'|'.join(_CLOCK_FORMS)})(?: ?{ZONE})?"
)
_DAY_PART = r"(?:morning|afternoon|evening|night)"
_FULL_DATE = rf"(?:{MONTH} \d\d?(?:th)?|\d\d?(?:th)? {MONTH}) \d{{4}}"
_TIME_WORD = rf"\b(?:{MONTH}|{WEEKDAY}|{_UNIT}|\d{{4}}|today|before|after|later|earlier|until|till|through|onwards?)\b"
FROM_A_DAY = "after|before|starting|beginning|commencing|ending|ended"
_DAYS = r"(\d\d?(?:th)?)(?: ?- ?| (?:to|and|or|through|until|till) )(\d\d?(?:th)?)"


def _cardinal(match: re.Match[str]) -> str:
    numeral = read_numeral(match[0])
    return str(numeral.value) if numeral and numeral.end == len(match[0]) else match[0]


def _sum(words: str) -> int:
    return sum((WORDS | ORDINALS).get(word, 0) for word in re.findall("[a-z]+", words))


# In this order.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    rf"(?<![a-z])({'|'.join(_FULL_NAMES)})(?![a-z])(?: ?\.(?!\d))?": lambda name: _FULL_NAMES[name[1]],
    **{rf"\b{name}\b": day for name, day in _HOLIDAYS.items()},
    rf"\b(?:{TENS}[ -])?{ORDINAL}": lambda words: f"{_sum(words[0])}th",
    r"(?<=\d)(?:st|nd|rd)\b": "th",
    rf"\b(eighteen|nineteen|twenty) (?:oh |(?=ten|eleven|twelve|\w+teen|{TENS}))({BELOW_HUNDRED})": lambda year: (
        f"{_sum(year[1])}{_sum(year[2]):02}"
    ),
    rf"\b{WORD}(?:[ -](?:{WORD}|{SCALE})|(?<=[a-z]d) and {WORD})*": _cardinal,
    r"(?<=\d)t(?=\d\d:)": " ",
    rf"\b(?:a few|several) ({_UNIT})s ago": r"6 \1 ago to 2 \1 ago",
    r"\ba couple(?: of)?\b": "2",
    r"(?<=from )now$|(?<=and )now$|(?<=to )(?:now|date)$": "today",
    r"^(?:about |a few |\d+ |an? )*minutes? ago$|^(?:about )?(?:an|[1-6]) hours? ago$": "today",
    _CLOCK: " ",
    r"\blast (?:night|evening)\b": "yesterday",
    rf"\b(?:tonight|this {_DAY_PART})\b": "today",
    rf"\b(?:(?:in|during|at) )?(?:the )?(?:(?:early|late) )?(?:{_DAY_PART}(?: hours)?|(?:early|small|wee) hours"
    r"|overnight)\b(?! (?:before|after))": " ",
    rf"\b(?:the (?:last|past)|past) (?={_UNIT}\b(?! (?:of|in)\b))": "last 1 ",
    rf"\b(?:this )?(?:up)?(past|coming) (?={WEEKDAY})": r"\1_",  # unlike "last" and "next", always the nearest
    r"\b(?:this )?past\b|\bfinal\b": "last",
    r"\b(?:this )?(?:up)?coming\b": "next",
    r"\b(?:the )?current\b": "this",
    rf"\b(\d+) (last|next)(?= {_UNIT}s)": r"\2 \1",
    rf"\b(?:an?|the(?= {_UNIT} (?:{FROM_A_DAY})))(?= {_UNIT}\b)": " 1 ",
    r"^(?=day (?:after|before))": "1 ",
    r"\b(?:a|1) fortnight\b": "2 weeks",
    rf"\b({_UNIT})s?(?:'s? time)?(?![a-z])": r"\1",
    rf"\bthe (?=next {_UNIT}\b)": "that ",  # it follows another event
    r"(?<=[a-z\d])'s$|[,()\"]|[.;:]\s*$": " ",
    rf"\b(?:the|of|on(?: or about)?)\b|\bin (?=\d{{4}}|{MONTH}|(?:last|this|next) )": " ",
    r"\s+": " ",
    rf"({_FULL_DATE}) (?!.*{_TIME_WORD})(?!and |or |to \d)[a-z].*": r"\1",  # the span runs on into the sentence
    rf"^(?:today|yesterday|tomorrow) (?=\d\d?(?:th)? {MONTH}|{MONTH} \d)": "",
    rf"^(.*(?:\d|\dth|{MONTH}|today|yesterday|tomorrow)) ({WEEKDAY})$": r"\2 \1",
    rf"\b({MONTH}) {_DAYS}\b(?! ?[-/:]| {MONTH})": r"\1 \2 to \1 \3",
    rf"(?<![\d/.-])(?<![a-z] ){_DAYS} ({MONTH})": r"\1 \3 to \2 \3",
    rf"\b(from|between) {_DAYS} ({MONTH})": r"\2 \4 to \3 \4",
}
_STEPS = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES.items()]


def standard_words(words: str) -> str:
    words = plain_characters(words).casefold()
    for pattern, replacement in _STEPS:
        words = pattern.sub(replacement, words.strip())
    return words
