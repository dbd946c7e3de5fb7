"""GEANet (Huang, Yang and Peng, 2020): words exchange messages with the concepts that they name, and their kin."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration_clio import ClioConfig

_MOST_NEIGHBOURS = 8
_WORD_TO_CONCEPT, _CONCEPT_TO_WORD, _SELF = range(3)


class EdgeConditionedAttention(nn.Module):
    """One round of messages. An edge's vector shapes both what it carries and how much that counts."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.message = nn.Linear(2 * size, size)
        self.query = nn.Linear(size, size)
        self.key = nn.Linear(2 * size, size)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(size)

    def forward(self, nodes: Tensor, sources: Tensor, targets: Tensor, edges: Tensor) -> Tensor:
        offered = torch.cat([nodes[sources], edges], -1)  # [edges, 2 * size]
        logits = (self.query(nodes)[targets] * self.key(offered)).sum(-1).float() * nodes.shape[-1] ** -0.5
        zeros = logits.new_zeros(len(nodes))
        weights = (
            logits - zeros.scatter_reduce(0, targets, logits.detach(), "amax", include_self=False)[targets]
        ).exp()
        attention = weights / zeros.index_add(0, targets, weights)[targets]  # a softmax over each node's own edges
        messages = attention[:, None] * F.gelu(self.message(offered))
        return self.norm(nodes + self.dropout(torch.zeros_like(nodes).index_add(0, targets, messages.to(nodes.dtype))))


class GraphLayer(nn.Module):
    """The graph's TransE vectors stay fixed, so a concept that training never met still lies among its kin."""

    concept_vectors: Tensor
    relation_vectors: Tensor
    edges: Tensor

    def __init__(self, config: ClioConfig) -> None:
        super().__init__()
        concepts, relations, edges = config.graph_shape or (0, 0, 0)
        width, size = config.encoder_config.hidden_size, config.graph_size
        self.register_buffer("concept_vectors", torch.zeros(concepts, size))
        self.register_buffer("relation_vectors", torch.zeros(relations, size))
        self.register_buffer("edges", torch.zeros(3, edges, dtype=torch.long))  # heads, in order; relations; tails
        self.link_vectors = nn.Embedding(3, size)
        self.word_projection = nn.Linear(width, size)
        self.rounds = nn.ModuleList(
            EdgeConditionedAttention(size, config.head_dropout) for _ in range(config.graph_layers)
        )
        self.back_projection = nn.Linear(size, width)

    def forward(self, words: Tensor, links: Tensor) -> Tensor:
        """`links` is [links, 3]: window, word and concept. A window is a graph of its own, and other words stay."""
        if not len(links):
            return words
        places, word_nodes = links[:, :2].unique(dim=0, return_inverse=True)
        named = links[:, [0, 2]].unique(dim=0)
        owners, relations, tails = self._edges_from(named[:, 1])
        ends = [links[:, [0, 2]], named[owners], torch.stack([named[owners, 0], tails], 1)]
        concepts, inverse = torch.cat(ends).unique(dim=0, return_inverse=True)
        linked, heads, tails = (inverse + len(places)).split([len(end) for end in ends])

        size = self.concept_vectors.shape[1:]
        word_states = self.word_projection(words[places[:, 0], places[:, 1]]).float()
        nodes = F.layer_norm(torch.cat([word_states, self.concept_vectors[concepts[:, 1]].float()]), size)
        everyone = torch.arange(len(nodes), device=nodes.device)
        kinds, related = self.link_vectors.weight.float(), F.layer_norm(self.relation_vectors[relations].float(), size)
        groups = [
            (word_nodes, linked, kinds[_WORD_TO_CONCEPT].expand(len(linked), -1)),
            (linked, word_nodes, kinds[_CONCEPT_TO_WORD].expand(len(linked), -1)),
            (heads, tails, related),
            (tails, heads, -related),  # In TransE, the reverse of a relation is its negative.
            (everyone, everyone, kinds[_SELF].expand(len(nodes), -1)),
        ]
        sources, targets, edges = (torch.cat(column) for column in zip(*groups, strict=True))
        for attend in self.rounds:
            nodes = attend(nodes, sources, targets, edges)
        update = self.back_projection(nodes[: len(places)]).to(words.dtype)
        return words.index_put((places[:, 0], places[:, 1]), update, accumulate=True)

    def _edges_from(self, concepts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The first edges that leave each concept: its place in `concepts`, the relation and the tail."""
        concepts = concepts.contiguous()
        first, last = (torch.searchsorted(self.edges[0], concepts, right=right) for right in (False, True))
        rows = first[:, None] + torch.arange(_MOST_NEIGHBOURS, device=first.device)
        present = rows < last[:, None]
        _, relations, tails = self.edges[:, rows[present]]
        return present.nonzero()[:, 0], relations, tails
