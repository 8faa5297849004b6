"""The messages that the page puts in its own way, since it has fields and buttons, and no flags."""

from typing import Any

from cardwright.errors import CardwrightError, Wording, codes_in, message_of, worded
from cardwright.language.source import ADDED, Mistake, RoutineError
from cardwright.render.wording.parts import WITH_NO_FLAGS

ROUTINE = "routine"  # the name of the text in the editor

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_OF_A_COLUMN = {"with-column", "give-column"}


def _at_its_line(fields: dict[str, Any]) -> str:
    """The editor marks the place, so the line is not quoted."""
    if fields["name"] == ADDED:
        place = "In what you measure"
    elif fields["name"] == ROUTINE:
        place = f"Line {fields['line']}"
    else:
        place = f"Line {fields['line']} of {fields['name']}"
    return "\n  ".join([f"{place}: {fields['problem']}", *fields.get("notes", ())])


def _with_a_raised_power(fields: dict[str, Any]) -> str:
    return f"{fields['figures']} × 10{str(fields['power']).translate(_RAISED)}"


PAGE_WORDING: Wording = {
    "mistake": _at_its_line,
    "warning": _at_its_line,
    "power-of-ten": _with_a_raised_power,
    "with-column": "under “Column”",
    "with-deck": "under “Deck”",
    "give-column": "put `{number}` under “Column”",
    "give-each-value": "give one for each time, as in `{key}=1,2,3` under “Free choices”",
    "give-the-choice": "say how it goes with `{key}=...` under “Free choices”",
    "design-fills-it": "Design fills it in",
    "let-design-stack": "write `decide order` after `start`, and let Design meet the claims",
    **WITH_NO_FLAGS,
    "more-time": "use the `cardwright` command, which can wait longer",
}


def for_the_page(message: str) -> str:
    return worded(message, PAGE_WORDING)


def marked(mistake: Mistake) -> dict[str, object]:
    """A mistake as the editor takes it."""
    problem, hint = for_the_page(mistake.problem), for_the_page(mistake.hint)
    return {**mistake._asdict(), "code": mistake.code, "problem": problem, "hint": hint}


def refusal(error: CardwrightError) -> dict[str, object]:
    """An error as the page takes it. `asks_for` names a field that would settle it."""
    message = message_of(error)
    mistakes = error.mistakes if isinstance(error, RoutineError) else ()
    return {
        "code": error.code,
        "message": for_the_page(message),
        "mistakes": list(map(marked, mistakes)),
        "asks_for": "column" if codes_in(message) & _OF_A_COLUMN else None,
    }
