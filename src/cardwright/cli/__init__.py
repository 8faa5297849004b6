"""The `cardwright` command: arguments in, results out, and no card logic."""

import atexit
import gc
import sys
import warnings
from importlib import import_module
from typing import NoReturn

import click

from cardwright import __version__
from cardwright.errors import CardwrightError, UnreadableError, did_you_mean, printable
from cardwright.support.streams import guarded_streams

# In the order of the help. Each module has a `command`, and is imported only when that is used,
# to keep the start quick.
_COMMANDS = {
    "arrange": "cardwright.cli.commands.arrange",
    "deal": "cardwright.cli.commands.deal",
    "perform": "cardwright.cli.commands.perform",
    "prove": "cardwright.cli.commands.prove",
    "odds": "cardwright.cli.commands.odds",
    "design": "cardwright.cli.commands.design",
    "cycles": "cardwright.cli.commands.cycles",
    "find": "cardwright.cli.commands.find",
    "restack": "cardwright.cli.commands.restack",
    "sort": "cardwright.cli.commands.sort",
    "search": "cardwright.cli.commands.search",
    "hand": "cardwright.cli.commands.hand",
    "blindfold": "cardwright.cli.commands.blindfold",
    "convert": "cardwright.cli.commands.convert",
    "sheet": "cardwright.cli.commands.sheet",
    "list": "cardwright.cli.commands.list",
    "serve": "cardwright.cli.commands.serve",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:
                return None
            hint = did_you_mean(cmd_name, _COMMANDS) or "see `cardwright --help`"
            template = "there is no command {name:quoted}"
            raise UnreadableError("no-such-command", template, hint=hint, name=cmd_name)
        command: click.Command = import_module(_COMMANDS[cmd_name]).command
        return command

    def invoke(self, ctx: click.Context) -> object:
        said = set()

        def show(message: object, *_: object, **__: object) -> None:
            if str(message) not in said:  # a deck file may be read more than once
                said.add(str(message))
                print(f"cardwright: warning: {message}", file=sys.stderr)

        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = show
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cardwright")
def cardwright() -> None:
    """Work things out with a pile of cards.

    \b
    Examples:
      cardwright arrange A..K --pattern spell
      cardwright prove gilbreath
      cardwright serve
    """


def main() -> NoReturn:
    """Run the command. Bad input gets one message and exit status 2."""
    atexit.register(gc.freeze)  # a last search for garbage would be a tenth of a short job
    with guarded_streams():
        _run()


def _run() -> NoReturn:
    try:
        # On Windows, click would take `~7` for a home folder and `[1, 2]` for a file pattern.
        status = cardwright.main(
            prog_name="cardwright", standalone_mode=False, windows_expand_args=False
        )
        sys.exit(status or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        _refuse(error.format_message())
    except click.ClickException as error:
        _refuse(f"cardwright: {printable(error.format_message())}")
    except CardwrightError as error:
        from cardwright.render.text.terminal_wording import error_report

        _refuse(error_report(error))
    except MemoryError:
        _refuse("cardwright: this needs more memory than the machine will give")
    except OSError as error:
        _refuse(f"cardwright: {printable(str(error))}")
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except Exception:  # Python's own status would be 1, which a script takes for "refuted"
        sys.excepthook(*sys.exc_info())
        print("cardwright: this is a fault in Cardwright, not in your input", file=sys.stderr)
        sys.exit(70)


def _refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)
