"""Trains the tagger on a recipe's data, windows and optimiser settings."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from transformers import Trainer, TrainerCallback, set_seed
from transformers.utils import SAFE_WEIGHTS_NAME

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


class TaggerTrainer(TwoLearningRates, Trainer):
    model: Any
    data_collator: Any
    eval_dataset: Any
    config: ClioConfig
    boldness: float
    dev_predictions: list[Document]

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Also chooses the `boldness`."""
        dev: list[Document] = self.eval_dataset
        found = dict(zip(_BOLDNESS, self._extract(dev, _BOLDNESS), strict=True))
        self.boldness = max(found, key=lambda boldness: score_documents(dev, found[boldness])["eae_f1"])
        self.dev_predictions = found[self.boldness]
        metrics = {f"eval_{name}": value for name, value in score_documents(dev, self.dev_predictions).items()}
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def predict(self, documents: list[Document], *, gold_types: bool = False) -> list[Document]:  # type: ignore[override]
        return self._extract(documents, [self.boldness], gold_types)[0]

    def _extract(
        self, documents: list[Document], boldnesses: Sequence[float], gold_types: bool = False
    ) -> list[list[Document]]:
        found: list[list[Document]] = [[] for _ in boldnesses]
        for document in documents:
            scored = score_document(self.model, self.data_collator, document)
            types = {event["type"] for event in document["events"]} if gold_types else None
            for own, boldness in zip(found, boldnesses, strict=True):
                own.append({**document, "events": decode(self.model, self.config, *scored, boldness, types)})
        return found


def _build(recipe: Recipe, data: TrainingData, progress: Sequence[TrainerCallback], marks: bool) -> TaggerTrainer:
    args = recipe.training
    args.remove_unused_columns = False
    set_seed(args.seed)
    # CLIO's own model is built for its encoder and its windows, whose text is then as long as in the other rows.
    clio, processor = build_model(replace(recipe.model, lora_rank=0), data.schema)
    texts = label_documents(data.train, clio.config, processor)
    windows = TrainingWindows(texts, clio.config, processor, args, args.seed)
    trainer = TaggerTrainer(
        Tagger(clio.encoder, clio.config),
        args,
        data_collator=TagCollator(processor, marks_triggers=marks and bool(args.given)),
        train_dataset=windows,
        eval_dataset=data.dev,  # type: ignore[arg-type]
        callbacks=[FreshWindows(windows)],
    )
    trainer.config, trainer.head_learning_rate = clio.config, args.head_learning_rate
    replace_progress(trainer, progress)
    return trainer


def fit_tagger(
    recipe: Recipe, data: TrainingData, progress: Sequence[TrainerCallback] = (), *, marks: bool = True
) -> TaggerTrainer:
    """Goes on from the last whole checkpoint in `output_dir`. Without `marks`, given triggers are not shown to it."""
    args, trainer = recipe.training, _build(recipe, data, progress, marks)
    use_quick_attention(args, trainer.model.encoder)
    checkpoints = whole_checkpoints(args.output_dir)
    with frozen_layers(trainer.model.encoder, args.frozen_layers, args.vector_cache):
        trainer.train(resume_from_checkpoint=str(checkpoints[-1]) if checkpoints else None)
        trainer.evaluate()
    trainer.save_model()
    return trainer


def load_tagger(recipe: Recipe, data: TrainingData) -> TaggerTrainer:
    """The one that `fit_tagger` saved."""
    trainer = _build(recipe, data, (), marks=True)
    trainer.model.load_state_dict(load_file(Path(recipe.training.output_dir, SAFE_WEIGHTS_NAME)))
    trainer.evaluate()
    return trainer
