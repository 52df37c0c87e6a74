"""Where GEO keeps a study's files, and which of them to take."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats.streams import Input, is_web_page
from robcov.studies.remote.downloads import NotFound, Remote, Service, Unavailable
from robcov.studies.study import SeveralPlatforms

GEO = Service("GEO", "ROBCOV_GEO_URL", interval=0.1)
_FILES, _PAGES = "https://ftp.ncbi.nlm.nih.gov/geo", "https://www.ncbi.nlm.nih.gov/geo"
_AT_NCBI = re.compile(r"(\w+://)?(www\.|ftp\.)?ncbi\.nlm\.nih\.gov/", re.IGNORECASE)
_FOLDERS = {"GSE": "series", "GDS": "datasets", "GPL": "platforms"}


def accession(text: str, *prefixes: str) -> str | None:
    """The accession, also out of a pasted address. It is the only text of a user's that enters ours."""
    name = rf"({'|'.join(prefixes)}) ?([1-9][0-9]{{0,8}})"
    form = rf"\S*?[=/]{name}(?:[-_./&#]\S*)?" if _AT_NCBI.match(text := text.strip()[:500]) else name
    match = re.fullmatch(form, text, re.ASCII | re.IGNORECASE)
    return match[1].upper() + match[2] if match else None


def platform_accession(text: str) -> str:
    if (platform := accession(text, "GPL")) is None:
        raise RobcovError(f"'{brief(text)}' is not a platform. Give an accession such as GPL96, or a file.")
    return platform


def _file(owner: str, folder: str, name: str, is_whole: Callable[[bytes, bytes], bool]) -> Remote:
    stub = re.sub(r"\d{1,3}$", "nnn", owner)
    return Remote(GEO, _FILES, f"{_FOLDERS[owner[:3]]}/{stub}/{owner}/{folder}/{name}", name, is_whole)


def _whole_matrix(head: bytes, tail: bytes) -> bool:
    return tail.rstrip().lower().endswith(b"!series_matrix_table_end")


def _whole_soft(head: bytes, tail: bytes) -> bool:
    """A table ends with its marker; only the oldest DataSets, and platforms with no table, have none."""
    if not (head.lstrip().startswith(b"^") and tail.endswith(b"\n")):
        return False
    unmarked = b"_table_begin" not in head and b"\nID_REF\t" in head
    return unmarked or tail.rstrip().lower().endswith((b"_table_end", b"_data_row_count = 0"))


def series_matrix(series: str, platform: str = "") -> Remote:
    name = f"{series}-{platform}" if platform else series
    return _file(series, "matrix", f"{name}_series_matrix.txt.gz", _whole_matrix)


def dataset(name: str) -> Remote:
    return _file(name, "soft", f"{name}.soft.gz", _whole_soft)


def curated_platform(platform: str) -> Remote:
    return _file(platform, "annot", f"{platform}.annot.gz", _whole_soft)


def submitted_platform(platform: str) -> Remote:
    path = f"query/acc.cgi?targ=self&acc={platform}&form=text&view=full"
    return Remote(GEO, _PAGES, path, f"{platform}.txt", _whole_soft)


def counts(series: str) -> Remote:
    name = f"{series}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    path = f"download/?type=rnaseq_counts&acc={series}&format=file&file={name}"
    return Remote(
        GEO, _PAGES, path, name, lambda head, tail: head.startswith(b"GeneID\t") and tail.endswith(b"\n")
    )


def _listing(series: str) -> Remote:
    def is_whole(head: bytes, tail: bytes) -> bool:
        # NCBI closes the list of files, but not the page.
        closed = not is_web_page(head) or re.search(rb"(?i)</(pre|table|ul|body)>", tail)
        return b"_series_matrix.txt.gz" in head and bool(closed)

    return replace(
        _file(series, "matrix", "", is_whole), name=f"{series}_files.html", limit=limits.MAX_LINE_BYTES
    )


def _first_of(*remotes: Remote) -> Input | None:
    """The first file that exists. The cache is asked for each first, so that this works offline."""
    for remote in remotes:
        if file := remote.cached():
            return file
    for remote in remotes:
        with suppress(NotFound):
            return remote.get()
    return None


def fetch_series(series: str, platform: str = "") -> Input:
    """The series matrix. Only a series with several platforms has the platform in its files' names."""
    only, listing = series_matrix(series), _listing(series)
    if platform or not listing.cached():
        found = _first_of(series_matrix(series, platform), only) if platform else _first_of(only)
        if found:
            return found
    if (page := _first_of(listing)) is None:
        raise NotFound(f"GEO has no public series {series}. Check the accession.")
    pattern = rf"{series}-(GPL[0-9]{{1,9}})_series_matrix\.txt\.gz"
    choices = set(re.findall(pattern, page.read(limits.MAX_LINE_BYTES).decode("utf-8", "replace")))
    if len(choices) > 1 and platform not in choices:
        raise SeveralPlatforms(series, tuple(sorted(choices, key=lambda name: int(name[3:]))), platform)
    return series_matrix(series, platform if platform in choices else next(iter(choices), "")).get()


def fetch_dataset(name: str) -> Input:
    if (file := _first_of(dataset(name))) is None:
        raise NotFound(f"GEO has no DataSet {name}. Check the accession.")
    return file


def fetch_platform(platform: str) -> Input:
    """NCBI's curated annotation, which many platforms lack, or else the submitter's table."""
    curated, submitted = curated_platform(platform), submitted_platform(platform)
    try:
        file = _first_of(curated, submitted)
    except Unavailable as error:
        # The two come from different hosts, and one may refuse while the other serves.
        if error.url != curated.url or (file := _first_of(submitted)) is None:
            raise
    if file is None:
        raise NotFound(f"GEO has no table for {platform}. Give a table of probes and genes as the platform.")
    return file
