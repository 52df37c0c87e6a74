"""The plotly.js of the Python package: served by us, and loaded while the server computes."""

import gzip
import json
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_NAME = f"plotly-{version('plotly')}.js"
# A function in brackets is compiled as it arrives. Otherwise the page waits while it is parsed again.
_FACTORY = re.compile(rb"this, \(\) => \{(.*)\}\)\);\s*\Z", re.DOTALL)
_LOADER = """window.robcovPlotly ??= new Promise((resolve, reject) => document.head.append(
  Object.assign(document.createElement("script"), { src: %s, onload: () => resolve(Plotly), onerror: reject })
));"""


@cache
def compressed() -> bytes:
    """Streamlit would compress these 5 MB again for every visitor."""
    script = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return gzip.compress(_FACTORY.sub(rb"this, (function () {\1})));", script), 4)


def _answer(_: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(compressed(), headers=headers, media_type="text/javascript")


ROUTE = Route(f"/{{folder:path}}{_NAME}", _answer)


def loader() -> str:
    """A script that leaves a promise of the library in `window.robcovPlotly`."""
    folder = st.get_option("server.baseUrlPath").strip("/")
    return _LOADER % json.dumps("/" + "/".join(filter(None, (folder, _NAME))))
