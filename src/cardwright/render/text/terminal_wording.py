"""The messages that the terminal puts in its own way, since it has flags and commands."""

from cardwright.errors import CardwrightError, Wording, message_of, worded

_WITH_A_PLACE = ("mistake", "mistakes")


def terminal_wording(column_flag: str = "--column") -> Wording:
    """A command that reads two lists has a flag for the column of each."""
    return {
        "with-column": f"with `{column_flag}`",
        "with-deck": "with `--deck`",
        "give-column": f"give `{column_flag} {{number}}`",
        "bad-choice": "cannot read --choose {given:quoted}",
        "give-each-value": "give one for each time, as in `--choose {key}=1,2,3`",
        "give-the-choice": "say how it goes with `--choose {key}=...`",
        "how-to-start": "begin with a line such as `start 10 cards`; a command also takes --start",
        "how-to-save-a-replay": "save one with --json",
        "design-fills-it": "`cardwright design` fills it in",
        "let-design-stack": (
            "write `decide order` after `start`, and let `cardwright design` meet the claims"
        ),
        "more-time": "allow more time with `--time-limit`",
        "see-built-ins": "`cardwright list` names the built-in ones",
        "another-port": "choose another with --port",
    }


def for_the_terminal(message: str) -> str:
    return worded(message, terminal_wording())


def error_report(error: CardwrightError) -> str:
    """One that marks a line begins with its own file and place, and not with the command."""
    text = for_the_terminal(message_of(error))
    return text if error.code in _WITH_A_PLACE else f"cardwright: {text}"
