"""KEGG's pathways, for any organism. KEGG's lists may not be redistributed, so users fetch their own."""

import re
from contextlib import suppress

from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.settings import GeneSet
from robcov.studies import limits
from robcov.studies.formats.streams import is_web_page
from robcov.studies.remote.downloads import NotFound, Remote, Service

INTERVAL = 0.4  # KEGG allows three calls a second
KEGG = Service("KEGG", "ROBCOV_KEGG_URL", INTERVAL)
HOME = "https://rest.kegg.jp"
KEGG_TERMS = (
    "KEGG is © Kanehisa Laboratories. Its API is for academic use by academic users only, and offering a "
    "service that is built on it needs a licence: https://www.kegg.jp/kegg/legal.html"
)
_ORGANISM = re.compile(r"[a-z]{3,4}")


def kegg_id(text: str) -> str | None:
    """A pathway's id in its usual form, such as hsa04620, or None if the text is not one."""
    match = re.fullmatch(r"(?:path:)?((?:ko|[a-z]{3,4})[0-9]{5})", text.strip().lower())
    return match[1] if match else None


def _is_whole(head: bytes, tail: bytes) -> bool:
    """A list has no closing line, but its last row must end as rows do."""
    ended = re.search(rb"(\n|\)|path:[a-z]+\d{5})\Z", tail[-20:])
    return not is_web_page(head) and b"\t" in head and bool(ended)


def _rows(path: str) -> list[list[str]]:
    remote = Remote(
        KEGG, HOME, path, f"kegg_{path.replace('/', '_')}.tsv", _is_whole, limits.MAX_METADATA_BYTES
    )
    lines = remote.get().read(limits.MAX_METADATA_BYTES).decode("utf-8", "replace").splitlines()
    return [line.split("\t") for line in lines if "\t" in line]


def _bare(identifier: str) -> str:
    return identifier.split(":", 1)[-1].strip()


def without_organism(name: str) -> str:
    return name.rsplit(" - ", 1)[0].strip()


def kegg_organisms() -> dict[str, str]:
    """The name for each organism's code."""
    entries = (
        re.fullmatch(r"([a-z]{3,4})(?:,[^;]*;|;|\t)\s*([^\t]+).*", "\t".join(row[1:]))
        for row in _rows("list/genome")
    )
    return {entry[1]: entry[2] for entry in entries if entry}


def kegg_pathways(organism: str = "hsa") -> dict[str, str]:
    """The name for each pathway's id."""
    if _ORGANISM.fullmatch(code := organism.strip().lower()):
        with suppress(NotFound):
            return {_bare(row[0]): without_organism(row[1]) for row in _rows(f"list/pathway/{code}")}
    raise RobcovError(
        f"KEGG has no organism '{brief(organism)}'. Use a code such as hsa (human) or mmu (mouse)."
    )


def search_kegg(text: str, organism: str = "hsa") -> dict[str, str]:
    """The pathways whose name or id has every word of `text`.

    Parameters
    ----------
    text : str
    organism : str, default="hsa"

    Examples
    --------
    >>> list(robcov.studies.search_kegg("toll-like"))
    ['hsa04620']
    """
    words = text.lower().replace("path:", "").split()
    pathways = kegg_pathways(organism).items()
    return {
        pathway: name
        for pathway, name in pathways
        if all(word in f"{pathway} {name}".lower() for word in words)
    }


def fetch_pathway(pathway: str) -> GeneSet:
    """One pathway, from lists that cover all of its organism's, so that the next needs no call."""
    organism, number = pathway[:-5], pathway[-5:]
    if organism in ("map", "ko"):
        raise RobcovError(
            f"{pathway} belongs to no organism. Use hsa{number} for human or mmu{number} for mouse."
        )
    names = kegg_pathways(organism)
    if pathway not in names:
        raise RobcovError(f"Unknown pathway '{pathway}': KEGG does not list it. Check the id.")
    if not (sets := _gene_sets(organism, {pathway: names[pathway]})):
        raise RobcovError(f"KEGG lists no genes for {pathway}. Choose another pathway.")
    return sets[0]


def fetch_pathways(organism: str) -> tuple[GeneSet, ...]:
    """All of an organism's pathways that have genes."""
    return _gene_sets(organism.strip().lower(), kegg_pathways(organism))


def _gene_sets(organism: str, names: dict[str, str]) -> tuple[GeneSet, ...]:
    members: dict[str, list[str]] = {}
    for row in _rows(f"link/{organism}/pathway"):
        pathway, gene = sorted(map(_bare, row[:2]), key=lambda name: name not in names)
        if pathway in names:
            members.setdefault(pathway, []).append(gene)
    genes = list({gene for listed in members.values() for gene in listed})
    named = dict(
        zip(genes, genes if organism == "hsa" or not genes else _named(genes, organism), strict=True)
    )
    return tuple(
        GeneSet(name=names[pathway], id=pathway, genes=tuple(dict.fromkeys(named[gene] for gene in listed)))
        for pathway, listed in members.items()
    )


def _named(genes: list[str], organism: str) -> list[str]:
    """Each gene's symbol, Entrez id and own id. Human genes need none of this: their own ids are Entrez's."""
    # The last cell reads "Tlr4, Lps, Ly87; toll-like receptor 4", or has only the description.
    symbols = {
        _bare(row[0]): re.match(r"([^\s,;]+)(?:,[^;]*)?;", row[-1]) for row in _rows(f"list/{organism}")
    }
    entrez = {}
    if not all(map(str.isdigit, genes)):
        with suppress(NotFound):
            for row in _rows(f"conv/ncbi-geneid/{organism}"):
                own, other = sorted(row[:2], key=lambda name: name.startswith("ncbi-geneid:"))
                entrez[_bare(own)] = _bare(other)
    names = ([match[1] if (match := symbols.get(gene)) else "", gene, entrez.get(gene)] for gene in genes)
    return ["|".join(filter(None, each)) for each in names]
