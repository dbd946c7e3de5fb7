"""Which part of a model a run trains. This is the one place that decides it."""

from enum import Enum

from ..model.documents_clio import Document
from ..opening.registration import ClioForEventExtraction
from .labelling import labelling_of
from .reader_examples import tables_of


class Learner(Enum):
    OWN_HEAD = "the head with weights for the model's own types"
    DESCRIBED_HEAD = "the head that reads schemas"
    READER = "the reader"
    LESSONS = "the corrections that a user's table teaches"


def learner_of(model: ClioForEventExtraction, train: list[Document]) -> Learner:
    """Tables teach the reader. Events teach the model's own head, unless it has none or they bring other schemas."""
    if any(map(tables_of, train)):
        return Learner.READER
    return Learner.DESCRIBED_HEAD if model.head is None or any(map(labelling_of, train)) else Learner.OWN_HEAD
