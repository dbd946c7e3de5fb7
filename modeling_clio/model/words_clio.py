"""Words, and the one spelling in which the encoder sees them.

Corpora come split at punctuation (`Deir ez - Zor`) and users' text does not. English is therefore spaced anew from its
words alone, so spacing and curly quotes cannot change a result. Other languages keep their own spacing.
"""

import re
import unicodedata
from collections.abc import Sequence

# Thai and Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED_SCRIPTS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
# `\w` misses combining marks, which must stay with their letter, and the modifiers that complete an emoji.
_MARKS = "".join(chr(code) for code in range(0x300, 0x3100) if unicodedata.category(chr(code)).startswith("M"))
_MODIFIERS = f"{_MARKS}\u200c\u200d\ufe00-\ufe0f\U0001f3fb-\U0001f3ff"
_CLITIC = r"['’]\s{0,2}(?:s|t|re|ve|ll|d|m)\b"
_LETTER = rf"[^\W{_UNSPACED_SCRIPTS}]"
_WORD = re.compile(
    rf"{_CLITIC}|{_LETTER}(?:{_LETTER}|[{_MODIFIERS}\u00ad]){{0,63}}|[^\s{_INVISIBLE}][{_MODIFIERS}]{{0,63}}",
    re.IGNORECASE,
)
_IS_CLITIC = re.compile(_CLITIC, re.IGNORECASE).fullmatch
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = str.maketrans("“”„″‘’‐‑", '""""\'\'--', "\u00ad") | _LIGATURES

_JOINS_PREVIOUS = frozenset(".,;:!?)]}%-/…")
_JOINS_NEXT = frozenset("([{$£€-/@#")

_UNSPACED = re.compile(f"[{_UNSPACED_SCRIPTS}\u3001-\u303f\uff01-\uff20]")
# Letters of other alphabets, marks that English lacks, and elisions such as `l'armée`.
_FOREIGN = re.compile(
    rf"{_UNSPACED.pattern}|[\u0370-\u1dff\u1f00-\u1fff\uac00-\ud7af]{{2}}|[¿¡«»„]"
    r"|['’](?:(?<=\b[cdjlmnstCJLMNST].)|(?<=[qQ]u.)|(?<=ll.)|(?<=\b[uU]n.))[aeiouyhAEIOUYHÀ-ÿ]"
    r"|['’](?<=\b[D].)[aeiouhà-ÿ]|['’](?<=aujourd.)"
)
_ENGLISH = re.compile(r"\b(?:the|of|and|to|is|were|with|that|for|from|by|at|he|she|it|they|said)\b", re.IGNORECASE)


def find_words(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The start and end of each word: a run of letters and digits, a clitic such as `'s`, or one other character."""
    return [match.span() for match in _WORD.finditer(text, start, len(text) if end is None else end)]


def has_foreign_spelling(text: str) -> bool:
    return bool(_FOREIGN.search(text))


def is_english(text: str) -> bool:
    """Whether the commonest English words are as frequent as they are in English."""
    return 30 * len(_ENGLISH.findall(text)) > len(text.split())


def is_unspaced(text: str) -> bool:
    """Whether it holds a script that puts no spaces between words."""
    return bool(_UNSPACED.search(text))


def plain_spelling(word: str) -> str:
    """The word in composed form, with straight quotes, and no ligatures or spaces."""
    if word.isascii() and word.isalnum():
        return word
    # A lone surrogate is legal in a Python string, and fatal in a tokenizer.
    encodable = word.encode(errors="replace").decode()
    return "".join(unicodedata.normalize("NFC", encodable).translate(_PLAIN).split())


def follows_space(words: Sequence[str], index: int) -> bool:
    """Whether running text would have a space ahead of `words[index]`, judged from the two words before it."""
    if index == 0:
        return True
    word, previous = words[index], words[index - 1]
    if word in _JOINS_PREVIOUS or previous in _JOINS_NEXT or _IS_CLITIC(word):
        return False
    if index >= 2 and previous in (".", ",", ":"):
        earlier = words[index - 2]
        in_number = earlier.isdigit() and word.isdigit() and (previous != "," or len(word) == 3)
        in_initials = previous == "." and len(earlier) == len(word) == 1 and (earlier + word).isalpha()
        return not (in_number or in_initials)
    return True
