"""Read a replay: the JSON that `perform` or `prove` printed."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from cardwright.errors import Message, UnreadableError
from cardwright.perform.choosers.chooser import Choice, frozen
from cardwright.perform.performance import FORMAT
from cardwright.support.arguments import in_plain_python

_CANNOT = "cannot read the replay: "


class Replay(NamedTuple):
    runs: list[list[Choice]]
    endless: bool  # the last run ends in a loop that it cannot leave


def read_replay(saved: str | Mapping[str, Any]) -> Replay:
    """The runs in a saved result, given as JSON text or as the parsed object."""
    try:
        result = json.loads(saved) if isinstance(saved, str) else in_plain_python(saved)
        return _replay(result)
    except json.JSONDecodeError as error:
        raise UnreadableError(
            "replay-not-json",
            _CANNOT + "it is not JSON (line {line}, column {column})",
            hint=Message("how-to-save-a-replay", "save one with `as_json()`"),
            line=error.lineno,
            column=error.colno,
        ) from None
    except RecursionError:
        raise UnreadableError("replay-too-deep", _CANNOT + "it is nested too deeply") from None
    except UnreadableError:
        raise
    except ValueError as error:
        raise UnreadableError("bad-replay", _CANNOT + "{reason}", reason=error) from None


def _replay(result: Any) -> Replay:
    if not isinstance(result, Mapping) or "format" not in result:
        template = _CANNOT + 'it has no "format", so it is not the output of `perform` or `prove`'
        raise UnreadableError("replay-has-no-format", template)
    if type(result["format"]) is not int or result["format"] != FORMAT:
        template = _CANNOT + "it is format {given:quoted}, and this release reads {known}"
        raise UnreadableError("replay-format", template, given=repr(result["format"]), known=FORMAT)
    if "choices" in result:
        earlier = _replay(result["earlier"]).runs if result.get("earlier") else []
        return Replay([*earlier, _run(result["choices"])], result.get("endless") is True)
    found = result.get("counterexample")
    if not isinstance(found, Mapping):
        raise UnreadableError("no-counterexample", _CANNOT + "it holds no counterexample")
    runs = found.get("runs")
    if not isinstance(runs, list) or not 1 <= len(runs) <= 2:
        raise UnreadableError(
            "replay-runs", _CANNOT + 'its "runs" must be a list of one or two runs'
        )
    return Replay(list(map(_run, runs)), found.get("endless") is True)


def _run(choices: Any) -> list[Choice]:
    if not isinstance(choices, list):
        raise UnreadableError("replay-run", _CANNOT + "a run must be a list of choices")
    return [_choice(choice, number) for number, choice in enumerate(choices, 1)]


def _choice(choice: Any, number: int) -> Choice:
    match choice:
        case {"line": int(line), "kind": str(kind), "outcome": outcome}:
            name, place = choice.get("name"), choice.get("place")
            if isinstance(name, str | None) and isinstance(place, int | None):
                return Choice(line, kind, frozen(outcome), name, place)
    template = _CANNOT + 'choice {number} needs a number "line", a text "kind" and an "outcome"'
    raise UnreadableError("replay-choice", template, number=number)
