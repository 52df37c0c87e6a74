"""Start the dashboard's server, with the same options as `streamlit run app.py`."""

import re
import socket
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import psutil
import streamlit as st
from streamlit import net_util
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState, get_script_run_ctx
from streamlit.runtime.state.common import user_key_from_element_id

from robcov.dashboard.runtime import plotly_script
from robcov.errors import RobcovError
from robcov.messages import brief

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the folder inside the package; a checkout has it beside the package.
_CONFIG = _PACKAGE / "config" if (_PACKAGE / "config").is_dir() else _PACKAGE.parent / ".streamlit"
_EVERY_INTERFACE = ("0.0.0.0", "::")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SHARED_UPLOAD_MB = 100  # where others can connect, since every tab keeps its uploads in memory
_USUAL_PORTS = range(8501, 8601)
_PUBLIC_NAME = re.compile(
    r"(https?://)?([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?(/[\w-]+)*/?", re.ASCII | re.IGNORECASE
)


def serve(
    host: str = "127.0.0.1",
    port: int | None = None,
    open_browser: bool = True,
    host_names: Sequence[str] = (),
) -> None:
    """Serve until interrupted. Without a port, the first free one from 8501 is taken."""
    port = _free_port(host, port)
    config = options(host, port, host_names)
    names = _interfaces(socket.AF_INET) if host in _EVERY_INTERFACE else [host]
    addresses = " and ".join(_address(name, port, config.get("server.baseUrlPath", "")) for name in names)
    others = f", and answers to {' and '.join(host_names)}" if host_names else ""
    print(f"robcov is at {addresses}{others} (Ctrl+C stops it)", flush=True)
    lifespan = partial(starting, open_browser=open_browser)
    app = st.App(Path(__file__).with_name("script.py"), lifespan=lifespan, routes=[plotly_script.ROUTE])
    with suppress(KeyboardInterrupt):  # the usual way to stop, and no failure
        app.run(config=config)


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward began this run of the page."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def reported_keys() -> set[str | None]:
    """The widgets whose values came with this run's request. One whose script is still loading has none."""
    context = get_script_run_ctx()
    states = context.session_state.get_widget_states() if context else []
    return {user_key_from_element_id(state.id) for state in states}


def connection_check() -> Callable[[], bool]:
    """For other threads to ask whether this visitor's tab is still open."""
    context = get_script_run_ctx()
    if context is None or not st.runtime.exists():
        return lambda: True
    return partial(st.runtime.get_instance().is_active_session, context.session_id)


def is_another_fragments_run() -> bool:
    """In a widget's callback: whether a part of the page without that widget began this run."""
    context = get_script_run_ctx()
    fragments = context and context.fragment_ids_this_run
    return ThreadState.get().fragment_id not in fragments if fragments else False


@asynccontextmanager
async def starting(_: st.App, open_browser: bool = False) -> AsyncIterator[None]:
    """What the server does before it answers anyone."""
    # On meeting a foreign origin, Streamlit asks an outside service for our address. No option stops it.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    for warm in (plotly_script.compressed, _warm):
        threading.Thread(target=warm, daemon=True).start()
    if open_browser or not st.get_option("server.headless"):
        host, port = st.get_option("server.address"), st.get_option("server.port")
        host = "localhost" if host in _EVERY_INTERFACE else host
        address = _address(host, port, st.get_option("server.baseUrlPath"))
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    yield


def _address(host: str, port: int, folder: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{folder}".rstrip("/")


def options(host: str, port: int, host_names: Sequence[str] = ()) -> dict[str, Any]:
    """Streamlit's options as flags, which no configuration file of the user's can override.

    `host_names` are what visitors type, where that is not this machine's own name: a proxy's, or an alias.
    """
    chosen = dict(_flattened(tomllib.loads((_CONFIG / "config.toml").read_text(encoding="utf-8"))))
    public = [_public_address(name) for name in host_names]
    folder, *others = {each.path.strip("/") for each in public} or {""}
    if others:
        raise RobcovError("The host names have different folders. Give them all the same one, or none.")
    hosts = [*chosen["server.allowedHosts"], *_names_of(host), *(each.hostname for each in public)]
    is_private = host in _LOOPBACK and not public
    return chosen | {
        "server.address": host,
        "server.allowedHosts": list(dict.fromkeys(hosts)),
        # A proxy may put its target in the Host header, and the page's origin is then a foreign one.
        "server.corsAllowedOrigins": [f"{each.scheme}://{each.netloc}" for each in public],
        **({"server.baseUrlPath": folder} if folder else {}),
        "server.port": port,
        "server.maxUploadSize": chosen["server.maxUploadSize"] if is_private else _SHARED_UPLOAD_MB,
        "server.headless": True,  # else Streamlit also updates its own files in the home folder
        "logger.hideWelcomeMessage": True,
    }


def _public_address(name: str) -> SplitResult:
    if _PUBLIC_NAME.fullmatch(name):
        with suppress(ValueError):  # brackets around what is no address
            return urlsplit(name if "://" in name else f"http://{name}")
    raise RobcovError(
        f"'{brief(name)}' is not a host name. Give one as visitors type it, such as lab.example.org or "
        "https://example.org/robcov."
    )


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _names_of(host: str) -> list[str]:
    """What a visitor may type to reach this machine at `host`."""
    if host in _LOOPBACK:
        return []
    machine = socket.gethostname()
    others = _interfaces(socket.AF_INET, socket.AF_INET6) if host in _EVERY_INTERFACE else []
    return [host, machine, f"{machine.split('.')[0]}.local", *others]


def _interfaces(*families: int) -> list[str]:
    links = (link for interface in psutil.net_if_addrs().values() for link in interface)
    return [link.address for link in links if link.family in families]


def _free_port(host: str, port: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else _USUAL_PORTS:
        try:
            socket.create_server((host, candidate), family=family).close()
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", None) or error).split(" (")[0]
        else:
            return candidate
    raise RobcovError(f"Cannot listen on {host}, port {candidate}: {cause}. Choose another --host or --port.")


def _warm() -> None:
    """Compute the first screen while the browser starts."""
    from robcov.dashboard.runtime.analyses import CACHE
    from robcov.networks.analysis import Analysis
    from robcov.plots.networks.layout import pathway_layout

    analysis = Analysis(cache=CACHE)
    _ = analysis.networks, analysis.networks_equal_lambda, pathway_layout(analysis)
