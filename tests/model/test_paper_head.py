"""The paper's head against Eq. 2–12 written out densely, one loop per index.

The dense form departs from the printed paper in four marked places, each of them a choice of the design.
"""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

TEXTS = ["Police arrested two men in Lyon after gunmen stormed a bank.", "Mara drove a Kestrel van north."]
# For each text: (type, trigger's words, [(role, first word, stop)])
GOLD = [
    [
        ("Arrest", [1], [("Jailer", 0, 1), ("Detainee", 2, 4), ("Place", 5, 6), ("Place", 10, 11)]),
        ("Attack", [8], [("Attacker", 7, 8), ("Place", 10, 11)]),
    ],
    [("Transport", [1], [("Transporter", 0, 1), ("Passenger", 0, 1), ("Vehicle", 3, 5), ("Origin", 4, 5)])],
]


def softmax(values):
    powers = np.exp(np.array(values) - max(values))
    return powers / powers.sum()


def dense_head(model, H_w, H_r, events):
    """One document, in the paper's notation: l types, m words, n roles."""
    config, types, roles = model.config, model.config.event_types, model.config.roles
    weights = {name.removeprefix("head."): value.double().numpy() for name, value in model.state_dict().items()}
    W_w, b_w = weights["word_projection.weight"].T, weights["word_projection.bias"]
    W_r, b_r = weights["role_projection.weight"].T, weights["role_projection.bias"]
    W_a = np.concatenate([weights["attention.word_half.weight"].T, weights["attention.role_half.weight"].T])
    v_a, b_a = weights["attention.readout.weight"][0], weights["attention.readout.bias"][0]
    W_e = weights["detector.weight"].T
    (m, d), n, l, d_head = H_w.shape, len(roles), len(types), config.head_size  # noqa: E741
    assert W_a.shape == (2 * d_head, d_head)

    if config.norm_weighting:  # Eq. 2. Departure: the norm is divided by √d.
        H_w = np.array([math.sqrt(sum(H_w[i] ** 2)) / math.sqrt(d) * H_w[i] for i in range(m)])
    H_w = np.array([H_w[i] @ W_w + b_w for i in range(m)])  # Eq. 3
    H_r = np.array([H_r[j] @ W_r + b_r for j in range(n)])
    if config.trigger_weighting:  # Section 3.1. Departure: unit vectors, and weights with a mean of 1.
        trigger = np.mean([H_w[i] for _, words, _ in events for i in words], axis=0)
        attention = softmax([H_r[j] @ trigger / math.hypot(*H_r[j]) / math.hypot(*trigger) for j in range(n)])
        H_r = np.array([n * attention[j] * H_r[j] for j in range(n)])

    SCORE, S_multi, M = np.zeros((l, m, n)), np.zeros((l, m, n)), np.zeros((l, n))
    for t in range(l):
        subspace = weights["type_projection.weight"] @ weights["type_vectors.weight"][t] if config.type_vectors else 0
        v_t = v_a + weights["type_readouts.weight"][t] if config.event_heads else v_a
        for j in range(n):
            M[t, j] = roles[j] in config.schema[types[t]]  # Eq. 5
            for i in range(m):  # Eq. 4. Departure: an output bias.
                SCORE[t, i, j] = np.tanh(np.concatenate([H_w[i], H_r[j]]) @ W_a + subspace) @ v_t + b_a
                S_multi[t, i, j] = M[t, j] / (1 + math.exp(-SCORE[t, i, j]))  # Eq. 6

    Y_multi, Y_event = np.zeros((l, m, n)), np.zeros(l, dtype=int)
    for name, _, arguments in events:
        Y_event[types.index(name)] = 1
        for role, start, stop in arguments:
            Y_multi[types.index(name), start:stop, roles.index(role)] = 1
    eae = -sum(math.log(S_multi[at] if Y_multi[at] else 1 - S_multi[at]) for at in np.ndindex(l, m, n))  # Eq. 7

    P = np.zeros((l, 2))
    for t in range(l):
        H_D = np.zeros(d_head)
        for i in range(m):  # Eq. 8. Departure: the mask is −inf, not a factor.
            A = softmax([SCORE[t, i, j] if M[t, j] else -math.inf for j in range(n)])
            H_D += sum(A[j] * H_r[j] for j in range(n)) / m
        P[t] = softmax(H_D @ W_e)  # Eq. 9
    ed = -sum(math.log(P[t, Y_event[t]]) for t in range(l))  # Eq. 10

    contrastive = []
    for t, j in np.ndindex(l, n):
        if Y_multi[t, :, j].any():
            sim = [H_r[j] @ H_w[i] / (np.linalg.norm(H_r[j]) * np.linalg.norm(H_w[i])) for i in range(m)]  # Eq. 11
            powers = [math.exp(value / config.contrastive_temperature) for value in sim]
            positives = sum(powers[i] for i in range(m) if Y_multi[t, i, j])
            negatives = sum(powers[i] for i in range(m) if not Y_multi[t, i, j])
            contrastive.append(-math.log(positives / (positives + negatives)))  # Eq. 12
    return SimpleNamespace(S_multi=S_multi, P=P, eae=eae, ed=ed, contrastive=contrastive)


def encode_alone(model, tokenizer, text):
    """Eq. 1, `[CLS] D [SEP] R [SEP]`, without the processor. Every word and role here is one wordpiece."""
    joint, roles = model.config.role_encoding == "joint", model.config.roles
    inputs = tokenizer(text, " ".join(roles) if joint else None, return_tensors="pt")
    hidden = model.encoder(**inputs).last_hidden_state[0].double().numpy()
    m = len(tokenizer.tokenize(text))
    return hidden[1 : m + 1], hidden[m + 2 : -1] if joint else model.role_vectors.weight.double().numpy()


def labelled_batch(config, processor):
    batch = processor.collate([processor.encode(text).pieces for text in TEXTS])
    batch["trigger_mask"] = torch.zeros_like(batch["word_mask"])
    batch["type_labels"] = torch.zeros(len(TEXTS), len(config.event_types))
    spans = []
    for row, events in enumerate(GOLD):
        for name, trigger, arguments in events:
            type_id = config.event_types.index(name)
            batch["trigger_mask"][row, trigger] = True
            batch["type_labels"][row, type_id] = 1
            record = row * len(config.event_types) + type_id
            spans += [(record, config.roles.index(role), start, stop) for role, start, stop in arguments]
    return {**batch, "argument_spans": torch.tensor(spans)}


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"norm_weighting": False},
        {"contrastive_weight": 0.0},
        {"trigger_weighting": True},
        {"type_vectors": True},
        {"role_encoding": "learned"},
        {"event_heads": True},
    ],
    ids=["paper", "without norm", "without CL", "RAMS", "type vectors", "learned roles", "event heads"],
)
@torch.no_grad()
def test_the_head_equals_the_dense_equations(fresh, paper_settings, tokenizer, change):
    model, processor = fresh(**{**paper_settings, "contrastive_weight": 0.5, **change})
    # At their first values the biases are zero and all word norms are equal, which would hide Eq. 2 and 3.
    for weight in model.parameters():
        weight.add_(0.2 * torch.randn_like(weight))
    model.head.attention.readout.bias.fill_(-0.5)

    output = model(**labelled_batch(model.config, processor))
    dense = [
        dense_head(model, *encode_alone(model, tokenizer, text), events)
        for text, events in zip(TEXTS, GOLD, strict=True)
    ]

    types, roles = len(model.config.event_types), len(model.config.roles)
    scattered = torch.zeros(len(TEXTS) * types, roles, output.argument_logits.shape[1])
    scattered[output.mention_ids, output.role_ids] = output.argument_logits[..., 0].sigmoid()
    for row, expected in enumerate(dense):
        own = scattered[row * types : (row + 1) * types, :, : expected.S_multi.shape[1]]
        np.testing.assert_allclose(own.mT, expected.S_multi, atol=1e-5)
        np.testing.assert_allclose(output.type_logits[row].softmax(-1), expected.P, atol=1e-5)

    eae, ed = sum(expected.eae for expected in dense), sum(expected.ed for expected in dense)
    contrastive = [term for expected in dense for term in expected.contrastive]
    assert output.loss_sums.tolist() == pytest.approx([eae, ed, sum(contrastive)], rel=1e-4)
    total = (eae + ed) / len(TEXTS) + model.config.contrastive_weight * np.mean(contrastive)
    assert output.loss.item() == pytest.approx(total, rel=1e-4)


@torch.no_grad()
def test_only_valid_pairs_of_type_and_role_are_scored(fresh, paper_settings, schema):
    model, processor = fresh(**paper_settings)
    output = model(**processor(TEXTS[1]))
    scored = [
        (model.config.event_types[type_id], model.config.roles[role_id])
        for type_id, role_id in zip(output.mention_ids, output.role_ids, strict=True)
    ]
    assert sorted(scored) == sorted((name, role) for name, roles in schema.items() for role in roles)


@torch.no_grad()
def test_a_window_without_a_trigger_keeps_its_roles_unweighted(fresh, paper_settings):
    weighted, processor = fresh(**paper_settings, trigger_weighting=True)
    plain, _ = fresh(**paper_settings)
    inputs = processor(TEXTS[0])
    output = weighted(**inputs, trigger_mask=torch.zeros_like(inputs["word_mask"]))
    torch.testing.assert_close(output.argument_logits, plain(**inputs).argument_logits)


@torch.no_grad()
def test_a_marked_trigger_is_the_encoders_second_segment(fresh, paper_settings):
    marked, processor = fresh(**paper_settings, trigger_weighting=True, marks_triggers=True)
    plain, _ = fresh(**paper_settings, trigger_weighting=True)
    inputs = processor(TEXTS[0])
    triggers = torch.zeros_like(inputs["word_mask"])
    triggers[0, 1] = True
    found = marked(**inputs, trigger_mask=triggers).argument_logits
    assert not torch.equal(found, plain(**inputs, trigger_mask=triggers).argument_logits)
    inputs["token_type_ids"][0, inputs["word_positions"][0, 1]] = 1
    assert torch.equal(found, plain(**inputs, trigger_mask=triggers).argument_logits)
