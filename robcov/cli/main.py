"""The commands and their options. Nothing numeric is imported until a command runs, so help is instant."""

import gc
import os
import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from robcov.cli.flags import OF_MODULES, add_settings
from robcov.cli.terminal import note
from robcov.errors import RobcovError


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RobcovError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        """Refuse leftovers in the command that met them, so that the message points to its own help."""
        options, unknown = super().parse_known_args(*args, **kwargs)
        if unknown:
            self.error(f"unknown arguments: {' '.join(unknown)}")
        return options, unknown


def make_parser() -> Parser:
    parser = Parser(
        prog="robcov",
        description="Robust sparse gene networks. With no command, robcov opens the dashboard.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="Print the version.")
    parser.add_argument("--port", type=int, metavar="N", help="The dashboard's port.")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="The address to listen on. By default only this machine can connect.",
    )
    parser.add_argument(
        "--host-name",
        action="append",
        default=[],
        metavar="NAME",
        help="A name under which visitors reach the dashboard, such as a proxy's. Can be repeated.",
    )
    parser.add_argument("--no-browser", action="store_true", help="Do not open a browser.")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, summary: str, usage: str) -> ArgumentParser:
        usage = f"robcov {name} {usage}"
        return commands.add_parser(
            name, help=summary, description=summary, usage=usage, prog=f"robcov {name}", allow_abbrev=False
        )

    network = command("network", "Estimate networks, and print their counts.", "[STUDY] [options]")
    _add_results(network)
    add_settings(network)
    modules = command("modules", "Find and name the modules of the whole study.", "[STUDY] [options]")
    _add_out(modules)
    add_settings(modules, OF_MODULES)
    _add_run(command("run", "Repeat a saved analysis.", "analysis.toml [options]"))
    _add_pathways(command("pathways", "List or search pathways.", "[WORD ...] [options]"))
    _add_simulate(command("simulate", "Run the experiments of Tables 1 and 2.", "[options]"))
    return parser


def _add_results(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("results")
    _add_out(group)
    group.add_argument(
        "--evidence",
        action=BooleanOptionalAction,
        help="Estimate again on random halves, to tell which connections repeat. "
        "By default this is done for --out, unless there are many genes or connections.",
    )
    group.add_argument(
        "--covariance", action="store_true", help="Also give the thresholded covariance networks."
    )
    _add_scheduler(group)


def _add_out(parser: Any) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="Write tables, figures, a report and analysis.toml here."
    )


def _add_scheduler(parser: Any) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="Send the repeated fits to this Dask cluster.")


def _add_run(parser: ArgumentParser) -> None:
    parser.add_argument("analysis", type=Path, help="A file that --out or the dashboard has saved.")
    parser.add_argument(
        "--input",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="An input that has moved; it is recognised by its checksum. Repeat for several.",
    )
    parser.add_argument("--allow-changed", action="store_true", help="Run even if an input has changed.")
    _add_results(parser)


def _add_pathways(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="Words of the name or id.")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--kegg", metavar="ORGANISM", help="Search KEGG, for hsa (human), mmu (mouse), ...")
    where.add_argument("--gene-sets", type=Path, metavar="FILE", help="Search this GMT file.")
    parser.epilog = "By default the bundled WikiPathways sets are searched."


def _add_simulate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--table",
        type=int,
        choices=(1, 2),
        action="append",
        help="1 for covariance, 2 for precision matrices. By default both.",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="Keep the results here, and resume from them."
    )
    _add_scheduler(parser)
    design = parser.add_argument_group("design, by default the paper's", argument_default=SUPPRESS)
    design.add_argument("--n", "-n", type=int, help="Samples.")
    design.add_argument("--p", "-p", type=int, help="Variables.")
    design.add_argument("--replications", type=int, metavar="N", help="Data sets for each entry.")
    design.add_argument("--seed", type=int, metavar="N", help="The seed of all draws.")
    for name, choices in (
        ("distribution", "normal, t, skewed-t or contaminated-skewed-t"),
        ("pilot", "A pilot's name"),
    ):
        text = f"{choices}. Repeat for several."
        design.add_argument(f"--{name}", dest=f"{name}s", action="append", metavar="NAME", help=text)


def main(arguments: Sequence[str] | None = None) -> int:
    # On Windows a pipe has the local encoding, which may lack λ or a gene's name.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        _dispatch(make_parser().parse_args(arguments))
        sys.stdout.flush()
    except RobcovError as error:
        note(f"robcov: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:  # as when standard output goes to a full disk
        note(f"robcov: {error}. Check that the disk has room, and may be written to.")
        return 1
    return 0


def script() -> int:
    """`main`, for a process of its own. Collecting garbage among the imports took a fifth of a short run."""
    gc.set_threshold(400_000)
    # Idle BLAS threads spin for 2ⁿ cycles. The default of 26 or more takes a core from the browser.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        return main()
    finally:
        gc.freeze()


def _dispatch(options: Namespace) -> None:
    if options.version:
        from robcov.version import __version__

        print(f"robcov {__version__}")
    elif options.command is None:
        from robcov.dashboard.runtime.server import serve

        if options.port is not None and not 0 < options.port < 2**16:
            raise RobcovError(f"There is no port {options.port}. Choose one from 1 to 65535.")
        serve(options.host, options.port, not options.no_browser, options.host_name)
    else:
        from robcov.cli import commands

        getattr(commands, options.command)(options)
