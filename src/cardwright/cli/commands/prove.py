"""The `prove` command."""

import sys

import click

from cardwright.cli.first_estimate import FirstEstimate
from cardwright.cli.options import (
    json_option,
    load_routine,
    print_json,
    routine_options,
    sampling_seed_option,
    time_limit_option,
)
from cardwright.cli.waiting import with_progress
from cardwright.render.text.proofs import estimate_lines, proof_lines
from cardwright.render.text.screen import Screen
from cardwright.routine import choice_names, unread
from cardwright.support.arguments import seconds
from cardwright.support.budget import Budget, TooLarge


@click.command("prove")
@routine_options
@click.option(
    "--by",
    multiple=True,
    metavar="NAME",
    help="A verdict for each value of a choice: its variable or line. Give two for a grid.",
)
@time_limit_option
@sampling_seed_option
@json_option
def command(
    routine: str | None,
    text: str | None,
    start: str | None,
    deck: str | None,
    by: tuple[str, ...],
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
    budget = Budget(seconds(time_limit))
    try:
        trick = load_routine(routine, text, start, deck, budget)
        left, first = max(budget.left(), 1e-9), FirstEstimate(estimate_lines, wanted=not as_json)
        proof = with_progress(
            lambda tell: trick.prove(
                by=by, time_limit=left, seed=seed, progress=tell, early=first.early
            ),
            first,
        )
    except TooLarge as large:
        proof = unread(large)
    for warning in proof.warnings:
        print(warning, file=sys.stderr)
    if as_json:
        print_json(proof.as_json())
    else:
        budget.allow(max(0, time_limit - budget.spent()) + 0.3)
        for line in proof_lines(proof, choice_names(by), Screen.of_stdout(), budget):
            print(line)
    return {"proved": 0, "refuted": 1, "undecided": 3}[proof.verdict]
