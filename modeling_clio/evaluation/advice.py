"""What is weak in a schema, as far as its words show."""

import re
from collections.abc import Iterator
from itertools import combinations

from torch.nn import functional as F

from ..model.lexicon_clio import Lexicon, label_phrases
from ..model.schema_clio import EventSchema, EventType, Role, name_words

_FEWEST_EXAMPLES = 3
_LONGEST_EXAMPLE = 3
_ALIKE_TYPES = 0.8
_ALIKE_ROLES = 0.9
_LONGEST_QUESTION = 22  # words, which come to about the wordpieces that the reader takes of it

_ONE_PER_DOCUMENT = re.compile(r"\b(?:each|every|per|the|this) (?:document|report|article|notice|record|text|file)\b")
# A role's wording, and the key that it calls for. The first that fits decides.
_SIGNS = {
    "choices": re.compile(
        r"^(?:whether|is|was|were|did|does|has)\b|\b(?:what|which|the) (?:kind|type|sort|category|class) of\b"
        r"|\byes or no\b|\bone of:|[:(] ?[^,]+(?:, [^,]+)*,? or \w|^(?:category|outcome|severity|type)$"
    ),
    "number": re.compile(
        r"\bhow (?:many|much|old|far|fast|high|tall|deep|heavy|strong|large|big)\b"
        r"|^(?:the )?(?:total )?(?:number|count|amount|percentage|age|height|weight|magnitude)\b(?! plate)|\btoll\b"
    ),
    "date": re.compile(r"^(?:(?:by|until|since) )?when\b|\b(?:the|what|which) (?:date|day)\b|\b(?:date|deadline)$"),
    "several": re.compile(
        r"\b(?:all|each|every|list|names of|the people)\b|^(?:who|(?:which|what) \w+s) (?:are|were)\b"
    ),
}
_KEY_ADVICE = {
    "choices": "which asks for a category; list its values under `choices`, or the cell can only quote the text",
    "number": "which asks for a number; give it `kind: number`, and name its unit or currency",
    "date": "which asks for a date; give it `kind: date`, or leave it out if it is the event's own, which each row has",
    "several": "which may have several values; if so, give it `several: true`",
}
_TWO_QUESTIONS = re.compile(r"\b(?:or|and) (?:how|who|what|which|when|where|why)\b")
_INSTRUCTION = re.compile(r"\b(?:leave (?:it )?(?:empty|blank)|do not|don't|never|if any|otherwise)\b")


def weaknesses(schema: EventSchema, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each as the name of a type, and what to do about it."""
    centres = F.normalize(lexicon.padded([label_phrases(one) for one in schema.types]).sum(1), dim=-1)
    likeness = (centres @ centres.T).tolist()
    for index, one in enumerate(schema.types):
        for advice in (*_of_wording(one), *_of_roles(one, lexicon)):
            yield one.name, advice
        for other, cosine in zip(schema.types[:index], likeness[index], strict=False):
            shared = sorted({word.lower() for word in one.examples} & {word.lower() for word in other.examples})
            if cosine >= _ALIKE_TYPES:
                yield one.name, f"reads like {other.name}, and the two will be confused; join them, or word them apart"
            elif shared:
                yield one.name, f'shares the example "{shared[0]}" with {other.name}; keep it in one of them'


def _of_wording(one: EventType) -> Iterator[str]:
    if not one.examples:
        yield "has no examples, which help most; list some words by which a text reports it, verbs and nouns"
    elif len(one.examples) < _FEWEST_EXAMPLES:
        yield f"has few examples; give at least {_FEWEST_EXAMPLES}, verbs and nouns"
    for example in one.examples:
        if len(example.split()) > _LONGEST_EXAMPLE:
            yield f'has the long example "{example}"; give only the word or two that name the event'
    if not one.description:
        yield "has no description; say in one sentence what happens"
    elif not one.per_document and _ONE_PER_DOCUMENT.search(one.description.lower()):
        yield "speaks of the document; if each tells of exactly one such event, give it `per: document`"


def _of_roles(one: EventType, lexicon: Lexicon) -> Iterator[str]:
    if not one.roles:
        yield "has no roles, so its rows will name nobody"
    for role in one.roles:
        if not role.description:
            yield f"has no description of the role {role.name}; word it as a short question"
        yield from (f"has the role {role.name}, {advice}" for advice in _of_question(role))
    vectors = lexicon([label_phrases(role)[1] for role in one.roles])
    for (first, a), (second, b) in combinations(zip(one.roles, vectors, strict=True), 2):
        if a @ b >= _ALIKE_ROLES:
            yield f"has the roles {first.name} and {second.name}, which read alike; word them apart"


def _of_question(role: Role) -> Iterator[str]:
    """The description is put to the text as a question, whose answer is a few of the text's words."""
    name, wording = " ".join(name_words(role.name)), role.description.lower().rstrip("?. ")
    if _TWO_QUESTIONS.search(wording):
        yield "which asks two things; make it two roles"
    elif role.kind == "text" and not role.choices:
        key = next((key for key, sign in _SIGNS.items() if sign.search(wording or name)), None)
        is_plural = re.search(r"[^suia]s$", name) and not wording.startswith("the ")
        if (key := key or ("several" if is_plural else None)) and not (key == "several" and role.several):
            yield _KEY_ADVICE[key]
    if _INSTRUCTION.search(wording):
        yield "which gives an instruction; ask only for what the cell holds, since it stays empty if nothing is stated"
    if len(wording.split()) > _LONGEST_QUESTION:
        yield f"whose description is too long to be read whole; ask one question of at most {_LONGEST_QUESTION} words"
