"""When to blame the routine, instead of giving an answer that would mislead."""

from collections.abc import Iterable, Sequence

from cardwright.design.problem import Problem
from cardwright.design.result import Design, Verdict
from cardwright.design.verifier import Verifier
from cardwright.errors import Message
from cardwright.language import tree, types
from cardwright.language.program import Program
from cardwright.language.source import Mistake, Span, routine_error

UNREACHED = Message("blank-unreached", "no run reaches this blank")


def check_the_question(program: Program) -> None:
    source, blanks = program.source, program.blanks
    if not blanks:
        span = program.block[0].span if program.block else Span(1, 0, 1)
        hint = "add a `decide`, or use `prove` on it as it is"
        raise routine_error(
            source, [Mistake.at(span, Message("no-blank", "there is no blank to fill"), hint)]
        )
    called = set(tree.reachable([s for s in program.block if not isinstance(s, tree.Define)]))
    idle = [blank.span for blank in blanks if blank not in called]
    if idle:
        hint = "nothing calls its definition"
        raise routine_error(source, [Mistake.at(span, UNREACHED, hint) for span in idle])
    if program.aim:
        _check_the_aim(program, called)
    elif program.measures and not any(map(tree.is_claim, called)):
        measure = program.measures[0]
        problem = Message(
            "measure-unheeded",
            "a design pays no heed to a `measure`, and the routine makes no claim",
        )
        hint = f"add a `claim` that says what `{source.text(measure.value.span)}` must be"
        if measure.value.type == types.NUMBER:
            hint = f"write `maximise` or `minimise` in its place, or {hint}"
        raise routine_error(source, [Mistake.at(measure.span, problem, hint)])


def _check_the_aim(program: Program, called: set[tree.Statement]) -> None:
    aim, *others = [measure for measure in program.measures if measure.aim]
    mistakes = []
    for other in others:
        problem = Message("second-aim", "a design can have only one aim")
        hint = "join them in one expression, or write `measure` here"
        mistakes.append(Mistake.at(other.span, problem, hint))
    if aim not in program.block:
        problem = Message("aim-in-a-block", "every run must meet {word:quoted} once", word=aim.aim)
        hint = "keep the number in a variable, and put this line after the block"
        mistakes.append(Mistake.at(aim.span, problem, hint))
    if mistakes:
        raise routine_error(program.source, mistakes)
    refuse_open_loops(program, called)


def refuse_open_loops(program: Program, statements: Iterable[tree.Statement]) -> None:
    spans = [each.span for each in statements if isinstance(each, tree.RepeatAny)]
    if spans:
        words = Message("endless-design", "this loop has no chances, so no design is the best")
        mistake = Mistake.at(min(spans), words, "choose a number of rounds instead")
        raise routine_error(program.source, [mistake])


def check_the_answer(
    problem: Problem, verifier: Verifier, verdict: Verdict, designs: Sequence[Design]
) -> None:
    source, blanks = problem.program.source, problem.program.blanks
    # "Impossible" or "best" would tell the user that their trick cannot work, when it might.
    if problem.fault and (verdict in ("impossible", "best") or not (designs or problem.has_failed)):
        raise problem.fault
    if verdict == "impossible" and verifier.idle and (verifier.nearly or not problem.has_failed):
        words = Message(
            "claim-dodged",
            "some ways to fill the blanks never fail, but no run of theirs reaches this claim",
        )
        hint = "they cannot be proved until the condition is in the claim: `claim A if TEST else B`"
        raise routine_error(
            source, [Mistake.at(claim.span, words, hint) for claim in verifier.idle]
        )
    if verdict == "impossible" and verifier.vacuous and not problem.has_failed:
        raise verifier.vacuous
    if designs and not problem.script.reached:
        raise routine_error(source, [Mistake.at(blank.span, UNREACHED) for blank in blanks])
    if verdict in ("impossible", "best") and problem.script.unworkable:
        hint = "offer only what every run has"
        mistakes = (
            Mistake.at(
                blank.span,
                Message("no-options", "some runs have no options here: {why}", why=why),
                hint,
            )
            for blank, why in problem.script.unworkable.items()
        )
        raise routine_error(source, mistakes)
