"""The analysis of section 7 of Avella-Medina et al. (2018), as ready settings."""

import warnings

from robcov.messages import listed
from robcov.settings import Genes, Preparation, Settings, Source, Tuning
from robcov.studies.loading import load_study
from robcov.studies.preparation.samples import sample_groups
from robcov.studies.remote import geo, kegg
from robcov.studies.study import Study

SERIES, PLATFORM, PATHWAYS, N_SAMPLES = "GSE20129", "GPL6104", ("hsa04620", "hsa03320"), 48

PAPER = Settings(
    source=Source(study=SERIES, platform=PLATFORM),
    preparation=Preparation(correct=False),
    genes=Genes(pathways=PATHWAYS),
    methods=("sample", "huber"),
    tuning=Tuning(edges=100),
)


def paper_files() -> dict[str, str]:
    """What to download by hand where robcov cannot reach the services, by the input that takes it."""
    remotes = {"study": geo.series_matrix(SERIES, PLATFORM), "platform": geo.submitted_platform(PLATFORM)}
    addresses = {role: f"{remote.home}/{remote.path}" for role, remote in remotes.items()}
    return addresses | {"gene sets": f"{kegg.HOME}/get/{'+'.join(PATHWAYS)}"}


def paper_group(study: Study) -> tuple[tuple[str, str], ...]:
    """`Preparation.keep` for the paper's 48 samples, if exactly one group of the file has that size."""
    groups = [group for group, size in sample_groups(study).items() if size == N_SAMPLES]
    members = {tuple(study.samples.index[study.samples[name] == value]) for name, value in groups}
    return (groups[0],) if len(members) == 1 else ()


def paper_caution(study: Study) -> str:
    """What to tell the user if `paper_group` finds no group, and otherwise nothing."""
    if paper_group(study):
        return ""
    groups = sorted(sample_groups(study).items(), key=lambda group: abs(group[1] - N_SAMPLES))
    offered = listed(f"{name} = {value} ({size})" for (name, value), size in groups)
    return (
        f"The paper used {N_SAMPLES} samples, but no single group of {study.name} has that many, so all "
        f"{len(study.samples):,} are pooled."
        + (f" To keep one group, choose from: {offered}." if groups else "")
    )


def paper_settings() -> Settings:
    """`PAPER` with its group of samples chosen, which takes fetching the study.

    Examples
    --------
    >>> robcov.studies.paper_settings().source.platform
    'GPL6104'
    """
    study = load_study(PAPER.source)
    if caution := paper_caution(study):
        warnings.warn(caution, stacklevel=2)
    return PAPER.replace(preparation={"keep": paper_group(study)})
