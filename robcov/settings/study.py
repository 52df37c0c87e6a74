"""Settings of the stages that lead from a source to a table of genes."""

import re
from typing import Literal

from pydantic import Field, field_validator

from robcov.settings.base import File, Frozen

MAX_GENES = 5000


class Source(Frozen):
    study: str | File = "flu_blood"
    """A demo's name, a GEO accession or a file."""
    platform: str | File | None = None
    """The platform to use, or a table that names each probe's gene."""
    sample_sheet: File | None = None
    """A table of the samples' characteristics."""
    genes_in: Literal["auto", "rows", "columns"] = "auto"
    """Whether a table's genes are its rows or its columns."""
    gene_column: str | None = None
    """The heading of the table's column that names the genes. Unset, it is sought."""
    sample_columns: tuple[str, ...] = ()
    """The table's samples: a heading, a pattern such as `*_TPM`, or a range such as `first..last`."""

    @field_validator("study")
    @classmethod
    def _one_spelling(cls, study: str | File) -> str | File:
        """Accessions are in upper case, and demos in lower."""
        if isinstance(study, File):
            return study
        return (
            study.strip().upper()
            if re.fullmatch(r"(?i)\s*(GSE|GDS) ?\d+\s*", study)
            else study.strip().lower()
        )


class Preparation(Frozen):
    correct: bool = True
    """Remove hidden factors, leave out silent genes and discount bad arrays. Off is the paper's way."""
    scale: Literal["auto", "log", "linear", "counts"] = "auto"
    """What the stored values are. Linear values are logged; counts are filtered, normalised and logged."""
    quantile: bool = False
    """Give every sample the same distribution of values."""
    probes: Literal["highest-mean", "highest-variance", "mean", "median"] = "highest-mean"
    """How a gene with several probes gets one value."""
    max_missing: float = Field(default=0.2, ge=0, le=0.5)
    """Leave out a gene with more than this share of missing values; other gaps are estimated."""
    min_count: float | None = Field(default=None, ge=0, le=10_000)
    """For counts: the reads that a gene must reach in some samples. Unset, 10, or less in shallow data."""
    background: Literal["auto", "keep", "drop"] = "auto"
    """What to do with genes that are not expressed; auto drops them unless the correction is off."""
    duplicates: Literal["drop", "keep"] = "drop"
    """What to do with a sample whose values all equal another's."""
    rename: tuple[tuple[str, str, str], ...] = ()
    """Rename a characteristic's value, as (characteristic, value, new name). Values of one name merge."""

    keep: tuple[tuple[str, str], ...] = ()
    """Keep only samples with these (characteristic, value) pairs; values of one characteristic add up."""
    exclude: tuple[str, ...] = ()
    """Samples to leave out."""
    adjust: tuple[str, ...] = ()
    """Characteristics, such as batch or sex, whose effect is removed from every gene."""
    subject: str | None = None
    """The characteristic that tells which samples come from one subject; "" for none. Unset, it is sought."""


class GeneSet(Frozen):
    name: str
    genes: tuple[str, ...]
    """Symbols, Entrez or Ensembl ids. A bar joins several names of one gene: `Tlr4|21898`."""
    id: str = ""


class Genes(Frozen):
    pathways: tuple[str | GeneSet, ...] = ("WP75", "WP3942")
    """Pathways, each a KEGG id, or the name or id of a gene set."""
    gene_sets: tuple[File, ...] = ()
    """A file of gene sets (GMT, GMX, GRP or KGML) to take the pathways from."""
    most_variable: int | None = Field(default=None, ge=2, le=MAX_GENES)
    """Also analyse this many of the most variable genes."""

    kegg: str | None = None
    """An organism's code, such as hsa: also name the modules from its KEGG pathways."""

    @field_validator("gene_sets", mode="before")
    @classmethod
    def _one_or_several(cls, files: object) -> object:
        return (files,) if isinstance(files, File | dict) else files or ()
