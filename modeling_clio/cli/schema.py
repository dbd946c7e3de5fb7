"""Say what is weak in a schema, or list a model's own types and roles with the dev F1 of each."""

import argparse
import json
import logging
from pathlib import Path

import yaml

from ..formats.files import atomic_output, check_suffix, refuse_overwrite
from ..formats.schema import SCHEMA_NAMES, load_schema, schema_path
from ..model.schema_clio import EventSchema
from ..opening.fingerprint import model_files
from ..opening.locating import locate_model, read_json, taught_schema
from ..publishing.summary import MEASURE_NAMES, SETTINGS, Config, Label, report_of, summarise_schema, type_measure
from .terminal import printable

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "schema", nargs="?", metavar="FILE", help=f"a schema to check, or one of {', '.join(SCHEMA_NAMES)}"
    )
    parser.add_argument("--model", metavar="M", help="a folder, a Hub id or fast (default: the starter)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print one flat JSON object, with scores as fractions")
    add("--output", type=Path, metavar="FILE", help="write the names and rules, as a file for --schema")


def run(args: argparse.Namespace) -> None:
    for file in model_files(Path(args.model)) if args.model and args.output else ():
        refuse_overwrite(file, args.output)
    if schema := taught_schema(args.model) if args.schema is None else load_schema(args.schema):
        _check(args, schema)
        return
    source = locate_model(args.model) / "config.json"
    config = read_json(source)
    if args.output is not None:
        for file in model_files(source.parent):
            refuse_overwrite(file, args.output)
        check_suffix(args.output, ".json", ".yaml", ".yml")
        _write_schema(config, args.output)
    elif args.json:
        print(json.dumps(_flat_figures(config)))
    else:
        print(f"{_table(config)}\n\n{_legend(config)}")


def _check(args: argparse.Namespace, schema: EventSchema) -> None:
    """With `--output`, copies the schema instead, which is how a ready one becomes a file to edit."""
    if args.output is not None:
        if args.schema is not None:
            refuse_overwrite(schema_path(args.schema), args.output)
        check_suffix(args.output, ".yaml", ".yml")
        with atomic_output(args.output) as file:
            yaml.safe_dump(schema.to_dict(), file, sort_keys=False, allow_unicode=True)
        logger.info("Wrote the schema to %s", args.output)
        return
    from ..evaluation.advice import weaknesses
    from ..opening.loading import load_lexicon

    found = list(weaknesses(schema, load_lexicon(locate_model(args.model))))
    if args.json:
        print(json.dumps([{"type": name, "advice": advice} for name, advice in found]))
        return
    for one in schema.types:
        print(printable(one.name + " (one row per document)" * one.per_document))
        for role in one.roles:
            holds = f"one of {', '.join(role.choices)}" if role.choices else role.kind
            print(printable(f"  {role.name}: {holds}{', several' * role.several}"))
    print()
    for name, advice in found:
        print(printable(f"{name} {advice}."))
    roles = sum(len(one.roles) for one in schema.types)
    print(f"Types: {len(schema.types)}. Roles: {roles}. Weak points: {len(found) or 'none'}.")


def _write_schema(config: Config, output: Path) -> None:
    """One type to a line, to be edited."""
    lines = []
    for name, roles in zip(config["event_types"], config["event_roles"], strict=True):
        if rules := config.get("role_rules", {}).get(name):
            roles = {role: rules.get(role, {}) for role in roles}
        lines.append(f"  {json.dumps(name, ensure_ascii=False)}: {json.dumps(roles, ensure_ascii=False)}")
    with atomic_output(output) as file:
        file.write("{\n" + ",\n".join(lines) + "\n}\n")
    logger.info("Wrote the schema to %s", output)


def _flat_figures(config: Config) -> dict[str, object]:
    report = report_of(config)
    figures: dict[str, object] = {
        "given": SETTINGS[report.get("given")],
        "dev_documents": report.get("dev_documents"),
        "type_measure": type_measure(config),
    }
    for summary in summarise_schema(config):
        figures |= {f"{summary.name}/train_events": summary.train_examples, f"{summary.name}/dev_f1": summary.dev_f1}
        for role in summary.roles:
            name = f"{summary.name}/{role.name}"
            figures |= {f"{name}/train_arguments": role.train_examples, f"{name}/dev_role_f1": role.dev_f1}
    return figures


def _table(config: Config) -> str:
    rows = [("type / role", "training examples", "dev F1")]
    for summary in summarise_schema(config):
        rows += [_row(summary, ""), *(_row(role, "  ") for role in summary.roles)]
    width = max(len(name) for name, _, _ in rows)
    return "\n".join(f"{name:<{width}}  {examples:>17}  {f1:>6}" for name, examples, f1 in rows)


def _row(label: Label, indent: str) -> tuple[str, str, str]:
    examples = "-" if label.train_examples is None else f"{label.train_examples:,}"
    return indent + printable(label.name), examples, "-" if label.dev_f1 is None else f"{label.dev_f1:.1%}"


def _legend(config: Config) -> str:
    report = report_of(config)
    if not report:
        return "This model has no training report: it is untrained, or a checkpoint from the middle of a run."
    if not report.get("dev_scores"):
        return "This model was trained without dev data, so it has no scores."
    return (
        f"{MEASURE_NAMES[type_measure(config)]} F1 for a type and EAE F1 for a role, "
        f"given {SETTINGS[report.get('given')]}. Dev documents: {report['dev_documents']:,}.\n"
        "A dash means that dev has no example. The F1 of a rare type or role rests on very few."
    )
