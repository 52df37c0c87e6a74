"""All that is known of a study's modules, each part computed when first needed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from robcov.lazy import cached_property
from robcov.messages import counted
from robcov.networks.modules import repetition
from robcov.networks.modules.associations import (
    eigengene_associations,
    strongest_associations,
    technical_causes,
)
from robcov.networks.modules.detection import MIN_GENES
from robcov.networks.modules.enrichment import Library, enriched_sets, gene_set_library, naming_sets
from robcov.networks.modules.partition import Partition, partition_study
from robcov.settings import GeneSet
from robcov.studies.preparation.selection import TooFewGenes

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis

UNNAMED = "No gene set fits"
N_HUBS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Modules:
    """Groups of genes that vary together, among all expressed genes of a study. It is `analysis.modules`.

    Attributes
    ----------
    labels : Series
        Each gene's module, from 1 for the largest; 0 is none.
    table : DataFrame
        One row a module: its name, hubs, what it follows and how well it repeats.
    eigengenes : DataFrame
        Samples × modules.
    genes, enrichment, associations : DataFrame
        Each gene's membership, the gene sets that fit each module, and the tests of the eigengenes.

    Examples
    --------
    >>> robcov.analyze("bladder").modules.table["name"].eq("Cell cycle").any().item()
    True
    """

    analysis: "Analysis"

    def __len__(self) -> int:
        return len(self.partition)

    def __repr__(self) -> str:
        return f"Modules of {self.analysis.study.name}: {self.sentence}"

    def _repr_html_(self) -> str:
        return str(self.table.to_html(index=False, na_rep="–", float_format="{:.2g}".format))

    @cached_property
    def partition(self) -> Partition:
        return self.analysis.cache.call(partition_study, self.analysis.prepared)

    @property
    def labels(self) -> pd.Series:
        return self.partition.labels

    @property
    def eigengenes(self) -> pd.DataFrame:
        return self.partition.eigengenes

    @property
    def genes(self) -> pd.DataFrame:
        table = pd.concat([self.labels, self.partition.membership], axis=1).reset_index()
        order = table.assign(none=table["module"] == 0, weak=-table["membership"])
        return table.loc[order.sort_values(["none", "module", "weak"]).index].reset_index(drop=True)

    @cached_property
    def library(self) -> Library:
        analysis, genes = self.analysis, self.analysis.settings.genes
        files = {file: analysis.files[file] for file in genes.files}
        return analysis.cache.call(gene_set_library, analysis.prepared, genes.files, files, genes.kegg)

    @cached_property
    def enrichment(self) -> pd.DataFrame:
        return self.analysis.cache.call(_enrichment, self.library, self.partition)

    @cached_property
    def names(self) -> pd.DataFrame:
        return self.analysis.cache.call(_names, self)

    @cached_property
    def associations(self) -> pd.DataFrame:
        return self.analysis.cache.call(eigengene_associations, self.analysis.prepared, self.partition)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.analysis.cache.call(_table, self)

    @property
    def cache_key(self) -> object:
        settings = self.analysis.settings
        naming = settings.genes.files, settings.genes.kegg
        return settings.source, settings.preparation, naming, settings.cohorts, settings.evidence.seed

    @property
    def sentence(self) -> str:
        n_genes = len(self.labels)
        if not len(self):
            return (
                f"No module stands out from noise among {counted(n_genes, 'gene')}. A module takes "
                f"{MIN_GENES} genes that vary together; more samples would show weaker ones."
            )
        return (
            f"{counted(len(self), 'module')} hold{'s' * (len(self) == 1)} {(self.labels > 0).sum():,} of the "
            f"{n_genes:,} expressed genes, and a gene set gives a name to {len(self.names)}."
        )

    @property
    def most_telling(self) -> int:
        """The module to look at first: no artefact, named, and following a characteristic most clearly."""
        table = self.table.set_index("module")
        order = pd.DataFrame({"technical": table["technical"] != "", "unnamed": table["name"] == UNNAMED})
        order["p"] = self.associations.groupby("module")["p_value"].min()
        order["q"] = table["name_q_value"]
        return int(order.sort_values(list(order)).index[0])

    def gene_set(self, module: int) -> GeneSet:
        """The module as a pathway, with its hubs first."""
        if not 1 <= module <= len(self):
            remedy = f"Choose one from 1 to {len(self)}." if len(self) else "Choose other genes."
            raise TooFewGenes(f"{self.analysis.study.name} has no module {module}. {remedy}")
        members = self.partition.members(module)
        name = self.names["gene_set"].get(module, ", ".join(members[:2]))
        return GeneSet(name=f"Module {module}: {name}", genes=tuple(members), id=f"Module {module}")


def _enrichment(library: Library, partition: Partition) -> pd.DataFrame:
    return enriched_sets(library, partition.labels.to_numpy())


def _names(modules: Modules) -> pd.DataFrame:
    return naming_sets(modules.enrichment)


def _table(modules: Modules) -> pd.DataFrame:
    from robcov.networks.cohorts import second_cohort  # which imports Analysis

    analysis, partition = modules.analysis, modules.partition
    call, prepared = analysis.cache.call, analysis.prepared
    numbers = pd.RangeIndex(1, len(partition) + 1, name="module")
    members, naming = list(map(partition.members, numbers)), modules.names.reindex(numbers)
    columns = {
        "name": naming["gene_set"].fillna(UNNAMED),
        "name_q_value": naming["q_value"],
        "size": list(map(len, members)),
        "hubs": [", ".join(genes[:N_HUBS]) for genes in members],
        "follows": strongest_associations(modules.associations).reindex(numbers, fill_value=""),
        "technical": technical_causes(prepared, partition),
        "halves": call(repetition.together_in_halves, prepared, partition, analysis.settings.evidence.seed),
    }
    if second := second_cohort(analysis):
        columns["cohort"] = call(repetition.following_in_cohort, partition, second.prepared)
    return pd.DataFrame(columns, numbers).reset_index()
