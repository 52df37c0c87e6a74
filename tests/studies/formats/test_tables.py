import csv
import gzip

import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError, read_study
from robcov.studies import prepare
from robcov.studies.formats.tables import rows
from tests.services import expression, platform_table, series_matrix
from tests.studies.examples import BY_GENE, BY_PROBE, GENES, PROBES

TABLE = BY_GENE.set_axis([f"S{at}" for at in range(1, 7)], axis=1).rename_axis("gene")
CSV = TABLE.to_csv(lineterminator="\n")
COUNTS = (2**TABLE * 4).round().astype(int)
LINES = CSV.splitlines(True)
LONG = expression([f"G{at}" for at in range(450)], 6).rename_axis(
    "gene"
)  # its rest is read by the compiled loop
FORMS = {
    "csv": CSV,
    "tsv": TABLE.to_csv(sep="\t"),
    "genes in columns": TABLE.T.to_csv(),
    "R write.csv": TABLE.rename_axis(None).to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "R write.csv with row numbers": TABLE.reset_index().set_axis(range(1, 9)).to_csv(),
    "R write.table": TABLE.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "R write.table with tabs": TABLE.to_csv(sep="\t", index_label=False),
    "R write.csv2": TABLE.to_csv(sep=";", decimal=","),
    "Excel's CSV UTF-8": "\ufeffsep=,\r\n" + CSV.replace("\n", ",\r\n") + ",,,,,,,\r\n",
    "old Mac": CSV.replace("\n", "\r"),
    "title and blank rows": "My study,,,,,,\n\nExported,2024\n" + "".join([*LINES[:3], "\n", *LINES[3:]]),
    "groups above": ",a,a,a,b,b,b\n" + CSV,
    "totals and a remark": CSV + "Total,1,2,3,4,5,6\nSource: our lab\n",
    "annotation columns": TABLE.assign(Description="a, b", Length=900, Mean=8.5).to_csv(),
    "statistics": TABLE.assign(gc_content=0.4, mean_ctrl=8, log2FC_a_vs_b=1.5, t_pval=0.1).to_csv(),
    "STAR's tallies": LINES[0] + "N_unmapped,9,9,8,9,9,7\n" + "".join(LINES[1:]),
    "full names and some ids": TABLE.rename_axis(None)
    .assign(gene_name="a gene", entrez=[948, *[""] * 7])
    .to_csv(),
    "names last": TABLE.reset_index().iloc[:, [1, 2, 3, 4, 5, 6, 0]].to_csv(index=False),
    "lower case": TABLE.rename(index=str.lower).to_csv(),
    "gct": "#1.2\n8\t6\n" + TABLE.assign(Description="na").rename_axis("Name").to_csv(sep="\t"),
    "Excel's Unicode text": TABLE.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "every cell quoted": TABLE.to_csv(quoting=csv.QUOTE_ALL),
    "gzip": gzip.compress(CSV.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_a_table_gives_the_same_genes(saved, form):
    assert prepare(read_study(saved(FORMS[form]))).expression.to_dict() == TABLE.T.to_dict()


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), ("\t", "."), (";", ","), (" ", ".")])
@pytest.mark.parametrize("oddity", ["", "a gap", "a rare gap", "blank rows", "a remark", "two lines"])
def test_a_long_table_is_read_exactly_whatever_lies_far_down(saved, monkeypatch, sep, decimal, oddity):
    monkeypatch.setattr(rows, "BLOCK_BYTES", 5000)
    table = pd.concat([LONG, LONG.add_prefix("H", axis=0)]) / 3
    table.iloc[500, 2] = np.nan if "gap" in oddity else 1
    remarks = np.where((np.arange(900) == 398) & (oddity == "two lines") & (sep != "\t"), "a\nb", "a, b; c")
    text = table.assign(about=remarks).to_csv(
        sep=sep, decimal=decimal, na_rep="?" if "rare" in oddity else "NA"
    )
    extra = {"blank rows": sep * 7 + "\n", "a remark": "#checked" + sep * 7 + "\n"}.get(oddity, "")
    study = read_study(saved(text.replace("HG70" + sep, extra + "HG70" + sep)))
    assert study.expression.columns.tolist() == table.index.tolist()
    np.testing.assert_array_equal(study.expression, table.T)


def test_a_word_far_down_is_named(saved):
    with pytest.raises(RobcovError, match="in row 'G440' and column 'GSM1'"):
        read_study(saved(LONG.to_csv().replace("G440,", "G440,x")))


def test_a_workbook_is_read_from_its_largest_sheet(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "study.xlsx") as workbook:
        pd.DataFrame({"About": ["Our study"]}).to_excel(workbook, sheet_name="Notes")
        TABLE.to_excel(workbook, sheet_name="Values", startrow=2, startcol=1)
    study = read_study(path)
    assert study.expression.to_dict() == TABLE.T.to_dict()
    assert "'Values'" in study.notes[0]
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(RobcovError, match="cut off or corrupt"):
        read_study(path)


def test_featurecounts_output_is_counts_and_matches_its_sample_sheet(saved):
    about = pd.DataFrame(
        {"Chr": "1", "Start": 11, "End": "40;90", "Strand": "+", "Length": 1500}, TABLE.index
    )
    table = about.join(COUNTS.rename(columns="/runs/{}.sorted.bam".format)).rename_axis("Geneid")
    path = saved('# Program:featureCounts v2; Command:"featureCounts" "-a"\n' + table.to_csv(sep="\t"))
    sheet = saved("group,name\n" + "".join(f"g{at},s{at}\n" for at in range(6, 0, -1)), "sheet.csv")
    study = read_study(path, sample_sheet=sheet)
    np.testing.assert_array_equal(study.expression, COUNTS.T)
    assert study.samples["group"].tolist() == [f"g{at}" for at in range(1, 7)]
    assert prepare(study).scale == "counts"


def test_leading_zeros_and_a_gene_called_na_survive(saved):
    table = TABLE.set_axis([f"00{at}" for at in range(6)], axis=1).rename(index={"LPL": "NA"})
    for text in (table.to_csv(), table.T.to_csv()):
        genes = prepare(read_study(saved(text))).expression
        assert genes.index.tolist() == list(table)
        assert genes["NA"].tolist() == TABLE.loc["LPL"].tolist()


def test_columns_about_samples_become_characteristics(saved):
    study = read_study(saved(TABLE.T.assign(age=range(30, 36), tissue=list("aabbab")).to_csv()))
    assert list(study.expression) == GENES
    assert study.samples.loc["S3"].to_dict() == {"age": "32", "tissue": "b"}


def test_a_first_column_of_ages_does_not_name_the_samples(saved):
    table = TABLE.T.rename_axis("sample").reset_index().set_axis(range(30, 36)).rename_axis("age")
    assert read_study(saved(table.to_csv())).samples["age"]["S3"] == "32"


def test_a_row_of_groups_under_the_header_becomes_a_characteristic(saved):
    study = read_study(saved("".join([LINES[0], "state,a,a,a,b,b,b\n", *LINES[1:]])))
    assert study.samples["state"].tolist() == list("aaabbb")


def test_a_table_of_probes_takes_a_platform(saved):
    path = saved(BY_PROBE.to_csv())
    with pytest.raises(RobcovError, match="not names of genes"):
        prepare(read_study(path))
    assert list(prepare(read_study(path, saved(platform_table(PROBES), "platform.txt"))).expression) == GENES


def test_an_unclear_orientation_is_asked_for(saved):
    path = saved(expression(list("abcdefg"), 6).set_axis(list("uvwxyz"), axis=1).to_csv())
    with pytest.raises(RobcovError, match="not clear whether the genes"):
        read_study(path)
    assert list(read_study(path, genes_in="columns").expression) == list("uvwxyz")


def test_thousands_separators_are_read_when_they_can_only_be_that(saved):
    table = (2**TABLE * 4).round(2)
    assert read_study(saved(table.map("{:,.2f}".format).to_csv())).expression.to_dict() == table.T.to_dict()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV[:-20], "cut off or corrupt"),
        (CSV.replace("LPL,", "LPL,1,"), "row 'LPL' has 8 cells under 7 headings"),
        (CSV.replace("LPL,", '"LPL,'), "quotation mark"),
        (
            CSV.replace("LPL,", "LPL,about "),
            "'about .*' where a number should be, in row 'LPL' and column 'S1'",
        ),
        (CSV.replace("S2", "S1"), "several samples called S1"),
        (CSV.replace("S2", ""), "has no name"),
        ("".join(LINES[1:]), "has no header"),
        (COUNTS.to_csv(header=False), "has no header"),
        (LINES[0], "no rows"),
        (TABLE.to_csv(index=False), "no column of gene or sample names"),
        ((COUNTS // 2).map("{:,}".format).to_csv(sep="\t"), "decimal mark or a thousands separator"),
        (
            COUNTS.clip(upper=900).to_csv().replace(",900", ",1.740", 1),
            "decimal mark or a thousands separator",
        ),
        (b"%PDF-1.7 " + CSV.encode(), "Save it as CSV UTF-8"),
    ],
    ids=range(13),
)
def test_a_faulty_table_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(RobcovError, match=message):
        read_study(saved(content))


def with_sheet(saved, sheet, table=TABLE, **layout):
    return read_study(saved(table.to_csv()), sample_sheet=saved(sheet, "sheet.csv"), **layout)


def test_a_sheet_is_matched_by_name_and_absent_samples_are_named(saved):
    study = with_sheet(
        saved, "Our samples\nid;Sex\nS3;Female\nS9;male\nS1;female\nS2;female\n", sample_columns="*"
    )
    assert study.samples["Sex"].fillna("").tolist() == ["female"] * 3 + [""] * 3
    assert "no row for 3 of the 6 samples (S4, S5, S6)" in study.warnings[0]


def test_names_that_r_or_excel_changed_still_match_the_sheet(saved):
    table = TABLE.set_axis(["X1", "X2", "003", "a.4", "a.5", "a.6"], axis=1)
    study = with_sheet(saved, "id,n\n1,p\n2,q\n3,r\na-4,s\na 5,t\nA_6,u\n", table)
    assert "".join(study.samples["n"]) == "pqrstu"


def test_a_series_matrix_serves_as_the_sheet_of_its_counts(saved):
    matrix = series_matrix(BY_GENE[:0], characteristics=[[f"n: {name}" for name in BY_GENE]])
    assert with_sheet(saved, matrix, BY_GENE).samples["n"].tolist() == list(BY_GENE)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,sex\nA,f\nB,m\n", "No column of sheet.csv"),
        ("id,sex\nS1,f\nS1,m\n", "different rows for sample 'S1'"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused(saved, sheet, message):
    with pytest.raises(RobcovError, match=message):
        with_sheet(saved, sheet, sample_columns="*")


NUMBERED = TABLE.set_axis(list("123456"), axis=1)


def test_numbered_samples_are_not_matched_on_a_sheets_row_numbers(saved):
    sheet = pd.DataFrame({"sample": [4, 2, 6, 1, 3, 5], "arm": list("dbface")}, range(1, 7))
    assert "".join(with_sheet(saved, sheet.to_csv(), NUMBERED).samples["arm"]) == "abcdef"
    with pytest.raises(RobcovError, match="Head the right one 'sample'"):
        with_sheet(saved, sheet.rename(columns={"sample": "array"}).to_csv(), NUMBERED)


def test_a_sheets_decimal_commas_are_numbers(saved):
    sheet = pd.DataFrame({"rin": [7.5, 8, 9.25, 6, 7, 8]}, list(TABLE))
    assert with_sheet(saved, sheet.to_csv(sep=";", decimal=",")).samples.astype(float).equals(sheet)


def test_a_dash_is_a_group_beside_a_plus_and_a_gap_among_numbers(saved):
    sheet = pd.DataFrame({"LPS": list("+-+-+-"), "age": list("45-678")}, list(TABLE))
    assert with_sheet(saved, sheet.to_csv()).samples.fillna("?").apply("".join).tolist() == [
        "+-+-+-",
        "45?678",
    ]


@pytest.mark.parametrize("counts", [COUNTS, LONG.add_suffix("_at", axis=0)])
def test_expression_that_is_given_as_the_sheet_is_called_so(saved, counts):
    with pytest.raises(RobcovError, match="holds numbers for genes, so it is not a sample sheet"):
        with_sheet(saved, counts.to_csv())


@pytest.mark.parametrize(
    "note",
    [
        "The data are on the server.\n",
        "Dear all,\n6 arrays are in, as you asked, and\nwe ran 12 more on Monday.\nBest wishes\n",
        'To do\nrun samples 1 to 12 again\nask for the "new\nprimers\n',
    ],
)
def test_a_note_is_not_called_cut_off(saved, note):
    with pytest.raises(RobcovError, match=r"is not a table"):
        read_study(saved(note))


def test_rows_that_omit_a_last_sample_are_read_with_a_warning(saved):
    table = LONG.copy()
    table.iloc[[3, 300, 449], -1] = np.nan
    study = read_study(saved(table.to_csv(lineterminator="\n").replace(",\n", "\n")))
    np.testing.assert_array_equal(study.expression, table.T)
    assert "row 'G3' has 6 cells" in study.warnings[0]


def test_numbers_of_17_digits_are_read_exactly(saved):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.lognormal(0, 5, (3000, 6)), columns=list(TABLE)).add_prefix("gene", axis=0)
    np.testing.assert_array_equal(read_study(saved(table.to_csv())).expression, table.T)
