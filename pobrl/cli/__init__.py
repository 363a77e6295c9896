"""The ``pobrl`` command. Each subcommand is a module here with ``add_arguments`` and ``run``."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from summ_env.errors import InputError

from .options import notify

COMMANDS = ("demo", "summarize", "train", "evaluate", "score", "data", "longdoc")
LOGGERS = [logging.getLogger(package) for package in ("summ_env", "pobrl")]


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line."""

    def error(self, message: str) -> NoReturn:
        notify(f"{message} (see {self.prog} --help)", "error")
        raise SystemExit(2)


class Notices(logging.Handler):
    """Shows the packages' warnings as the command's own notices."""

    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage())


def build_parser(commands: Sequence[str] = COMMANDS) -> Parser:
    """The parser, with only the modules of ``commands`` imported."""
    parser = Parser(prog="pobrl", description="Summarize many documents on one subject.")
    parser.add_argument("--version", action="version", version=f"pobrl {version('pobrl')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands:
        module = importlib.import_module(f".{name}", __name__)
        about = module.__doc__ or ""
        command = subparsers.add_parser(name, help=about.partition("\n")[0], description=about)
        module.add_arguments(command)
        command.set_defaults(command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # whatever the locale, no text is lost
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    argv = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    parser = build_parser(argv[:1] if argv[0] in COMMANDS else COMMANDS)
    args, rest = parser.parse_known_args(argv)
    if "paths" in args and not any(word.startswith("-") for word in rest):
        args.paths = [*args.paths, *rest]  # those that came after an option
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    notices = Notices()
    for logger in LOGGERS:
        logger.addHandler(notices)
    try:
        status = args.command(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `pobrl ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        notify("interrupted")
        return 130
    except InputError as error:
        notify(str(error), "error")
    except OSError as error:
        notify(f"{error.filename}: {error.strerror}" if error.filename else str(error), "error")
    finally:
        for logger in LOGGERS:
            logger.removeHandler(notices)
    return 1
