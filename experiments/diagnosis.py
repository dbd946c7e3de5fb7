"""Why the paper's model learns slowly: `python -m experiments.diagnosis [FLAGS of clio train]`.

It trains on a few short documents of WikiEvents train, which it should fit perfectly, and is scored on the same ones.
Each term's gradient is its norm on the encoder, under its weight of Eq. 13, as a mean over batches at the end.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from transformers import PrinterCallback, set_seed

from experiments.rows import row_flags, row_recipe
from modeling_clio import ClioTrainer, build_model, load_documents, score_documents
from modeling_clio.model.losses_clio import combine_losses, count_items

_DOCUMENTS, _MOST_WORDS, _FEWEST_EVENTS = 4, 200, 5
_FLAGS = ["--max_steps=100", "--save_strategy=no", "--eval_strategy=no", "--disable_tqdm=true"]


def term_gradients(trainer: ClioTrainer) -> list[float]:
    """Of the EAE, ED and CL terms."""
    model, norms = trainer.model.eval(), []
    learning = [weight for weight in model.encoder.parameters() if weight.requires_grad]
    for batch in trainer.get_train_dataloader():
        sums, counts = model(**batch).loss_sums, count_items(len(batch["input_ids"]), batch["argument_spans"])
        weights = torch.autograd.grad(combine_losses(model.config, sums, counts, counts)[0], sums, retain_graph=True)[0]
        parts = (torch.autograd.grad(term, learning, retain_graph=True) for term in weights * sums)
        norms.append([torch.nn.utils.get_total_norm(part) for part in parts])
    return torch.tensor(norms).mean(0).tolist()


def main(flags: list[str]) -> None:
    short = (one for one in load_documents("wikievents", "train") if len(one["text"].split()) <= _MOST_WORDS)
    documents = [one for one in short if len(one["events"]) >= _FEWEST_EVENTS][:_DOCUMENTS]
    with TemporaryDirectory() as folder:
        flags = row_flags("clio", "wikievents", "cpu", _FLAGS + flags)
        recipe = row_recipe("clio", "wikievents", flags, Path(folder, "clio"))
        set_seed(recipe.training.seed)
        model, processor = build_model(recipe.model, "wikievents")
        trainer = ClioTrainer(
            model, recipe.training, processing_class=processor, train_dataset=documents, eval_dataset=documents
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train()
        scores = score_documents(documents, trainer.dev_predictions)
        print(f"ED-F1 {100 * scores['ed_f1']:.1f}, EAE-F1 {100 * scores['eae_f1']:.1f}", end="")
        print(f" at an argument threshold of {model.config.argument_threshold}")
        print("Gradients: EAE {:.2f}, ED {:.2f}, CL {:.2f}".format(*term_gradients(trainer)))


if __name__ == "__main__":
    main(sys.argv[1:])
