"""A server on loopback that mimics GEO and KEGG, and small made-up files for it to serve.

with serving(monkeypatch) as services:
    services.add_two_platform_series("GSE20129")
    services.add_kegg()
"""

import gzip
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd

from robcov.studies.genes.gene_sets import wikipathways
from robcov.studies.genes.names import human_symbols

CAPTCHA = b"<!DOCTYPE html>\n<html><body>Are you a robot?</body></html>\n"
FORBIDDEN = b'<?xml version="1.0"?>\n<html><body>Error 403</body></html>\n'
# KEGG's own lists may not be redistributed, so WikiPathways sets stand in under KEGG's ids.
STAND_INS = {"04620": "WP75", "03320": "WP3942", "04110": "WP179"}


def stand_in(number):
    return next(each for each in wikipathways() if each.id == STAND_INS[number])


def pathway_symbols():
    return sorted(
        set(human_symbols(gene for number in STAND_INS for gene in stand_in(number).genes).values())
    )


def expression(rows, n_samples, seed=0):
    """Rows × samples on a log scale, with some correlation."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(len(rows), 3)) @ rng.normal(size=(3, n_samples))
    values = rng.uniform(6, 11, (len(rows), 1)) + 0.2 * shared + 0.4 * rng.normal(size=shared.shape)
    return pd.DataFrame(values.round(4), rows, [f"GSM{1000 * seed + 1 + i}" for i in range(n_samples)])


def series_matrix(table, series="GSE1", platform="GPL1", characteristics=(), kind="array", **fields):
    """The text of a series matrix. `characteristics` has a list of cells for each line."""
    sample_fields = {
        "geo_accession": list(table),
        "type": "SRA" if kind == "high throughput sequencing" else "RNA",
        "organism_ch1": "Homo sapiens",
        "platform_id": platform,
        "data_row_count": len(table),
    } | fields
    lines = [
        ("!Series_title", ["A made-up study"]),
        ("!Series_geo_accession", [series]),
        ("!Series_summary", ["Random numbers under real gene names."]),
        ("!Series_type", [f"Expression profiling by {kind}"]),
        *(
            (f"!Sample_{k}", v if isinstance(v, list) else [v] * table.shape[1])
            for k, v in sample_fields.items()
        ),
        *(("!Sample_characteristics_ch1", cells) for cells in characteristics),
    ]
    head = "".join("\t".join([name, *(f'"{cell}"' for cell in cells)]) + "\n" for name, cells in lines)
    body = table.to_csv(sep="\t", index_label="ID_REF", lineterminator="\n")
    return f"{head}!series_matrix_table_begin\n{body}!series_matrix_table_end\n".encode()


def platform_table(symbols, platform="GPL1", column="Gene Symbol"):
    """The SOFT text of a platform, from each probe's symbol."""
    rows = "".join(f"{probe}\t{symbol}\n" for probe, symbol in symbols.items())
    return (
        f"^PLATFORM = {platform}\n!platform_table_begin\nID\t{column}\n{rows}!platform_table_end\n".encode()
    )


def family_soft(table, symbols, series="GSE1", platform="GPL1"):
    listed = "".join(f"!Series_sample_id = {name}\n" for name in table)
    samples = (
        f"^SAMPLE = {name}\n!Sample_platform_id = {platform}\n!Sample_data_row_count = {len(column)}\n"
        "!sample_table_begin\nID_REF\tVALUE\n"
        + column.to_csv(sep="\t", header=False, lineterminator="\n")
        + "!sample_table_end\n"
        for name, column in table.items()
    )
    return (
        f"^SERIES = {series}\n{listed}".encode()
        + platform_table(symbols, platform)
        + "".join(samples).encode()
    )


def geo_path(owner, folder, name=""):
    kind = {"GSE": "series", "GDS": "datasets", "GPL": "platforms"}[owner[:3]]
    return f"/geo/{kind}/{re.sub(r'[0-9]{1,3}$', 'nnn', owner)}/{owner}/{folder}/{name}"


class Services:
    """`files` maps a path to its content. `faults[path]` lists what goes wrong with the next requests."""

    def __init__(self, tls=None):
        self.files, self.faults, self.requests, self.times = {}, defaultdict(list), [], []
        self.released = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.services = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = address = f"http{'s' * bool(tls)}://127.0.0.1:{self._server.server_port}"
        self.environment = {"ROBCOV_GEO_URL": f"{address}/geo", "ROBCOV_KEGG_URL": f"{address}/kegg"}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def add_series(self, series, matrices):
        """Serve one series matrix, or a dict of them by platform. Returns the last one's path."""
        by_platform = matrices if isinstance(matrices, dict) else {"": matrices}
        links = ""
        for platform, content in by_platform.items():
            name = f"{series}{platform and '-'}{platform}_series_matrix.txt.gz"
            self.files[path := geo_path(series, "matrix", name)] = _gzipped(content)
            links += f'<a href="{name}">{name}</a>\n'
        # As NCBI's, the page ends at a footer, and closes neither its body nor itself.
        page = f'<!DOCTYPE HTML>\n<html>\n<body>\n<pre>{links}<hr></pre>\n<a href="/policy">Policy</a>\n'
        self.files[geo_path(series, "matrix")] = page.encode()
        return path

    def add_platform(self, platform, content, curated=True):
        if curated:
            path, content = geo_path(platform, "annot", f"{platform}.annot.gz"), _gzipped(content)
        else:
            path = f"/geo/query/acc.cgi?targ=self&acc={platform}&form=text&view=full"
        self.files[path] = content
        return path

    def add_dataset(self, name, content):
        self.files[geo_path(name, "soft", f"{name}.soft.gz")] = _gzipped(content)

    def add_counts(self, series, content):
        name = f"{series}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
        path = f"/geo/download/?type=rnaseq_counts&acc={series}&format=file&file={name}"
        self.files[path] = _gzipped(content)

    def add_two_platform_series(self, series="GSE20129"):
        """60 samples on GPL6104, 48 of them with "calcium: high", and 20 on GPL10558."""
        symbols = {f"ILMN_{at}": symbol for at, symbol in enumerate(pathway_symbols())}
        matrices = {}
        for seed, (platform, high, low) in enumerate([("GPL6104", 48, 12), ("GPL10558", 10, 10)]):
            groups = ["calcium: high"] * high + ["calcium: low"] * low
            table = expression(list(symbols), high + low, seed)
            both = b'!Series_platform_id\t"GPL6104"\n!Series_platform_id\t"GPL10558"\n'
            matrices[platform] = both + series_matrix(table, series, platform, [groups])
            self.add_platform(platform, platform_table(symbols, platform), curated=bool(seed))
        self.add_series(series, matrices)

    def add_kegg(self):
        """Three pathways each for human and mouse, whose genes get made-up ids."""
        species = {"hsa": "Homo sapiens (human)", "mmu": "Mus musculus (house mouse)"}
        lists = {
            "list/genome": [
                (f"T0100{at}", f"{code}; {name}") for at, (code, name) in enumerate(species.items())
            ]
        }
        for code, name in species.items():
            prefix = "" if code == "hsa" else "9999"
            lists[f"list/pathway/{code}"] = [(code + n, f"{stand_in(n).name} - {name}") for n in STAND_INS]
            lists[f"link/{code}/pathway"] = [
                (f"path:{code}{n}", f"{code}:{prefix}{gene}") for n in STAND_INS for gene in stand_in(n).genes
            ]
        symbols = human_symbols(gene for n in STAND_INS for gene in stand_in(n).genes)
        lists["list/mmu"] = [
            (f"mmu:9999{gene}", "CDS", "1", f"{s.capitalize()}, Old1; a gene") for gene, s in symbols.items()
        ]
        for path, rows in lists.items():
            self.files[f"/kegg/{path}"] = "".join("\t".join(row) + "\n" for row in rows).encode()


def _gzipped(content):
    return content if content.startswith(b"\x1f\x8b") else gzip.compress(content, 1, mtime=0)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        services = self.server.services
        services.requests.append(self.path)
        services.times.append(time.monotonic())
        content = services.files.get(self.path)
        fault = services.faults[self.path].pop(0) if services.faults[self.path] else None
        with suppress(ConnectionError):
            if isinstance(fault, int):
                self._send(
                    fault, FORBIDDEN if fault == 403 else b"", {"Retry-After": "1"} if fault == 429 else {}
                )
            elif fault == "captcha":
                self._send(200, CAPTCHA)
            elif content is None:
                self._send(400 if self.path.startswith("/kegg") else 404, b"")
            else:
                self._send_file(content, fault)

    def do_CONNECT(self):
        """As a proxy, the server wants a password and passes nothing on."""
        self._send(407, b"")

    def _send_file(self, content, fault):
        half = content[: len(content) // 2]
        if fault in ("drop", "stall"):
            self._send(200, half, {"Content-Length": len(content)})
            if fault == "stall":
                self.server.services.released.wait(30)
        elif fault == "trickle":
            self._send(200, b"", {"Content-Length": len(content)})
            while not self.server.services.released.wait(0.02):
                self.wfile.write(b"0")
        elif fault == "cut":  # and the length agrees, so that only the content can tell
            self._send(200, half)
        elif fault == "hang up":  # after a whole line, and with no length given
            self._send(200, half[: half.rfind(b"\n") + 1], {"Content-Length": None})
        elif fault == "drop a chunk":
            chunk = b"%x\r\n%b\r\n" % (len(half), half)
            self._send(200, chunk, {"Content-Length": None, "Transfer-Encoding": "chunked"})
        elif fault == "encoded":
            self._send(200, gzip.compress(content), {"Content-Encoding": "gzip"})
        elif fault == "called encoded":
            self._send(200, content, {"Content-Encoding": "gzip"})
        elif fault == "huge":
            self._send(200, half, {"Content-Length": 6_000_000_000})
        else:
            assert fault is None, f"unknown fault {fault}"
            self._send(200, content)

    def _send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch=None, tls=None):
    """Run the services, and point this process at them. A subprocess needs `services.environment`."""
    services = Services(tls)
    if monkeypatch:
        for name, value in services.environment.items():
            monkeypatch.setenv(name, value)
    try:
        yield services
    finally:
        services.close()
