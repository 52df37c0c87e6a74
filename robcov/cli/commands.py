"""What each command does."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from robcov.cli.flags import read_analysis
from robcov.cli.modules import modules as modules
from robcov.cli.modules import present_modules
from robcov.cli.terminal import note, show, showing_progress
from robcov.cluster import using_cluster
from robcov.errors import RobcovError
from robcov.networks import evidence
from robcov.settings.view import View

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis

DESIGN = ("n", "p", "replications", "seed", "distributions", "pilots")


def network(options: Namespace) -> None:
    with showing_progress():
        analysis = read_analysis(options)
    _present(analysis, options, View())


def run(options: Namespace) -> None:
    from robcov.export.reopening import reopen

    with showing_progress():
        opened = reopen(options.analysis, options.input, options.allow_changed)
    for change in opened.changes:
        note(change)
    if opened.saved.record.is_of_modules_alone:
        present_modules(opened.analysis, options.out)
    else:
        _present(opened.analysis, options, opened.saved.view)
    note(opened.saved.verdict(opened.analysis))


def _present(analysis: "Analysis", options: Namespace, view: View) -> None:
    if options.out:
        from robcov.export.bundle import Bundle
        from robcov.export.folder import check_folder, write_folder

        check_folder(
            options.out, Bundle(analysis, covariance=options.covariance).main_makers
        )  # before the work
    with using_cluster(options.scheduler):
        _tell(note, partial(_table_notes, analysis))
        _tell(show, lambda: ["\n\n".join(_counts(analysis, options.covariance))])
        _tell(note, partial(_network_notes, analysis))
        resampled = _wants_evidence(analysis, options)
        _tell(show, partial(_findings, analysis, resampled))
        if options.out:
            with showing_progress():
                names = write_folder(
                    options.out, Bundle(analysis, resampled, options.covariance, options.out, view).makers
                )
            note(f"Wrote {len(names)} files to {options.out}. Begin with report.html.")


def _tell(say: Callable[[str], None], work: Callable[[], list[str]]) -> None:
    """The progress bar must be gone before anything is printed."""
    with showing_progress():
        lines = work()
    for line in lines:
        say(line)


def _wants_evidence(analysis: "Analysis", options: Namespace) -> bool:
    if options.evidence is not None:
        return options.evidence
    if analysis.settings.evidence.group:  # the groups are compared as part of it
        return True
    if options.out and not evidence.is_quick(analysis):
        note("The evidence is left out, as it takes long at this size. Add --evidence to get it.")
        return False
    return bool(options.out)


def _findings(analysis: "Analysis", resampled: bool) -> list[str]:
    from robcov.networks.evidence.summary import cohort_sentences

    found = (
        evidence.evidence_summary(analysis)
        if resampled
        else {method: cohort_sentences(analysis, method) for method in analysis.settings.methods}
    )
    lines = [f"{method}: {sentence}" for method in found for sentence in found[method]]
    return ["", *lines] if lines else []


def _network_notes(analysis: "Analysis") -> list[str]:
    from robcov.estimators.inference.sentences import support_sentence
    from robcov.networks.genes.known import known_sentence
    from robcov.plots.networks.layout import MANY_GENES

    networks, fdr = analysis.networks, analysis.settings.tuning.fdr
    notes = [text for network in networks for text in network.notes]
    notes += [f"{network.method}: {support_sentence(network, fdr)}" for network in networks]
    if len(analysis.genes) > MANY_GENES and not any(network.supported(fdr).any() for network in networks):
        notes.append(
            "Modules need fewer samples than direct connections do. Try `robcov modules` on this study."
        )
    return [*notes, *filter(None, [known_sentence(analysis)])]


def _table_notes(analysis: "Analysis") -> list[str]:
    from robcov.studies.remote.kegg import KEGG_TERMS, kegg_id

    table, genes = analysis.table, analysis.settings.genes
    notes = [f"{analysis.study.name}: {len(table.expression):,} samples, {len(analysis.genes):,} genes."]
    notes += [*analysis.notes, *(f"Warning: {text}" for text in analysis.study.warnings)]
    notes += [
        f"'{name}' explains {share:.0%} of these genes' variance, and can create connections of its own. "
        f'To remove its effect, add: --adjust "{name}"'
        for name, share in table.confounders.items()
        if not analysis.observations.factors  # they take in what moves so many genes
    ]
    if any(isinstance(pathway, str) and kegg_id(pathway) for pathway in genes.pathways):
        notes.append(KEGG_TERMS)
    return notes


def _counts(analysis: "Analysis", covariance: bool) -> list[str]:
    from robcov.export.tables import counts_tables, readable

    return [
        f"{title}\n{readable(table).to_string(index=False)}"
        for title, table in counts_tables(analysis, covariance).items()
    ]


def pathways(options: Namespace) -> None:
    from robcov.studies.genes.gene_sets import read_gene_sets, wikipathways
    from robcov.studies.remote.kegg import KEGG_TERMS, kegg_pathways

    if options.kegg:
        note(KEGG_TERMS)
        with showing_progress():
            rows = [f"{id_}\t{name}" for id_, name in kegg_pathways(options.kegg).items()]
    else:
        sets = read_gene_sets(options.gene_sets) if options.gene_sets else wikipathways()
        rows = [f"{each.id}\t{each.name}\t{len(each.genes)}" for each in sets]
    words = " ".join(options.words).casefold().split()
    if not (found := [row for row in rows if all(word in row.casefold() for word in words)]):
        raise RobcovError(f"No pathway has all of the words '{' '.join(words)}'. Try fewer or shorter ones.")
    show("\n".join(found))


def simulate(options: Namespace) -> None:
    from robcov.export.folder import check_folder, write_folder
    from robcov.export.tables import csv_bytes
    from robcov.simulation.tables import layout, run_table

    design = {name: value for name, value in vars(options).items() if name in DESIGN}
    names = {number: f"table{number}.csv" for number in options.table or (1, 2)}
    if options.out:
        for name in names.values():
            check_folder(options.out, [name], series=name)
    elif sys.stderr.isatty():
        note("With --out DIR, an interrupted run carries on where it stopped.")
    with using_cluster(options.scheduler):
        for number, name in names.items():
            with showing_progress():
                results = run_table(number, resume=options.out, **design)
            title = f"Table {number}: mean (standard error). Printed values are for n = 200, p = 400."
            show(f"{title}\n{layout(results).to_string(index=False)}\n")
            if options.out:
                write_folder(options.out, {name: partial(csv_bytes, results)}, series=name)
