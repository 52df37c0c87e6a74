"""Table 3 in LaTeX."""

import unicodedata

from robcov.estimators import catalogue
from robcov.export.tables import counts_tables, readable
from robcov.messages import printable
from robcov.networks.analysis import Analysis

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"  # those that have a command
_SET_AS_TEXT = "ßæÆøØłŁœŒ–—‘’“”"
_ACCENTS = {*"\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"}


def _escaped(text: str) -> str:
    """A character that LaTeX cannot set without a package is given by its number."""

    def typeset(character: str) -> str:
        base, *marks = list(unicodedata.normalize("NFD", character))
        if character in _GREEK:
            name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
            return f"$\\{name.title() if character.isupper() else name}$"
        if character in _SET_AS_TEXT or (
            base.isascii() and set(marks) <= _ACCENTS and ord(character) < 0x180
        ):
            return character.translate(_LATEX)
        return f"[U+{ord(character):04X}]"

    return "".join(map(typeset, unicodedata.normalize("NFKC", text)))


def latex(analysis: Analysis) -> bytes:
    """It needs no package."""
    lines = []
    for title, counts in counts_tables(analysis).items():
        title = title.replace("lambda", r"$\lambda$")
        lines += [r"\hline", rf"\multicolumn{{6}}{{l}}{{\textit{{{title}}}}} \\"]
        for method, *cells in readable(counts.drop(columns="chance_share")).to_numpy():
            lines.append(" & ".join([catalogue.title(method), *cells]).translate({ord("%"): r"\%"}) + r" \\")
    caption = printable(
        f"Connections within and between pathways ({'; '.join(analysis.table.pathways)}) in "
        f"{analysis.study.name}: {len(analysis.values)} samples, {len(analysis.genes)} genes. "
        f"By chance, {analysis.membership.chance_share:.0%} would lie within a pathway."
    )
    head = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escaped(caption)}}}",
        r"\begin{tabular}{lrrrrr}",
        r"\hline",
        r"Method & Within & Between & Total & Share within & $\lambda$ \\",
    ]
    return "\n".join([*head, *lines, r"\hline", r"\end{tabular}", r"\end{table}", ""]).encode()
