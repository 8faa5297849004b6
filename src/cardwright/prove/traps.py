"""Whether a real run has entered a loop that it can never leave."""

from cardwright.budget import Budget, TooLarge
from cardwright.language import tree
from cardwright.language.program import Program
from cardwright.prove.batch import Batch
from cardwright.prove.explorer import Faulty
from cardwright.prove.loops import LoopExplorer, leading_to
from cardwright.prove.needs import Needs
from cardwright.prove.setting import MARKS, Setting, State
from cardwright.prove.tidy import Tidy
from cardwright.prove.tuning import Tuning
from cardwright.prove.walker import Place
from cardwright.running.stage import Real, Stage
from cardwright.running.values import PileName, Value


class Traps:
    """Call it with a stage at the head of a loop."""

    def __init__(self, program: Program, seconds: float) -> None:
        self._setting = Setting(program, None, Budget(seconds), Tuning())
        self._known: dict[tuple[tree.While, State], bool] = {}

    def __call__(self, stage: Stage, loop: tree.While) -> bool:
        explorer = LoopExplorer(self._setting)
        explorer.joining = False
        place = Place(Needs(), frozenset([stage.current]), unbounded=True)
        state = self._state(stage, explorer, explorer.reader.head(loop, place.after, place.current))
        if (loop, state) not in self._known:
            try:
                graph, leaving, _, _ = explorer.map_loop(loop, Batch({state: [1, 1, None]}), place)
            except (TooLarge, Faulty):
                return False
            free = leading_to(leaving, graph)
            self._known.update({(loop, each): each not in free for each in graph})
        return self._known[loop, state]

    def _state(self, stage: Stage, explorer: LoopExplorer, needs: Needs) -> State:
        """The stage as a proof's table: mark every card, then forget all that can be."""
        setting, table = self._setting, explorer.table

        def lifted(value: Value) -> Value:
            if type(value) is tuple:
                return tuple(map(lifted, value))
            if isinstance(value, PileName):
                return setting.compiled.expressions.pile_names[value.pile]
            return setting.mark(value.index) if isinstance(value, Real) else value

        table.load(empty := setting.empty_table())
        cards = [card for pile in stage.piles for card in pile]
        table.vars[: len(stage.vars)] = map(lifted, stage.vars)
        for card in cards:
            if (slot := setting.reader.slot_of.get(card.face)) is not None:
                table.vars[slot] = lifted(card)
        table.vars[MARKS], table.current = len(cards), stage.current
        table.piles = [
            [setting.tokens.make(c.face, int(c in stage.lying_up), (c.index,)) for c in pile]
            for pile in stage.piles
        ]
        every_slot = set(range(len(stage.vars) + len(setting.reader.slot_of)))
        return Tidy(setting, needs, needs, every_slot, set(), fresh=True)(table, empty)
