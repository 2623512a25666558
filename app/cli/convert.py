"""`benchtable convert`: files in, one table out."""

import argparse

from app.cli.files import file_input, refuse_overwriting
from app.cli.output import print_table
from app.cli.table_flags import add_table_flags, table_options
from app.settings import SettingsError, load_settings
from app.tables.conversion import convert
from parsers import InputError

USER_ERRORS = (InputError, SettingsError)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input")
    add_table_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    limits = load_settings().limits
    options = table_options(arguments)
    refuse_overwriting(arguments.output, arguments.files)
    shaped = convert((file_input(name, limits) for name in arguments.files), options, limits)
    print_table(shaped, options, arguments.output)
    return 0
