"""Make the files in this folder from the sources that README.md lists: python data/build.py SOURCE_FOLDER"""

import gzip
import itertools
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from robcov import read_study
from robcov.studies.demos import DEMOS
from robcov.studies.genes.names import human_symbols, key

HERE = Path(__file__).parent


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def write(table: pd.DataFrame, name: str) -> None:
    numbers = dict.fromkeys(table.select_dtypes("number"), "BYTE_STREAM_SPLIT")
    pq.write_table(
        pa.table({column: pa.array(values.tolist(), pa.int32() if column in numbers else pa.string())
                  for column, values in table.items()}),
        HERE / f"{name}.parquet",
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        write_statistics=False,
        column_encoding=numbers,
    )  # fmt: skip


def write_study(name: str, rows: pd.DataFrame, values: pd.DataFrame, samples: pd.DataFrame) -> None:
    """Whole multiples of the source's last decimal lose nothing, and pack well."""
    values = (values.astype(float) * 10 ** DEMOS[name].decimals).round().astype("int32")
    write(pd.concat([rows, values.rename(columns=lambda sample: sample.removesuffix(".CEL"))], axis=1), name)
    samples = samples.rename(columns=str.lower).rename(columns={"sampleid": "sample"})
    samples["sample"] = samples["sample"].str.removesuffix(".CEL")
    samples.to_csv(HERE / f"{name}.samples.tsv", sep="\t", index=False, lineterminator="\n")


def write_flu_blood(source: Path) -> None:
    table = read(source / "flu_blood_GSE30550.expr.tsv.gz")
    samples = read(source / "flu_blood_GSE30550.samples.tsv.gz").drop(columns="Hours.Numeric")
    samples["Condition"] = samples["Condition"].map({"sx": "symptomatic", "asx": "asymptomatic"})
    rows = pd.DataFrame({"row": table["symbol"], "symbol": table["symbol"], "id": ""})
    write_study("flu_blood", rows, table.iloc[:, 1:], samples)


def write_bladder(source: Path) -> None:
    table = read(source / "bladder_GSE3167_GPL96.expr.tsv.gz")
    rows = table[["ID"]].merge(read(source / "GPL96_probes.tsv.gz"), how="left")
    samples = read(source / "bladder_GSE3167_GPL96.samples.tsv.gz").drop(columns="number")
    write_study("bladder", rows.set_axis(["row", "symbol", "id"], axis=1), table.iloc[:, 1:], samples)


def write_synovium(source: Path, name: str, accession: str) -> None:
    """The values as GEO stores them. The second cohort takes the first one's words for the same things."""
    study = read_study(source / f"{accession}_series_matrix.txt.gz", source / "GPL96_probes.tsv.gz")
    rows = read(source / "GPL96_probes.tsv.gz").set_axis(["row", "symbol", "id"], axis=1)
    samples = study.samples.rename(columns={"clinical status": "disease state"})
    samples = samples.filter(["disease state", "gender", "age"]).replace("normal control", "healthy control")
    values = study.expression[rows["row"]].T.reset_index(drop=True)
    write_study(name, rows, values, samples.rename_axis("sample").reset_index())


def write_gene_names(source: Path) -> None:
    """One table of genes, and one of their other names. A name that fits several genes gets no symbol."""
    entries = read(source / "hgnc_entries.tsv.gz").query("Status == 'Approved'")
    columns = {
        "Approved symbol": "symbol",
        "Approved name": "name",
        "NCBI Gene ID(supplied by NCBI)": "entrez",
        "Ensembl gene ID": "ensembl",
    }
    genes = entries[list(columns)].rename(columns=columns).sort_values("symbol")
    for column in ("entrez", "ensembl"):
        genes[column] = genes[column].mask(genes[column].duplicated(keep=False), "")
    write(genes, "genes")

    # NA is an alias of XK, but in a file it is far more often R's gap or another organism's gene.
    taken, tiers = {"NA", *genes["symbol"].str.upper()}, []
    for kind, column in (("former", "Previous symbols"), ("alias", "Alias symbols")):
        names = entries.set_index("Approved symbol")[column].str.upper().str.split(",").explode().str.strip()
        pairs = pd.DataFrame({"name": names.to_numpy(), "symbol": names.index}).drop_duplicates()
        pairs = pairs[~pairs["name"].isin(taken) & pairs["name"].str.contains("[A-Z]")]
        pairs["symbol"] = pairs["symbol"].mask(pairs["name"].duplicated(keep=False), "")
        tiers.append(pairs.drop_duplicates().assign(kind=kind))
        taken |= set(pairs["name"])
    write(pd.concat(tiers).sort_values(["kind", "symbol", "name"]), "other_names")


def write_pairs(source: Path) -> None:
    """STRING's pairs, and those of near-identical genes: by STRING's homology, or by sharing a probe."""
    pairs = read(source / "known_pairs.tsv.gz")
    ends = pairs[["gene_a", "gene_b"]]
    probes = read(source / "GPL96_probes.tsv.gz").iloc[:, 1].str.split(" /// ")
    sharing = [pair for genes in probes for pair in itertools.combinations(genes, 2)]
    alike = [*ends[pairs["homology"].astype(int) >= 980].to_numpy(), *sharing]
    for name, listed in (("known_pairs", ends.to_numpy()), ("near_identical_pairs", alike)):
        current = human_symbols((key(gene) for pair in listed for gene in pair), ["symbol", "former"])
        named = {tuple(sorted(current.get(key(gene), "").upper() for gene in pair)) for pair in listed}
        write(pd.DataFrame(sorted((a, b) for a, b in named if "" != a != b), columns=ends.columns), name)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_flu_blood(folder)
    write_bladder(folder)
    write_synovium(folder, "synovium", "GSE55235")
    write_synovium(folder, "synovium_jena", "GSE55457")
    write_gene_names(folder)
    write_pairs(folder)
    pathways = (folder / "wikipathways-20220610-gmt-Homo_sapiens.gmt").read_bytes()
    (HERE / "wikipathways.gmt.gz").write_bytes(gzip.compress(pathways, mtime=0))
