"""The plotly.js of the Python package: served by us, and loaded while the server computes."""

import gzip
import json
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_NAME = f"plotly-{version('plotly')}.js"
_LOADER = """window.robcovPlotly ??= new Promise((resolve, reject) => document.head.append(
  Object.assign(document.createElement("script"), { src: %s, onload: () => resolve(Plotly), onerror: reject })
));"""


@cache
def compressed() -> bytes:
    """Streamlit would compress these 5 MB again for every visitor."""
    return gzip.compress((files("plotly") / "package_data" / "plotly.min.js").read_bytes(), 4)


def _answer(_: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(compressed(), headers=headers, media_type="text/javascript")


ROUTE = Route(f"/{{folder:path}}{_NAME}", _answer)


def loader() -> str:
    """A script that leaves a promise of the library in `window.robcovPlotly`."""
    folder = st.get_option("server.baseUrlPath").strip("/")
    return _LOADER % json.dumps("/" + "/".join(filter(None, (folder, _NAME))))
