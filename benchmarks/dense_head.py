"""Times the paper's head on valid type–role pairs alone against its dense form: `python benchmarks/dense_head.py`."""

from collections.abc import Callable
from timeit import repeat

import torch
from torch import Tensor

from modeling_clio import ClioConfig
from modeling_clio.formats.schema import read_schema
from modeling_clio.model.attention_clio import RoleScores
from modeling_clio.model.type_head_clio import TypeHead

WIDTH, HEAD_SIZE, WORDS = 768, 128, 250


def dense_head(head: TypeHead, words: Tensor, roles: Tensor, schema_mask: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 2–9 on whole tensors: each type's probabilities, [types, 2], and Eq. 6's, [types, words, roles]."""
    words = head.word_projection(words * words.norm(dim=-1, keepdim=True) / WIDTH**0.5)  # Eq. 2–3
    roles = head.role_projection(roles)
    pairs = torch.cat(torch.broadcast_tensors(words[:, None], roles[None]), -1)  # [words, roles, 2 * size]
    w_a = torch.cat([head.attention.word_half.weight.T, head.attention.role_half.weight.T])
    # Eq. 4 for one type after another, then stacked, as the paper has it. All at once would take about 2 GB.
    scores = torch.stack([head.attention.readout((pairs @ w_a).tanh())[..., 0] for _ in schema_mask])
    mask = schema_mask[:, None]
    documents = (scores.masked_fill(~mask, -torch.inf).softmax(-1) @ roles).mean(1)  # Eq. 8
    return head.detector(documents).softmax(-1), scores.sigmoid() * mask  # Eq. 9 and 6


def _seconds(run: Callable[[], object], times: int) -> float:
    return min(repeat(run, number=1, repeat=times))


@torch.inference_mode()
def measure_head() -> dict[str, float]:
    """The best time of each form for one window with the WikiEvents schema, once both are seen to agree."""
    torch.manual_seed(0)
    schema = read_schema("wikievents")
    config = ClioConfig(
        encoder_config={"model_type": "bert", "hidden_size": WIDTH},
        event_types=list(schema),
        event_roles=list(schema.values()),
        mode="per_type",
        role_encoding="joint",
        span_scheme="runs",
        norm_weighting=True,
        type_vectors=False,
        head_size=HEAD_SIZE,
    )
    head = TypeHead(config).eval()
    schema_mask = torch.tensor([[role in own for role in config.roles] for own in config.event_roles])
    words, roles = torch.randn(WORDS, WIDTH), torch.randn(len(config.roles), WIDTH)
    word_mask = torch.ones(1, WORDS, dtype=torch.bool)

    def valid_pairs() -> tuple[Tensor, Tensor, RoleScores]:
        type_logits, scores = head(words[None], word_mask, roles[None], None, schema_mask, None)
        return type_logits[0].softmax(-1), scores.logits[..., 0].sigmoid(), scores

    def dense() -> tuple[Tensor, Tensor]:
        return dense_head(head, words, roles, schema_mask)

    types, rows, scores = valid_pairs()
    arguments = torch.zeros(len(schema_mask), WORDS, len(roles))
    arguments[scores.mention_ids, :, scores.role_ids] = rows
    torch.testing.assert_close((types, arguments), dense())

    valid_seconds, dense_seconds = _seconds(valid_pairs, 20), _seconds(dense, 3)
    return {
        "valid_pairs_seconds": valid_seconds,
        "dense_seconds": dense_seconds,
        "ratio": dense_seconds / valid_seconds,
    }


if __name__ == "__main__":
    measured = measure_head()
    print(f"valid pairs only  {measured['valid_pairs_seconds'] * 1000:8.1f} ms")
    print(f"dense             {measured['dense_seconds'] * 1000:8.1f} ms")
    print(f"ratio             {measured['ratio']:8.1f} ×")
