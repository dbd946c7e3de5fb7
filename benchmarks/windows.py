"""F1 and cost against window and overlap size on WikiEvents dev: `python benchmarks/windows.py [SIZE/OVERLAP ...]`."""

import argparse

from modeling_clio import load_pipeline
from modeling_clio.dataset_scripts.loading import load_documents
from modeling_clio.evaluation.scores import MEASURES, score_documents
from modeling_clio.model.documents_clio import Document

_LAYOUTS = ["64/16", "96/16", "128/0", "128/16", "128/32", "128/64", "192/32", "256/32"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", default=_LAYOUTS, help="Window and overlap, in wordpieces.")
    parser.add_argument("--anywhere", action="store_true", help="Cut anywhere, and not at sentences.")
    parser.add_argument("--model", default="starter")
    parser.add_argument("--backend", default="auto")
    args = parser.parse_args()
    documents = load_documents("wikievents", "validation")
    extract = load_pipeline(args.model, backend=args.backend)

    print("| Window | Overlap | Wordpieces read per wordpiece of text | ED | EAE | Trigger | Argument |")
    print("|" + "--:|" * 7)
    for layout in args.layouts:
        size, overlap = map(int, layout.split("/"))
        processor = extract.processor
        processor.window_size, processor.window_overlap, processor.cut_at_sentences = size, overlap, not args.anywhere
        read = sum(int(processor(document["text"])["attention_mask"].sum()) for document in documents)
        length = sum(processor.encode(document["text"]).piece_starts[-1] for document in documents)
        found = [Document(id=d["id"], text=d["text"], events=extract(d["text"])) for d in documents]
        scores = score_documents(documents, found)
        cells = [size, overlap, f"{read / length:.2f}", *(f"{100 * scores[f'{name}_f1']:.1f}" for name in MEASURES)]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
