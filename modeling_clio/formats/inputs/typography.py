"""What print shows by position, and plain text would garble: raised marks, and words broken at a line's end."""

import re

_SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_NOTE_MARK = re.compile(r"[\d\s,;*†‡§()–-]+|[a-z]\)?|[ivx]+|(\[[^\]]*\]\s*)+")
_TAKES_POWER = re.compile(r"(?<![^\W\d])([kcm]?m|ft|yd|mi)$|(?<![\d.,])10$")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*\w)([-\u2010\xad])\n+(?=([\w-]+))")
_SPELT_NUMBER = re.compile(r"one|two|three|four|five|six|seven|eight|nine|(twen|thir|for|fif|six|seven|eigh|nine)ty")


def with_raised(before: str, raised: str) -> str:
    """The text so far, and then raised characters. A note's mark goes, so that 80² workers are not 802."""
    mark = raised.strip()
    if re.fullmatch(r"[-−+]?\d{1,2}", mark) and _TAKES_POWER.search(before[-12:]):
        return before + raised.translate(_SUPERSCRIPTS)
    if _NOTE_MARK.fullmatch(mark):
        return before + " " * (mark != raised)
    return before + {"TM": "™", "SM": "℠"}.get(raised, raised)


def joined_words(pages: list[str]) -> list[str]:
    """Each word that a line's or a page's end broke, whole again, and on the page where it starts."""
    pages = list(pages)
    for number in range(1, len(pages)):
        if re.search(r"\w[-\u2010\xad]$", pages[number - 1][-2:]) and (rest := re.match(r"(\w\S*)\s*", pages[number])):
            pages[number - 1 : number + 1] = f"{pages[number - 1]}\n{rest[1]}", pages[number][rest.end() :]
    unbroken = re.sub(r"(?<!\S)\S+[-\u2010\xad]\n+\S+", " ", "\n".join(pages))
    words = set(re.findall(r"\w+(?:-\w+)*", unbroken.lower()))

    def join(match: re.Match[str]) -> str:
        return match[1] + "-" * (match[2] != "\xad" and _is_compound(match[1], match[3], words))

    return [_BROKEN_WORD.sub(join, page) for page in pages]


def _is_compound(first: str, second: str, words: set[str]) -> bool:
    """Whether the hyphen is the word's own. The document's other words are the best evidence."""
    left, right = first.lower(), second.lower()
    if first[-1].isdigit() or second[0].isdigit() or f"{left}-{right}" in words:
        return True
    if left + right in words:
        return False
    if _SPELT_NUMBER.fullmatch(left):
        return not re.fullmatch("(teen|ty|tie)(th)?s?|y|th", right)
    return (second[0].isupper() and not first.isupper()) or "-" in left or {left, right} <= words
