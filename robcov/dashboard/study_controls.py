"""Choosing the study: a demo, a GEO accession, the visitor's files, or the paper's own."""

import streamlit as st

from robcov.dashboard.inputs import Inputs, attempt, control, forget_unused_files, plain, uploaded
from robcov.errors import RobcovError
from robcov.settings import File, Genes, Preparation, Settings, Source
from robcov.studies import DEMOS, KEGG_TERMS, PAPER, SeveralPlatforms, TooFewGenes
from robcov.studies.paper import paper_files, paper_group

_FALLBACK_GENES = 100
_LAYOUTS = {"auto": "Tell from the names", "rows": "In rows", "columns": "In columns"}


def study_controls(inputs: Inputs) -> None:
    study = inputs.settings.source.study
    titles: dict[str | File, str] = {name: demo.title for name, demo in DEMOS.items()}
    titles.setdefault(study, inputs.prepared.study.name)
    options = list(titles)
    control(
        "study",
        study,
        lambda key: st.selectbox(
            "Study", options, options.index(study), format_func=titles.__getitem__, key=key
        ),
        lambda name: _open(inputs, Source(study=name)),
    )
    row = st.container(horizontal=True, gap="small")
    if row.button("Open a study", help="From a GEO accession, or from your own files."):
        _open_dialog(inputs)
    if row.button(
        "The paper's analysis", type="tertiary", help="GSE20129 and two KEGG pathways, from their sites."
    ):
        problem = None
        with attempt():
            try:
                _open_paper(inputs, PAPER)
            except RobcovError as error:
                problem = str(error).partition(". ")[0]
        if problem:
            _paper_dialog(inputs, problem)
    if st.session_state.pop("genes replaced", False):
        st.info(
            f"This study lacks the chosen pathways, so its {_FALLBACK_GENES} most variable genes are shown."
        )


def _open(inputs: Inputs, source: Source) -> None:
    """Choices about the last study's samples do not carry over. Its pathways do, if this study has them."""
    settings = inputs.settings.replace(source=source, preparation=Preparation())
    try:
        inputs.adopt(settings)
    except TooFewGenes:
        inputs.adopt(settings.replace(genes={"pathways": (), "most_variable": _FALLBACK_GENES}))
        st.session_state["genes replaced"] = True


def _open_paper(inputs: Inputs, settings: Settings) -> None:
    inputs.adopt(settings)
    inputs.adopt(settings.replace(preparation={"keep": paper_group(inputs.prepared.study.samples)}))
    st.rerun()


@st.dialog("Open a study", width="medium")
def _open_dialog(inputs: Inputs) -> None:
    from_geo, from_files = st.tabs(["From GEO", "From your files"])
    with from_geo:
        with st.form("accession", border=False):
            accession = st.text_input("GEO accession", placeholder="GSE20129 or GDS507", max_chars=30)
            submitted = st.form_submit_button("Fetch", type="primary")
        _open_choosing_platform(inputs, Source(study=accession.strip().upper()), submitted, "geo")
    with from_files:
        study = st.file_uploader(
            "Expression", help="A table in CSV, TSV or xlsx, or a GEO series matrix or SOFT file."
        )
        left, right = st.columns(2)
        platform = left.file_uploader(
            "Platform (optional)",
            help="A table of probes and their genes. For a GEO file it is fetched if absent.",
        )
        sheet = right.file_uploader(
            "Sample sheet (optional)", help="One row a sample, with its group, batch and so on."
        )
        genes_in = st.radio(
            "Where are the genes?", list(_LAYOUTS), format_func=_LAYOUTS.__getitem__, horizontal=True
        )
        if st.button("Analyse", type="primary", disabled=study is None):
            files = [uploaded(inputs, each) for each in (study, platform, sheet)]
            forget_unused_files(inputs, files)
            values = dict(zip(("study", "platform", "sample_sheet"), files, strict=True))
            st.session_state["offered"] = Source.checked(values | {"genes_in": genes_in})
            _open_choosing_platform(inputs, st.session_state["offered"], True, "files")
        elif study and "offered" in st.session_state:
            _open_choosing_platform(inputs, st.session_state["offered"], False, "files")


def _open_choosing_platform(inputs: Inputs, source: Source, submitted: bool, key: str) -> None:
    if submitted:
        with attempt():
            try:
                _open(inputs, source)
            except SeveralPlatforms as several:
                st.session_state[f"{key} platforms"] = source, several.choices
            else:
                st.rerun()
    asked, choices = st.session_state.get(f"{key} platforms", (None, ()))
    if asked == source:
        st.write("This series was measured on several platforms. Choose one:")
        row = st.container(horizontal=True)
        for platform in [name for name in choices if row.button(plain(name), key=f"{key} {name}")]:
            with attempt():
                _open(inputs, source.replace(platform=platform))
                st.rerun()


@st.dialog("The paper's analysis", width="medium")
def _paper_dialog(inputs: Inputs, problem: str) -> None:
    st.warning(f"{plain(problem)}. Download these three files on any computer, and drop each in its place.")
    uploads = [
        st.file_uploader(f"{role.capitalize()}: [{plain(address.split('/')[-1])}]({address})")
        for role, address in paper_files().items()
    ]
    st.caption(KEGG_TERMS)
    if st.button("Analyse", type="primary", disabled=not all(uploads)):
        study, platform, gene_sets = files = [uploaded(inputs, each) for each in uploads]
        forget_unused_files(inputs, files)
        with attempt():
            genes = Genes(pathways=PAPER.genes.pathways, gene_sets=gene_sets)
            _open_paper(inputs, PAPER.replace(source={"study": study, "platform": platform}, genes=genes))
