"""The core as text, for whoever is writing a pass.

    python -m cardwright.core.listing "ROUTINE" [PASS TO LEAVE OUT]...

prints a routine's core as it is desugared, and again after each pass that changes it.
"""

import sys
from collections.abc import Iterable

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.desugar import Desugared, Keeping
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation, Settings
from cardwright.core.passes.pipeline import NAMES, chosen_passes
from cardwright.core.passes.symbols import Label
from cardwright.core.terms import Term
from cardwright.errors import CardwrightError
from cardwright.language.program import parse
from cardwright.support.budget import UNLIMITED

Names = dict[Term, str]  # of the symbols that have been shown so far


def stages(text: str, off: Iterable[str] = ()) -> dict[str, str]:
    """By the name of each pass that changes it. The first measure, if there is one, is kept."""
    program = parse(text, "routine", None)
    desugared = Desugared(program, Keeping(measure=next(iter(program.measures), None)))
    compilation = Compilation(desugared.builder, Settings(frozenset(off)), UNLIMITED)
    names: Names = {}
    last = listing(desugared.core.block, names)
    found = {"desugar": last}
    for name, run in chosen_passes(compilation.settings).items():
        run(compilation)
        now = listing(desugared.core.block, names)
        if now != last:
            found[name] = last = now
    return found


def listing(block: Block, names: Names, indent: str = "") -> str:
    """A line for each instruction. A variable is shown by its slot, as `#3`; a symbol as `s1`."""
    lines = []
    for instruction in block:
        if isinstance(instruction, Label):
            continue
        lines.append(indent + _heading(instruction, names))
        for number, inner in enumerate(instruction.blocks()):
            body = listing(inner, names, indent + "  ")
            if body and number:
                lines.append(indent + ("else" if isinstance(instruction, ins.Branch) else "do"))
            if body:
                lines.append(body)
    return "\n".join(lines)


def _heading(instruction: Instruction, names: Names) -> str:
    if isinstance(instruction, ins.Start):
        return "start"
    if isinstance(instruction, ins.Cull):
        return f"cull from pile {instruction.source} to pile {instruction.target}"
    if isinstance(instruction, ins.Permute):
        sizes = [f"pile {pile} has {len(cards)}" for pile, cards in instruction.origins.items()]
        return f"permute: {', '.join(sizes)}"
    if isinstance(instruction, ins.Move):
        words = ["move", instruction.verb.name]
        words += [_written(term, names) for term in instruction.amounts]
        if instruction.orderless:
            words.append("(in any order)")
        return " ".join(words)
    words = [type(instruction).__name__.lower(), *[f"#{slot}" for slot in instruction.sets()]]
    return " ".join(words + [_written(term, names) for term in instruction.terms()])


def _written(term: Term, names: Names) -> str:
    if term.op is op.CONST:
        if isinstance(term.data, range):
            return f"{term.data.start}..{term.data.stop - term.data.step}"
        return str(term.data)
    if term.op in (op.VAR, op.TEMP):
        return f"#{term.slot}"
    if term.op is op.SYMBOL:
        return names.setdefault(term, f"s{len(names) + 1}")
    if term.op in (op.AT, op.PLACES):
        return f"{term.op.name}{term.data}"
    name = term.data.name if term.op in (op.FOLD, op.EACH) else term.op.name
    parts = [_written(arg, names) for arg in term.args]
    if term.op is op.LOOK and term.data.complete:
        parts.append(f"{len(set(term.data.values()))} classes")
    if term.op.binds:
        parts.insert(0, f"#{term.slot}")
    return f"{name}({', '.join(parts)})"


def main(arguments: list[str]) -> None:
    if not arguments or not set(arguments[1:]) <= set(NAMES):
        sys.exit(f"Give the text of a routine, then any to leave out of: {' '.join(NAMES)}")
    try:
        found = stages(arguments[0], arguments[1:])
    except CardwrightError as error:
        sys.exit(str(error))
    for stage, lines in found.items():
        print(f"-- {stage}\n{lines}")


if __name__ == "__main__":
    main(sys.argv[1:])
