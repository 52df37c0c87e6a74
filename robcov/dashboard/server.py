"""Start the dashboard's server, with the same options as `streamlit run app.py`."""

import socket
import threading
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from robcov.errors import RobcovError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it beside the package.
_CONFIG = _PACKAGE / "config" if (_PACKAGE / "config").is_dir() else _PACKAGE.parent / ".streamlit"
_EVERY_INTERFACE = ("0.0.0.0", "::")
_USUAL_PORTS = range(8501, 8601)


def serve(host: str = "127.0.0.1", port: int | None = None, open_browser: bool = True) -> None:
    """Serve until interrupted. Without a port, the first free one from 8501 is taken."""
    port = _free_port(host, port)
    from streamlit.web import bootstrap

    forbid_address_lookups()
    chosen = options(host, port, open_browser)
    bootstrap.load_config_options(chosen)
    threading.Thread(target=_warm, daemon=True).start()
    name = socket.gethostname() if host in _EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    print(f"robcov is at http://{name}:{port} (Ctrl+C stops it)", flush=True)
    bootstrap.run(str(Path(__file__).with_name("script.py")), False, [], chosen)


def forbid_address_lookups() -> None:
    """On meeting a foreign origin, Streamlit asks an outside service for our address. No option stops it."""
    from streamlit import net_util

    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def options(host: str, port: int, open_browser: bool) -> dict[str, Any]:
    """Streamlit's options as flags, which no configuration file of the user's can override."""
    chosen = dict(_flattened(tomllib.loads((_CONFIG / "config.toml").read_text(encoding="utf-8"))))
    hosts = dict.fromkeys([*chosen["server.allowedHosts"], *_names_of(host)])
    return chosen | {
        "server.address": host,
        "server.allowedHosts": list(hosts),
        "server.port": port,
        "server.headless": not open_browser,
        "logger.hideWelcomeMessage": True,
    }


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _names_of(host: str) -> list[str]:
    """What a visitor may type to reach this machine at `host`."""
    if host in ("127.0.0.1", "localhost", "::1"):
        return []
    machine = socket.gethostname()
    names = [host, machine, f"{machine.split('.')[0]}.local"]
    if host in _EVERY_INTERFACE:
        import psutil

        links = (link for interface in psutil.net_if_addrs().values() for link in interface)
        names += [link.address for link in links if link.family in (socket.AF_INET, socket.AF_INET6)]
    return names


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
    from robcov.dashboard.session import CACHE
    from robcov.networks.analysis import Analysis
    from robcov.plots.layout import pathway_layout

    analysis = Analysis(cache=CACHE)
    _ = analysis.networks, analysis.networks_equal_lambda, pathway_layout(analysis)
