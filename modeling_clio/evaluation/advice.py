"""What is weak in a schema, as far as its words show."""

from collections.abc import Iterator
from itertools import combinations

from torch.nn import functional as F

from ..model.lexicon_clio import Lexicon, label_phrases
from ..model.schema_clio import EventSchema, EventType

_FEWEST_EXAMPLES = 3
_LONGEST_EXAMPLE = 3
_ALIKE_TYPES = 0.8
_ALIKE_ROLES = 0.9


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


def _of_roles(one: EventType, lexicon: Lexicon) -> Iterator[str]:
    if not one.roles:
        yield "has no roles, so its rows will name nobody"
    for role in one.roles:
        if not role.description:
            yield f"has no description of the role {role.name}; say in a few words who or what fills it"
    vectors = lexicon([label_phrases(role)[1] for role in one.roles])
    for (first, a), (second, b) in combinations(zip(one.roles, vectors, strict=True), 2):
        if a @ b >= _ALIKE_ROLES:
            yield f"has the roles {first.name} and {second.name}, which read alike; word them apart"
