"""A flag for every setting, made from the settings' own declarations, and the way back to `Settings`."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from robcov.cli.terminal import note
from robcov.errors import RobcovError
from robcov.settings import File, Settings
from robcov.settings.base import Frozen, InvalidSetting

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis

# A flag that is repeated takes one item at a time, so it has the singular name.
SINGULAR = {"pathways": "pathway", "methods": "method", "sample_columns": "sample-column"}
METAVARS: dict[str, Any] = {
    "platform": "GPL|FILE",
    "pathways": "P",
    "keep": ("NAME", "VALUE"),
    "levels": ("A", "B"),
    "exclude": "SAMPLE",
    "rename": ("NAME", "OLD", "NEW"),
    "confirm_in": "STUDY",
    "pool_with": "STUDY",
    "kegg": "ORGANISM",
    "gene_column": "HEADING",
    "sample_columns": "HEADING",
}
# The settings of the second cohort that have flags of their own, such as --confirm-platform.
OF_COHORT = ("platform", "sample_sheet", "keep", "adjust")
# The stages and settings that modules depend on.
OF_MODULES = ("source", "preparation", "gene_sets", "kegg", "seed", "confirm_in")
PAPER = "paper"


def declared() -> Iterator[tuple[str | None, str, FieldInfo]]:
    """The stage, name and declaration of each setting. The stage is None at the top level."""
    for stage, field in Settings.model_fields.items():
        if isinstance(field.default, Frozen):
            yield from ((stage, *each) for each in type(field.default).model_fields.items())
        else:
            yield None, stage, field


def flag(name: str) -> str:
    return "--" + SINGULAR.get(name, name).replace("_", "-")


def add_settings(parser: ArgumentParser, only: tuple[str, ...] = ()) -> None:
    groups = {}
    for stage, name, field in declared():
        if only and stage not in only and name not in only:
            continue
        if stage not in groups:
            groups[stage] = parser.add_argument_group(stage or name, argument_default=SUPPRESS)
        group, help_text = groups[stage], " ".join((field.description or "").split()).replace("%", "%%")
        if name == "study":
            help_text += f" The default is {field.default}; `{PAPER}` is the analysis of the paper."
            parser.add_argument("study", nargs="?", metavar="STUDY", help=help_text)
            continue
        options, hint = _options(name, field)
        group.add_argument(flag(name), dest=_key(stage, name), help=f"{help_text} {hint}", **options)
        if name == "pathways":
            group.add_argument(
                "--genes",
                action="append",
                metavar="[NAME=]LIST",
                help="Your own pathway: genes separated by commas or spaces. Repeat for several.",
            )
            text = "A gene and its closest partners in the whole study. Repeat for several."
            group.add_argument("--around", action="append", metavar="GENE", help=text)
    for _, name, field in declared():
        if name in OF_COHORT:
            text = f"As {flag(name)}, for the study of --confirm-in."
            groups["cohorts"].add_argument(flag(f"confirm_{name}"), help=text, **_options(name, field)[0])


def _key(stage: str | None, name: str) -> str:
    return f"{stage or ''}.{name}"


def _kinds(annotation: Any) -> list[Any]:
    alternatives = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    return [kind for kind in alternatives if kind is not NoneType]


def _options(name: str, field: FieldInfo) -> tuple[dict[str, Any], str]:
    """How argparse collects a setting's text, and the end of its help. The settings check the values."""
    kind, hints = _kinds(field.annotation)[0], []
    options: dict[str, Any] = {}
    if kind is bool:
        return {"action": BooleanOptionalAction}, ""
    if repeated := get_origin(kind) is tuple and get_args(kind)[-1] is ...:
        kind, options["action"] = get_args(kind)[0], "append"
    if get_origin(kind) is tuple:
        options["nargs"] = len(get_args(kind))
    if get_origin(kind) is Literal:
        hints.append(f"One of {', '.join(map(str, get_args(kind)))}.")
    if repeated:
        hints.append("Repeat for several.")
    if field.default not in (None, ()):
        hints.append(f"Default: {', '.join(field.default) if repeated else field.default}.")
    options["metavar"] = METAVARS.get(name, {int: "N", float: "X", File: "FILE"}.get(kind, "NAME"))
    return options, " ".join(hints)


def read_analysis(options: Namespace) -> "Analysis":
    """The analysis that the flags describe."""
    from robcov.networks.analysis import Analysis
    from robcov.networks.entry import with_paths
    from robcov.networks.genes.gene_choice import around
    from robcov.studies import paper
    from robcov.studies.genes.gene_sets import pasted_gene_set

    given = vars(options).copy()
    if options.study not in (None, PAPER):
        given["source.study"] = options.study
    if "tuning.edges" in given and "tuning.lam" in given:
        raise RobcovError("--edges and --lam both set the number of connections. Give only one of them.")
    if given.keys() & {"genes", "around", "genes.most_variable"}:  # these replace the default pathways too
        lists = (text.rpartition("=") for text in given.get("genes", []))
        own = [pasted_gene_set(each[0] or f"List {i}", each[2]) for i, each in enumerate(lists, 1)]
        given["genes.pathways"] = [
            *given.get("genes.pathways", []),
            *own,
            *map(around, given.get("around", [])),
        ]
    if (
        options.command == "network"
        and "genes.gene_sets" in given
        and not vars(options).get("genes.pathways")
    ):
        raise RobcovError("Choose sets with --pathway. `robcov pathways --gene-sets FILE` lists them.")

    if cohort := {name: given[f"confirm_{name}"] for name in OF_COHORT if f"confirm_{name}" in given}:
        if "cohorts.confirm_in" not in given:
            raise RobcovError(f"{flag(f'confirm_{next(iter(cohort))}')} needs a study. Add --confirm-in.")
        preparation = {name: cohort.pop(name) for name in ("keep", "adjust") if name in cohort}
        given["cohorts.confirm_in"] = cohort | {
            "study": given["cohorts.confirm_in"],
            "preparation": preparation or None,
        }

    analysis = Analysis(paper.PAPER if options.study == PAPER else Settings())
    for stage, name, _ in declared():
        if (value := given.get(_key(stage, name))) is not None:
            try:
                analysis = with_paths(analysis, **{stage: {name: value}} if stage else {name: value})
            except InvalidSetting as error:
                raise RobcovError(f"{flag(name)}: {str(error).partition(': ')[2]}") from None
    if options.study == PAPER and not analysis.settings.preparation.keep:
        if caution := paper.paper_caution(analysis.study):
            note(caution)
        return analysis.replace(preparation={"keep": paper.paper_group(analysis.study)})
    return analysis
