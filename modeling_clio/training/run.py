"""One training run, from a recipe to a model folder."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from transformers import PrinterCallback, ProgressCallback, Trainer, TrainerCallback, set_seed

from ..errors import ClioError, explaining
from ..formats.files import refuse_overwrite
from ..publishing.hub_files import write_hub_files
from ..publishing.upload import check_destination, publish_model
from .arguments import ClioTrainingArguments
from .building import build_for
from .checkpoints import find_damage, whole_checkpoints
from .data import FEWEST_DEV_EVENTS, TrainingData, load_training_data
from .recipes import Recipe
from .trainer import ClioTrainer

logger = logging.getLogger(__name__)


def run_recipe(
    recipe: Recipe, progress: Sequence[TrainerCallback] = (), data: TrainingData | None = None
) -> ClioTrainer:
    """Trains and saves to `output_dir`.

    `progress` takes the place of the callbacks that print to stdout, and `data` that of the recipe's own.
    """
    args = recipe.training
    for source in filter(None, (recipe.model.model_name_or_path, recipe.model.teacher, recipe.model.knowledge_graph)):
        refuse_overwrite(source, args.output_dir)
    if recipe.data.further_text and not args.teacher_labels:
        raise ClioError("further_text has no labels, so it needs a --teacher and --teacher_labels")
    checkpoint = _checkpoint_to_resume(args.output_dir, args.resume_from_checkpoint)
    publish = _take_over_pushing(args) if args.push_to_hub else None
    Path(args.output_dir).mkdir(parents=True, exist_ok=True)  # Fails now, and not after hours of training.
    with args.main_process_first(), recipe.lines.naming():
        data = data or load_training_data(recipe.data, args.seed)
    if not data.dev:
        args.eval_strategy, args.load_best_model_at_end, args.metric_for_best_model = "no", False, None
    elif _dev_is_too_small_to_choose_by(recipe, data):
        args.calibrate_thresholds, args.load_best_model_at_end, args.average_checkpoints = False, False, 1

    set_seed(args.seed)
    with recipe.lines.naming():
        model, processor = build_for(recipe.model, data, recipe.retired)
    # Such as a --report_to that is not installed.
    with recipe.lines.naming(), explaining("set up training", ImportError, RuntimeError):
        trainer = ClioTrainer(
            model,
            args,
            processing_class=processor,
            train_dataset=data.train,
            eval_dataset=data.dev,
            teacher=recipe.model.teacher,
        )
    replace_progress(trainer, progress)

    trainer.train(resume_from_checkpoint=checkpoint)
    trainer.own_report.update(dataset=data.name, recipe=recipe.name)
    trainer.save_model()
    if args.should_save:
        write_hub_files(Path(args.output_dir), trainer.pipeline())
    if publish and trainer.is_world_process_zero():
        publish()
    return trainer


def _take_over_pushing(args: ClioTrainingArguments) -> Callable[[], None]:
    """What uploads the finished model, as `clio publish` does. Trainer would make it public, local paths and all."""
    if args.hub_revision or args.hub_strategy in ("checkpoint", "all_checkpoints"):
        raise ClioError("push_to_hub uploads the finished model to the main branch: drop hub_revision and hub_strategy")
    args.push_to_hub, public = False, args.hub_private_repo is False
    name = args.hub_model_id or Path(args.output_dir).resolve().name
    repo = check_destination(name, public=public, token=args.hub_token)

    def publish() -> None:
        try:
            done = publish_model(Path(args.output_dir), repo, public=public, token=args.hub_token)
        except ClioError as error:
            raise ClioError(f"{error}; the model is saved in {args.output_dir}, for `clio publish`") from error
        logger.info("Uploaded the model to %s (%s)", done.url, "private" if done.private else "public")

    return publish


def replace_progress(trainer: Trainer, progress: Sequence[TrainerCallback]) -> None:
    trainer.remove_callback(PrinterCallback)
    trainer.remove_callback(ProgressCallback)
    for callback in progress:
        trainer.add_callback(callback)


def _dev_is_too_small_to_choose_by(recipe: Recipe, data: TrainingData) -> bool:
    """A handful of events would pick the checkpoint and the thresholds by chance. A user's own dev file is trusted."""
    events = sum(len(document["events"]) for document in data.dev)
    if recipe.data.validation_file or events >= FEWEST_DEV_EVENTS:
        return False
    logger.warning("dev has only %d events, so the last checkpoint is kept and thresholds are not calibrated", events)
    return True


def _checkpoint_to_resume(output_dir: str, asked: str | None) -> str | None:
    """`true` means the last whole checkpoint, if there is one. Another run's checkpoints are never overwritten."""
    checkpoints = whole_checkpoints(output_dir)
    if asked is None or asked.lower() == "false":
        if checkpoints:
            raise ClioError(
                f"{output_dir} holds checkpoints of an earlier run: "
                "go on with `--resume_from_checkpoint true`, or choose another --output_dir"
            )
        return None
    if asked.lower() == "true":
        return str(checkpoints[-1]) if checkpoints else None
    if damage := find_damage(Path(asked)):
        raise ClioError(f"{asked} is not a whole checkpoint: {damage}")
    if checkpoints and not Path(asked).parent.samefile(output_dir):
        raise ClioError(f"{output_dir} holds checkpoints of another run than {asked}: choose another --output_dir")
    return asked
