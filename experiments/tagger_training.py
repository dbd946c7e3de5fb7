"""Trains the tagger on a recipe's data, windows and optimiser settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from transformers import Trainer, TrainerCallback, set_seed

from experiments.tagger import TagCollator, Tagger, decode, score_document
from modeling_clio import ClioConfig
from modeling_clio.evaluation.scores import score_documents
from modeling_clio.model.documents_clio import Document
from modeling_clio.training.arguments import use_quick_attention
from modeling_clio.training.building import build_model
from modeling_clio.training.checkpoints import whole_checkpoints
from modeling_clio.training.data import TrainingData
from modeling_clio.training.examples import FreshWindows, TrainingWindows
from modeling_clio.training.frozen_layers import frozen_layers
from modeling_clio.training.labels import label_documents
from modeling_clio.training.optimizer import TwoLearningRates
from modeling_clio.training.recipes import Recipe
from modeling_clio.training.run import replace_progress

# Dev chooses among these, as it chooses CLIO's thresholds.
_BOLDNESS = (0.0, 1.0, 2.0, 3.0)


class _TaggerTrainer(TwoLearningRates, Trainer):
    model: Any
    data_collator: Any
    eval_dataset: Any
    config: ClioConfig
    predictions: list[Document]
    with_gold_types: list[Document]

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        dev: list[Document] = self.eval_dataset
        scored = [score_document(self.model, self.data_collator, document) for document in dev]

        def predict(boldness: float, gold_types: bool = False) -> list[Document]:
            found: list[Document] = []
            for document, own in zip(dev, scored, strict=True):
                types = {event["type"] for event in document["events"]} if gold_types else None
                found.append({**document, "events": decode(self.model, self.config, *own, boldness, types)})
            return found

        candidates = {boldness: predict(boldness) for boldness in _BOLDNESS}
        best = max(candidates, key=lambda boldness: score_documents(dev, candidates[boldness])["eae_f1"])
        self.predictions, self.with_gold_types = candidates[best], predict(best, gold_types=True)
        metrics = {f"eval_{name}": value for name, value in score_documents(dev, self.predictions).items()}
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


def fit_tagger(recipe: Recipe, data: TrainingData, progress: Sequence[TrainerCallback] = ()) -> _TaggerTrainer:
    """Training goes on from the last whole checkpoint in the recipe's `output_dir`."""
    args = recipe.training
    args.remove_unused_columns = False
    set_seed(args.seed)
    # CLIO's own model is built for its encoder and its windows, whose text is then as long as in the other rows.
    clio, processor = build_model(replace(recipe.model, lora_rank=0), data.schema)
    texts = label_documents(data.train, clio.config, processor)
    windows = TrainingWindows(texts, clio.config, processor, args, args.seed)
    trainer = _TaggerTrainer(
        Tagger(clio.encoder, clio.config),
        args,
        data_collator=TagCollator(processor, marks_triggers=bool(args.given)),
        train_dataset=windows,
        eval_dataset=data.dev,  # type: ignore[arg-type]
        callbacks=[FreshWindows(windows)],
    )
    trainer.config, trainer.head_learning_rate = clio.config, args.head_learning_rate
    replace_progress(trainer, progress)
    use_quick_attention(args, clio.encoder)
    checkpoints = whole_checkpoints(args.output_dir)
    with frozen_layers(clio.encoder, args.frozen_layers, args.vector_cache):
        trainer.train(resume_from_checkpoint=str(checkpoints[-1]) if checkpoints else None)
        trainer.evaluate()
    return trainer
