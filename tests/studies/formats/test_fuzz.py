"""Mangled files. ROBCOV_FUZZ_ROUNDS sets how many there are of each kind."""

import os
import random
from contextlib import suppress

import numpy as np
import pytest

from robcov import RobcovError, read_study
from robcov.studies import prepare, read_gene_sets, select_genes
from robcov.studies.remote import kegg
from robcov.studies.remote.downloads import Remote
from tests.services import platform_table, series_matrix
from tests.studies.examples import BY_GENE, PROBES
from tests.studies.formats.test_limits import MATRIX, workbook
from tests.studies.formats.test_soft import DATASET, FAMILY
from tests.studies.formats.test_tables import COUNTS, FORMS, LONG, TABLE
from tests.studies.genes.test_gene_sets import ENTRY, GMT

ROUNDS = int(os.environ.get("ROBCOV_FUZZ_ROUNDS", "60"))
TOKENS = [*(bytes([each]) for each in b'\t\n\r,;:"!^=-|0\0\xff'), b" /// ", b"null", b"1e999", b"1e300"]
TOKENS += [b"9" * 30, b"\xc2\xb2", b"Total", b"ID_REF\t", b"!sample_table_begin\n"]


def mutated(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 1, 3, 20, 200])
        lines = content.splitlines(True) or [b""]
        content = content[:start] + rng.choice([b"", rng.choice(TOKENS), rng.choice(lines)]) + content[stop:]
    return content


SEEDS = {
    "matrix": ("study", series_matrix(BY_GENE, characteristics=[["age: 3", "age: 4"] * 3])),
    "family": ("study", FAMILY),
    "dataset": ("study", DATASET),
    "counts": ("study", COUNTS.to_csv(sep="\t").encode()),
    "wide": ("study", TABLE.T.assign(sex=list("fmfmfm")).to_csv().encode()),
    "decimal commas": ("study", FORMS["R write.csv2"].encode()),
    "gzip": ("study", FORMS["gzip"]),
    "xlsx": ("study", workbook(bytes)),
    "platform": ("platform", platform_table(PROBES)),
    "sheet": (
        "sample_sheet",
        b"id,age,donor\n" + b"".join(b"GSM%d,%d,d%d\n" % (i, i, i // 2) for i in range(7)),
    ),
    "gmt": ("gene sets", GMT),
    "kegg entry": ("gene sets", ENTRY),
    "long table": ("study", LONG.to_csv().encode()),
}


@pytest.mark.parametrize("kind", SEEDS)
def test_a_mangled_file_gives_a_finite_table_or_our_own_error(saved, kind):
    role, content = SEEDS[kind]
    rng = random.Random(kind)
    for _ in range(ROUNDS):
        files = {"study": saved(MATRIX), "platform": saved(platform_table(PROBES), "platform.txt")}
        files = ({} if role == "study" else files) | {role: saved(mutated(content, rng), "mangled")}
        with suppress(RobcovError):
            sets = read_gene_sets(files.pop("gene sets")) if role == "gene sets" else ()
            table = select_genes(prepare(read_study(files.pop("study"), **files)), sets, most_variable=5)
            assert np.isfinite(table.expression.to_numpy()).all()


def test_a_workbook_with_a_mangled_sheet_is_read_or_refused(saved):
    rng, read = random.Random(0), 0
    for _ in range(ROUNDS):
        with suppress(RobcovError):
            read += len(read_study(saved(workbook(lambda sheet: mutated(sheet, rng)))).samples) > 0
    assert 0 < read < ROUNDS


KEGG_REPLIES = {
    "list/genome": b"T00007\teco; Escherichia coli\nT01001\thsa; Homo sapiens (human)\n",
    "list/pathway/eco": b"eco00010\tGlycolysis - Escherichia coli\neco00020\tA cycle - Escherichia coli\n",
    "link/eco/pathway": b"path:eco00010\teco:b0001\npath:eco00010\teco:b0002\npath:eco00020\teco:b0002\n",
    "list/eco": b"eco:b0001\tCDS\t1..90\tabcD, old; an enzyme\neco:b0002\tCDS\t95..200\ta protein\n",
    "conv/ncbi-geneid/eco": b"eco:b0001\tncbi-geneid:11\neco:b0002\tncbi-geneid:12\n",
}


@pytest.mark.parametrize("path", KEGG_REPLIES)
def test_a_mangled_kegg_reply_gives_genes_or_our_own_error(monkeypatch, path):
    rng, replies, read = random.Random(path), KEGG_REPLIES.copy(), 0
    monkeypatch.setattr(Remote, "_download", lambda remote: (replies[remote.path], False))
    for _ in range(ROUNDS):
        replies[path] = mutated(KEGG_REPLIES[path], rng)
        with suppress(RobcovError):
            assert all(kegg.kegg_organisms())
            assert kegg.fetch_pathway("eco00010").genes
            read += 1
    assert read
