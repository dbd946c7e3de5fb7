"""The value of a number as it is written: "1,200", "1.200,50", "two hundred and six", "3 million and a half"."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

_SMALL = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_SMALL += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_FIRST_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_FIRST_ORDINALS += ["eleventh", "twelfth"]
WORDS = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * value for value, word in enumerate(_TENS, 2)}
ORDINALS = {word: value for value, word in enumerate(_FIRST_ORDINALS, 1)} | {
    re.sub("y$", "ie", word) + "th": value for word, value in WORDS.items() if value > 12
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "trillion": 10**12}
_PARTS = {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000} | {
    word: value for word, value in ORDINALS.items() if value > 2
}

WORD, ORDINAL = (rf"(?:{'|'.join(words)})\b" for words in (WORDS, ORDINALS))
SCALE = rf"(?:{'|'.join(SCALES)})s?\b"
PART = rf"(?:{'|'.join(_PARTS)})s?\b"
TENS, DIGIT_WORD = (rf"(?:{'|'.join(words)})\b" for words in (_TENS, _SMALL[1:10]))
BELOW_HUNDRED = rf"(?:{TENS}(?:(?: ?- ?| ){DIGIT_WORD})?|{WORD})"

DIGITS = (
    r"(?:[1-9]\d{0,2}(?:(?:(?:,| , )\d{3}){1,6}|(?:,\d\d){1,4},\d{3})(?:\.\d{1,9})?"
    r"|[1-9]\d{0,2}(?:(?: \d{3}){1,6}|(?:'\d{3}){1,6})(?:[.,]\d{1,9})?"
    r"|(?P<dotted>[1-9]\d{0,2}(?:(?:\.\d{3}){2,6}(?:,\d\d?)?|\.\d{3},\d\d?)|\d{1,9},\d\d?|0,\d{1,9})"
    r"|\d{0,18}\.\d{1,15}|\d{1,18})(?!\d)"
)
_FIGURE = re.compile(rf"(?P<digits>{DIGITS})(?:(?:e| ?[x×*] ?10\^)(?P<power>[-+]?\d\d?)\b)?", re.I)
_SPELLED = re.compile(
    rf"(?P<whole>{BELOW_HUNDRED}|an?(?=[ -]{SCALE}))(?: point(?P<decimals>(?: zero| {DIGIT_WORD})+))?", re.I
)
_FRACTION = re.compile(
    rf"(?P<over>[1-9]\d?)/(?P<under>[2-58]|1[06]|32)(?![\d/])|(?:(?P<count>an?|{WORD})(?: ?- ?| ))?(?P<part>{PART})",
    re.I,
)
_SCALE = re.compile(rf"[ -]?(?P<scale>{SCALE})", re.I)
_OF_A_SCALE = re.compile(rf"(?:(?: of)?[ -]an?)?(?=[ -]{SCALE})", re.I)
_JOINT = re.compile(r",? and |-and-|, |[ -]", re.I)
_BROKEN_WORD = re.compile(r"([a-z]+)[-\u00ad]\s*([a-z]+)")


@dataclass(frozen=True)
class Numeral:
    """`scale` is that of its last word, such as a million, or 1."""

    value: Fraction
    end: int
    scale: int = 1


def plain_characters(text: str) -> str:
    """Ligatures, wide digits, dashes and "½" as a keyboard has them. A raised digit stays apart from its number."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", re.sub(r"(?=[⁰¹²³⁴-⁹])(?<![⁰¹²³⁴-⁹])", "^", text))
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("⁄−‐–—’′”ıİ", "/----''\"iI", "\u0307"))
    text = _BROKEN_WORD.sub(lambda word: word[1] + word[2] if word[1] + word[2] in SCALES else word[0], text)
    return re.sub(r"\s+", " ", text)


def read_numeral(text: str, start: int = 0) -> Numeral | None:
    """The longest well-formed number from `start` on. Whether what follows it changes it is for the caller to see."""
    if not (whole := _scaled(text, start)):
        return None
    smallest = whole.scale
    while smallest >= 100 and (joint := _JOINT.match(text, whole.end)) and not _fraction(text, joint.end()):
        part = _scaled(text, joint.end())
        if not part or part.value >= smallest:
            break
        # In "$5 million and two cars" and "two hundred 40-foot boxes", the second number counts something else.
        stands_apart = smallest > 1000 or joint[0] == ", " or text[joint.end()].isdigit()
        if part.scale == 1 and stands_apart and re.match(r"[ -]\w", text[part.end :]):
            break
        whole, smallest = Numeral(whole.value + part.value, part.end, part.scale), part.scale
    return _with_fraction(text, whole) if whole.scale > 1 else whole


def _scaled(text: str, start: int) -> Numeral | None:
    """One group with its scales: "two hundred and five thousand"."""
    if fraction := _fraction(text, start):
        link = _OF_A_SCALE.match(text, fraction.end)
        group = Numeral(fraction.value, link.end()) if link else fraction
    elif simple := _simple(text, start):
        group = _with_fraction(text, simple)
    else:
        return None
    while (word := _SCALE.match(text, group.end)) and (
        scale := SCALES[word["scale"].lower().rstrip("s")]
    ) > group.scale:
        group = Numeral(group.value * scale, word.end(), scale)
        joint = _JOINT.match(text, group.end) if scale == 100 else None
        if joint and (rest := _simple(text, joint.end())) and rest.value < 100:
            larger = _SCALE.match(text, rest.end)
            if larger and SCALES[larger["scale"].lower().rstrip("s")] > 100:
                group = Numeral(group.value + rest.value, rest.end, scale)
    return group


def _simple(text: str, start: int) -> Numeral | None:
    if figure := _FIGURE.match(text, start):
        digits = figure["digits"].replace(".", "") if figure["dotted"] else figure["digits"]
        if figure["dotted"] or re.search(r"\d[ ']\d", digits):
            digits = digits.replace(",", ".")
        value = Fraction(re.sub("[ ,']", "", digits))
        return Numeral(value * Fraction(10) ** int(figure["power"] or 0), figure.end())
    if spelled := _SPELLED.match(text, start):
        whole = sum(WORDS.get(word, 1) for word in re.findall("[a-z]+", spelled["whole"].lower()))
        decimals = "".join(str(WORDS[word]) for word in (spelled["decimals"] or "").lower().split())
        return Numeral(Fraction(f"{whole}.{decimals}0"), spelled.end())
    return None


def _fraction(text: str, start: int) -> Numeral | None:
    """Only one below 1 whose words agree in number: "twenty fifth" is an ordinal."""
    if not (match := _FRACTION.match(text, start)):
        return None
    if match["over"]:
        value = Fraction(int(match["over"]), int(match["under"]))
    else:
        part, count = match["part"].lower(), WORDS.get((match["count"] or "").lower(), 1)
        if part.endswith("s") != (count > 1) or not (match["count"] or part in ("half", "quarter")):
            return None
        value = Fraction(count, _PARTS[part.removesuffix("s")])
    return Numeral(value, match.end()) if value < 1 else None


def _with_fraction(text: str, whole: Numeral) -> Numeral:
    """The fraction is of the last scale, as in "a million and a half"."""
    joint = _JOINT.match(text, whole.end)
    fraction = joint and _fraction(text, joint.end())
    if not (joint and fraction) or (whole.scale > 1 and _SCALE.match(text, fraction.end)):
        return whole
    if "and" not in joint[0].lower() and (joint[0] == ", " or not text[joint.end()].isdigit()):
        return whole
    if re.match(r"an? (?!half|quarter)\w+ (?!of\b)\w", text[joint.end() :]):  # "two and a third man"
        return whole
    return Numeral(whole.value + fraction.value * whole.scale, fraction.end, whole.scale)
