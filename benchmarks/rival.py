"""What a user would write: a question-answering model in plain transformers, asked once for each role and document."""

from time import perf_counter
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from modeling_clio.model.schema_clio import EventType

RIVAL = "deepset/roberta-base-squad2"
_LONGEST_ANSWER = 20
_BATCH_SIZES = (1, 2, 8)


class Rival:
    """It gives each document one row. Where a document may have no event, an answer must be likelier than none."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(RIVAL)
        self.model = AutoModelForQuestionAnswering.from_pretrained(RIVAL).eval()
        self.batch_size = 1

    def choose_batch_size(self, texts: list[str], kind: EventType) -> None:
        def seconds(size: int) -> float:
            self.batch_size, start = size, perf_counter()
            for text in texts:
                self.row(text, kind)
            return perf_counter() - start

        seconds(1)  # The first pass is slow.
        self.batch_size = min(_BATCH_SIZES, key=seconds)

    @torch.inference_mode()
    def row(self, text: str, kind: EventType) -> dict[str, list[dict[str, Any]]]:
        questions = [f"{role.description}?" for role in kind.roles]
        options = {"truncation": "only_second", "max_length": 512, "stride": 64, "return_overflowing_tokens": True}
        windows = self.tokenizer(questions, [text] * len(questions), return_offsets_mapping=True, **options)
        best: dict[str, tuple[float, str]] = {}
        for first in range(0, len(windows["input_ids"]), self.batch_size):
            ids = windows["input_ids"][first : first + self.batch_size]
            scores = self.model(**self.tokenizer.pad({"input_ids": ids}, return_tensors="pt"))
            for window, (starts, ends) in enumerate(zip(scores.start_logits, scores.end_logits, strict=True), first):
                places = [at for at, part in enumerate(windows.sequence_ids(window)) if part == 1]
                spans = starts[places, None] + ends[places] - starts[0] - ends[0]
                spans[torch.ones_like(spans).triu().tril(_LONGEST_ANSWER) == 0] = -torch.inf
                offsets = windows["offset_mapping"][window]
                start, end = (offsets[places[at]] for at in divmod(int(spans.argmax()), len(places)))
                role = kind.roles[windows["overflow_to_sample_mapping"][window]].name
                best[role] = max(best.get(role, (-torch.inf, "")), (float(spans.max()), text[start[0] : end[1]]))
        return {role: [{"text": words}] for role, (odds, words) in best.items() if kind.per_document or odds > 0}
