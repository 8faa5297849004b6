"""Find the best play, for the chance that the claims hold or for the mean of a measure."""

from fractions import Fraction
from typing import NamedTuple

from cardwright.design.assignment import Filling, Rows
from cardwright.design.play.cribs import CribSearch
from cardwright.design.play.game import Lottery, Node, NoGame, game_of
from cardwright.design.play.values import Rules, Values, Worth
from cardwright.design.problem import Problem, limit_the_rows
from cardwright.language import tree
from cardwright.support.budget import Budget, TooLarge
from cardwright.support.process import few_collections

_SHARE_OF_THE_TIME = 0.8  # the rest is for the prover to confirm it


class Play(NamedTuple):
    filling: Filling
    worth: Fraction  # its chance, or its mean
    obstacle: str | None  # why it is not known to be the best


def best_play(problem: Problem) -> Play | None:
    """None if no crib is allowed."""
    budget = problem.budget.aside(problem.budget.left() * _SHARE_OF_THE_TIME)
    with few_collections():
        first = game_of(problem, budget)
        # Where runs are dropped, what is wanted is a ratio. Dinkelbach's method: count a dropped
        # run as worth the best ratio so far, until no crib does better than that.
        for_a_drop, assumes = Fraction(0), problem.has(tree.Assume)
        while True:
            search, obstacle = _search(problem, first, for_a_drop, budget), None
            try:
                search.search()
            except TooLarge as large:
                obstacle = str(large)
            problem.ruled_out += search.ruled_out
            search.budget = problem.budget
            worth = search.worth()
            if worth is None:
                if obstacle:
                    raise TooLarge(obstacle)
                return None
            rows = search.reached()
            dropped = _dropped(problem, first, rows) if assumes else Fraction(0)
            if dropped == 1:
                raise NoGame
            ratio = (worth - for_a_drop * dropped) / (1 - dropped)
            if obstacle or ratio == for_a_drop or not assumes:
                break
            for_a_drop = ratio
    for count, (blank, _) in enumerate(rows, 1):
        limit_the_rows(problem.program, count, blank)
        problem.script.reached.add(blank)
    return Play(Filling(rows), ratio * problem.sign, obstacle)


def _search(problem: Problem, first: Node, for_a_drop: Fraction, budget: Budget) -> CribSearch:
    def payoff(action: Lottery) -> Worth:
        if not problem.aim:
            gained = action.passed
        elif action.fails:
            return None
        else:
            gained = action.gain if problem.sign > 0 else -action.gain
        return gained + for_a_drop * action.dropped if action.dropped else gained

    return CribSearch(first, Rules(payoff, must_end=bool(problem.aim)), budget)


def _dropped(problem: Problem, first: Node, rows: Rows) -> Fraction:
    rules = Rules(lambda action: action.dropped, must_end=False)
    return Values([first], rows, {}, rules, problem.budget).of(first) or Fraction(0)
