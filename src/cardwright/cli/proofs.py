"""The `prove` command."""

import sys

import click

from cardwright.cli.options import (
    json_option,
    load_routine,
    print_json,
    routine_options,
    time_limit_option,
)
from cardwright.cli.waiting import with_progress
from cardwright.draw.proofs import proof_lines
from cardwright.draw.screen import Screen


@click.command("prove")
@routine_options
@click.option(
    "--by", metavar="NAME", help="A verdict for each value of a choice: its variable or line."
)
@time_limit_option
@click.option("--seed", type=int, default=0, metavar="N", help="For sampling, if that is needed.")
@json_option
def prove_command(
    routine: str | None,
    text: str | None,
    start: str | None,
    deck: str | None,
    by: str | None,
    time_limit: float,
    seed: int,
    as_json: bool,
) -> int:
    """Decide whether a trick works for every free choice.

    ROUTINE is a file, a built-in name, or - for standard input. The exit status is 0 if proved,
    1 if refuted and 3 if undecided. Save the --json output to replay a counterexample with
    `perform --replay`.

    \b
    Examples:
      cardwright prove gilbreath
      cardwright prove low-down-deal --by k
    """
    trick = load_routine(routine, text, start, deck)
    proof = with_progress(
        lambda tell: trick.prove(by=by, time_limit=time_limit, seed=seed, progress=tell)
    )
    for warning in proof.warnings[len(trick.warnings) :]:
        print(warning, file=sys.stderr)
    if as_json:
        print_json(proof.as_json())
    else:
        for line in proof_lines(proof, by, Screen.of_stdout()):
            print(line)
    return {"proved": 0, "refuted": 1, "undecided": 3}[proof.verdict]
