"""Make refseq.parquet from Bioconductor's org.Hs.eg.db: python data/build_refseq.py org.Hs.eg.sqlite"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TRANSCRIPTS = """
    select accession, cast(gene_id as integer) from refseq join genes using (_id)
    where accession glob 'N[MR]_*' group by accession having count(distinct gene_id) = 1 order by accession
"""

if __name__ == "__main__":
    with closing(sqlite3.connect(sys.argv[1])) as database:
        accessions, genes = zip(*database.execute(TRANSCRIPTS), strict=True)
    pq.write_table(
        pa.table({"accession": accessions, "entrez": pa.array(genes, pa.int32())}),
        Path(__file__).parent / "refseq.parquet",
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        write_statistics=False,
        column_encoding={"accession": "DELTA_BYTE_ARRAY"},
    )
