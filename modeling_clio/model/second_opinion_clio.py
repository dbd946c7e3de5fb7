"""Lets the described head correct the head with rows of weights, on the model's own schema.

The rows know one corpus well, and its gaps too: it has few lists, buyers or arguments in another sentence, and lacks
many plain triggers. The described head has read many corpora, and marks more than that one does. An average of the two
therefore scores worse than the rows alone, and the described head speaks only where it is sure.
"""

import numpy as np

from .attention_clio import BEGIN
from .decoding_clio import RoleRow, RoleSpans

# The rows do not know a word if its likeliest type has less than this share. The described head then names the type.
_UNKNOWN_WORD = 0.5
# A trigger that the rows refuse counts for this much of the described head's score.
_TRIGGER_SAY = 0.47
# The less sure the rows are of a trigger, the more the described head must agree: by this part of their doubt.
_AGREEMENT = 0.6
_FOUND = 0.5
_SURE = 0.85
_RULED_OUT = 0.1
# In words. Further from its trigger, the described head's phrase in another sentence is mostly wrong.
_REACH = 20


def correct_triggers(triggers: np.ndarray, types: np.ndarray, opinion: np.ndarray) -> None:
    """In place, for the rows' [windows, words, channels] and [windows, words, types]. `opinion` is like the second."""
    begins, shares, other = triggers[..., BEGIN], types.max(-1), opinion.max(-1)
    begins *= np.minimum(1, other / (_AGREEMENT * (1 - begins * shares) + 1e-6))
    raised = other * np.maximum(_TRIGGER_SAY, begins * (shares < _UNKNOWN_WORD))
    new = (raised > begins * shares) & (types.argmax(-1) == opinion.argmax(-1))
    begins[new] = raised[new]
    types[new] = np.eye(types.shape[-1])[opinion[new].argmax(-1)]


def correct_arguments(rows: list[RoleRow], phrases: list[RoleSpans], sentence_ids: np.ndarray, trigger: int) -> None:
    """In place. `sentence_ids` are those of the window's words, in which `trigger` counts."""
    if not rows:
        return
    by_role = {role: [span.shifted(-rows[0].first_word) for span in spans] for role, spans in phrases}
    covered = {role: np.zeros(len(sentence_ids)) for role in (*by_role, *(row.role for row in rows))}
    for role, spans in by_role.items():
        for start, stop, score in spans:
            covered[role][start:stop] = score
    taken = np.max(list(covered.values()), axis=0) >= _SURE
    likeliest = np.max([row.probabilities[:, BEGIN] for row in rows], axis=0)
    for row in rows:
        begins, spans = row.probabilities[:, BEGIN], by_role.get(row.role, [])
        begins[taken & (covered[row.role] < _RULED_OUT)] *= _RULED_OUT
        empty, agreed = begins.max() < _FOUND, begins[covered[row.role] >= _SURE].max(initial=0) >= _FOUND
        for start, stop, score in spans:
            # The rows have seen next to nothing in other sentences, so their silence there says nothing.
            beyond = sentence_ids[start] != sentence_ids[trigger] and abs(start - trigger) <= _REACH
            least = _FOUND if beyond and empty else _SURE
            if score >= least and (empty or agreed) and begins[start:stop].max() < _FOUND:
                begins[start + likeliest[start:stop].argmax()] = (1 + score) / 3
