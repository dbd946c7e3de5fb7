"""Figure 5, word vectors with and without the contrastive term: `python -m experiments.isotropy WITH WITHOUT ...`."""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import Tensor
from torch.nn import functional as F

from modeling_clio import EventExtractionPipeline, load_pipeline
from modeling_clio.cli.main import run_guarded
from modeling_clio.errors import ClioError
from modeling_clio.formats.jsonl import read_documents
from modeling_clio.model.documents_clio import Document

_MOST_DOCUMENTS = 50
_MOST_POINTS = 4000


@torch.inference_mode()
def word_vectors(extract: EventExtractionPipeline, document: Document) -> tuple[Tensor, Tensor]:
    """The vectors that the heads get (Eq. 1), each from its word's own window, and which words are gold arguments."""
    encoded = extract.processor.encode(document["text"])
    vectors = []
    for window in extract.processor.windows(encoded):
        inputs = extract.processor.collate([encoded.pieces[window.start : window.stop]])
        states = extract.model(**{name: value.to(extract.device) for name, value in inputs.items()}).word_states
        vectors.append(states[0, window.core_start - window.start : window.core_stop - window.start].float().cpu())
    is_argument = torch.zeros(len(encoded.pieces), dtype=torch.bool)
    for event in document["events"]:
        for argument in event["arguments"]:
            is_argument[slice(*encoded.words_of(argument))] = True
    return torch.cat(vectors), is_argument


def mean_cosine(vectors: Tensor) -> float:
    """Over all pairs of different words. 1 is a single direction, and 0 is isotropic."""
    count = len(vectors)
    return float((F.normalize(vectors, dim=-1).sum(0).square().sum() - count) / (count * (count - 1)))


def compare_vectors(models: Mapping[str, Path | str], gold: Sequence[Document], image: Path) -> dict[str, list[float]]:
    """Draws each model's vectors by their first two principal components. Returns each document's mean cosine."""
    documents = [document for document in gold if len(document["text"].split()) > 1][:_MOST_DOCUMENTS]
    if not documents:
        raise ClioError("the figure needs a document of several words")
    figure = Figure(figsize=(5 * len(models), 4.6), layout="constrained")
    cosines = {}
    for axes, (title, model) in zip(figure.subplots(1, len(models), squeeze=False)[0], models.items(), strict=True):
        extract = load_pipeline(model, backend="torch")
        vectors, arguments = zip(*(word_vectors(extract, document) for document in documents), strict=True)
        cosines[title] = [mean_cosine(own) for own in vectors]
        step = sum(map(len, vectors)) // _MOST_POINTS + 1
        points, is_argument = _principal_components(torch.cat(vectors)[::step]), torch.cat(arguments)[::step]
        axes.scatter(*points[~is_argument].T, s=3, color="#b0b7c0", label="other words")
        axes.scatter(*points[is_argument].T, s=6, color="#d1495b", label="gold arguments")
        axes.set_title(f"{title}: mean cosine {sum(cosines[title]) / len(documents):.3f}", parse_math=False)
        axes.legend(loc="upper right")
    image.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(image, dpi=90)
    return cosines


def _principal_components(vectors: Tensor) -> Tensor:
    centred = vectors - vectors.mean(0)
    return centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, [-1, -2]]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("with_term", metavar="WITH", help="a model trained with the contrastive term")
    parser.add_argument("without_term", metavar="WITHOUT", help="the same, trained with --contrastive_weight 0")
    parser.add_argument("--gold", type=Path, required=True, help=f"JSON Lines, whose first {_MOST_DOCUMENTS} are read")
    parser.add_argument("--output", type=Path, required=True, help="a .png, .svg or .pdf file")
    args = parser.parse_args(arguments)
    models = {"With CL": args.with_term, "Without CL": args.without_term}
    cosines = compare_vectors(models, list(read_documents(args.gold)), args.output)
    print(json.dumps({title: sum(own) / len(own) for title, own in cosines.items()}))


if __name__ == "__main__":
    sys.exit(run_guarded(main))
