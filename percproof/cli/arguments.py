"""The commands and their flags."""

import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence

FORMATS = ("text", "concise", "json", "junit", "sarif", "github")
BARS = ("refuted", "suspect", "qualified", "undecided", "unread")  # as in outcome.py, which is slow to import

EXAMPLES = {
    "check": """
  percproof check notes.md                      check one file
  percproof check notes.md:40-60                check only the steps on those lines
  percproof check book/ --report out            check a folder, and write HTML, Markdown and JSON reports
  percproof check svm.md --with svm             say what the symbols of a subject mean
  percproof check notes.md --diff | git apply   take the suggested fixes
  percproof check book/ --write-baseline known.json
  percproof check book/ --baseline known.json   fail only on new errors
  percproof check book/ --since main            report only what is new since a git revision""",
    "annotate": """
  percproof annotate notes.md > hints.patch     read the patch, and then: git apply hints.patch""",
    "explain": """
  percproof explain notes.md:42                 how line 42 was read, and the proof or the witness
  percproof explain lecture.ipynb:cell3:2       line 2 of a notebook's third cell""",
    "verify": r"""
  percproof verify '\sqrt{x^2} = x' --assume 'x > 0'""",
    "demo": """
  percproof demo --report out                   check the bundled notes, which hold errors""",
    "server": """
  percproof server                              for an editor to start; it talks on standard input and output""",
    "recheck": """
  percproof recheck out                         verify the evidence that --report wrote""",
}
EXIT_STATUS = """

exit status:
  0  nothing is refuted
  1  something is refuted, or falls below --fail-on, and is not in the baseline
  2  a usage error, a file that cannot be read, no formula at all, or an internal error"""


class _PrintVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slower than all of --help

        print(f"percproof {version('percproof')}")
        parser.exit()


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(
        prog="percproof",
        description="A spell-checker for the mathematics in lecture notes.",
        epilog="examples:" + "".join(EXAMPLES.values()) + EXIT_STATUS,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str, *groups: Callable[[ArgumentParser], None]) -> ArgumentParser:
        added = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog=f"examples:{EXAMPLES[name]}{EXIT_STATUS if name == 'check' else ''}",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for add_flags in groups:
            add_flags(added)
        return added

    check = command("check", "check the formulas in files and folders", _reading, _output, _gate, _running, _trusting)
    check.add_argument(
        "paths",
        nargs="*",
        type=_path,
        metavar="PATH",
        help="a file, a folder, FILE:FIRST-LAST, or - for standard input (default: the configured paths)",
    )
    check.add_argument("--diff", action="store_true", help="print the fixes as a patch for git apply, and nothing else")
    check.add_argument(
        "--force-exclude", action="store_true", help="skip named files that the configuration leaves out"
    )
    check.add_argument("--watch", action="store_true", help="check again whenever a file is saved")
    check.add_argument("--since", metavar="REF", help="report only the findings that are new since this git revision")

    annotate = command("annotate", "print the directives that settle steps, as a patch", _reading, _running, _trusting)
    annotate.add_argument("paths", nargs="*", type=_path, metavar="PATH", help="a file or a folder")

    explain = command("explain", "show how a line was read and decided", _reading, _running, _trusting)
    explain.add_argument("place", metavar="FILE:LINE", help="also FILE:LINE:COLUMN, or FILE:cellN:LINE in a notebook")

    verify = command("verify", "check one formula", _running, _trusting)
    verify.add_argument("formula", help="in LaTeX; put -- before one that starts with a minus sign")
    verify.add_argument("--assume", action="append", default=[], metavar="CONDITION", help="may be repeated")
    verify.add_argument("--format", choices=("text", "json"), default="text")

    command("demo", "check the bundled notes on perceptrons and support vector machines", _output, _running)
    server = command("server", "check notes in an editor, as a language server", _running, _trusting)
    server.add_argument("--stdio", action="store_true", help="the only transport; some editors pass this flag")
    command("recheck", "verify a report's certificates, with no search").add_argument(
        "directory", type=_path, metavar="DIR"
    )

    # argparse would refuse a path that follows a flag that follows a path.
    arguments, rest = parser.parse_known_args(argv)
    if "paths" in arguments and not any(word.startswith("-") and word != "-" for word in rest):
        arguments.paths += rest
    elif rest:
        commands.choices[arguments.command].error(f"unrecognized arguments: {' '.join(rest)}")
    arguments.words = list(sys.argv[1:] if argv is None else argv)
    return arguments


def _reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add(
        "--with",
        dest="subjects",
        action="append",
        metavar="SUBJECT[,SUBJECT]",
        help="perceptron, svm, an installed subject, or ./file.py; '' for none",
    )
    add("--macros", action="append", type=_path, metavar="FILE", help="a file of LaTeX macros; may be repeated")
    add("--encoding", metavar="NAME", help="the files' encoding (default: found for each file)")


def _output(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, default="text", metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: text)")
    add("--all", action="store_true", help="list every step and theorem, in the text and concise formats")
    add("--report", type=_path, metavar="DIR", help="also write HTML, Markdown and JSON reports, and certificates")


def _gate(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what fails")
    add, either = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("--fail-on", choices=BARS, metavar="VERDICT", help=f"{', '.join(BARS)}; each includes those before it")
    either("--baseline", metavar="FILE", help="let the findings in this file pass")
    either("--write-baseline", type=_path, metavar="FILE", help="record today's findings, and exit 0")
    add("--allow-empty", action="store_true", help="exit 0 when there is no formula")


def _running(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("running").add_argument
    add("--jobs", type=_at_least(1), metavar="N", help="worker processes (default: one for each core, up to 8)")
    add("--seed", type=_at_least(0), metavar="N", help="for the generated cases (default: 0)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def _trusting(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-config",
        action="store_true",
        help="let the configuration run Python files, and read files outside its project",
    )


def _path(text: str) -> str:
    if not text:  # as an unset shell variable gives
        raise ArgumentTypeError("the path is empty")
    return text


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
        return int(text)

    return number
