"""Step records as a reel: the frames that a browser plays, and the pictures that they need.

Each physical card has a number n, and lies in a pile as 2n if face down or 2n + 1 if face up.
A frame lists only the piles that changed. Where it is too large to draw, a reel has no cards.
Its `tags` pair a label with the cards that bear it from then on. `dwell` is how long it
stays, against an ordinary step. `audience` has the text and note to show while the backs
are hidden.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from cardwright import limits
from cardwright.cards.card import Card
from cardwright.errors import LimitError
from cardwright.perform.performance import (
    Performance,
    Step,
    layout_of,
    named_in,
    reals_of,
    source_of,
)
from cardwright.render.player.audience import as_seen
from cardwright.render.player.captions import Captions, note_on
from cardwright.render.svg.faces import card_svg, spoken

Json = dict[str, Any]
Tag = tuple[str, list[int], bool]  # a label, its cards, and whether it is a secret

_MOST_TAGGED = 5
_LETTERS_IN_A_STEP = 24  # patter stays long enough to be read


class Reel:
    """Frames are added in order."""

    def __init__(self, cards: Iterable[Card] = ()) -> None:
        self.cards = dict(enumerate(cards))
        self.frames: list[Json] = []
        self.tagged: set[str] = set()
        self._piles: dict[str, list[int]] = {}
        self._listed = 0

    def add(self, text: str, piles: Mapping[str, list[int]], **more: object) -> None:
        limits.check(len(self.cards), limits.CARDS_DRAWN, "cards to draw")
        limits.check(len(self.frames) + 1, limits.FRAMES, "steps to draw")
        changed = {
            name: cards for name, cards in piles.items() if cards != self._piles.get(name, [])
        }
        self._piles |= changed
        self._listed += sum(map(len, changed.values()))
        limits.check(self._listed, limits.CARDS_IN_FRAMES, "cards to draw in the steps")
        self.frames.append({"text": text, "piles": list(changed.items()), **more})

    def as_json(self) -> Json:
        faces = {face: number for number, face in enumerate(dict.fromkeys(self.cards.values()))}
        return {
            "back": card_svg(None),
            "faces": [{"name": spoken(face), "svg": card_svg(face)} for face in faces],
            "cards": [faces[self.cards[number]] for number in range(len(self.cards))],
            "frames": self.frames,
        }


def run_reel(performance: Performance, waiting: bool = False) -> Json:
    """A run. One that is `waiting` has stopped at a choice that is still to be made."""
    try:
        reel, captions = Reel(), Captions(source_of(performance))
        runs = [performance.earlier, performance] if performance.earlier else [performance]
        # Before any caption is worded, since that is the slow part.
        limits.check(sum(len(run.steps) for run in runs), limits.FRAMES, "steps to draw")
        for title, run in zip(["First run", "Second run"], runs, strict=False):
            first = len(reel.frames)
            stale: list[Tag] = [(name, [], False) for name in sorted(reel.tagged)]
            for step in run.steps:
                _add_step(reel, step, captions, title if performance.earlier else "")
            for frame in reel.frames[first : first + 1]:
                frame["tags"] = stale + frame.get("tags", [])
        for frame in reel.frames if waiting else ():  # a spectator is told no secret beforehand
            frame["tags"] = [tag for tag in frame.get("tags", []) if not tag[2]]
        _add_ending(reel, performance, waiting)
    except LimitError as error:
        reel = Reel()
        _add_ending(reel, performance, waiting, f"The steps are left out ({error}).")
    return reel.as_json()


def _add_step(reel: Reel, step: Step, captions: Captions, run: str) -> None:
    piles, followed = {}, None
    for (name, laid), reals in zip(layout_of(step).items(), reals_of(step), strict=True):
        reel.cards.update((real.index, real.face) for real in reals)
        piles[name] = [2 * real.index + up for real, (_, up) in zip(reals, laid, strict=True)]
    if step.followed:
        followed = piles[step.followed[0]][step.followed[1] - 1] // 2
    note = _in_run(run, note_on(step.choices, step.note))
    if step.said:
        dwell = 1 + len(step.said) / _LETTERS_IN_A_STEP
        reel.add(step.said, piles, line=step.line, note=note, said=True, dwell=dwell)
    else:
        text = captions.of(step)
        seen_text, seen_note = as_seen(step, text)
        audience = {"text": seen_text, "note": _in_run(run, seen_note)}
        more = {"followed": followed, "tags": _tags(reel, step), "audience": audience}
        reel.add(text, piles, line=step.line, note=note, **more)


def _in_run(run: str, note: str) -> str:
    return "; ".join(filter(None, [run, note]))


def _tags(reel: Reel, step: Step) -> list[Tag]:
    """Each variable that the step set to a few cards. Unless it was chosen, it is a secret."""
    chosen, tags = {choice.name: choice.outcome for choice in step.choices}, []
    for name, reals in named_in(step).items():
        cards = [real.index for real in reals] if len(reals) <= _MOST_TAGGED else []
        outcome = chosen.get(name)
        if not reals and isinstance(outcome, str):  # it may name a card
            cards = [number for number, face in reel.cards.items() if str(face) == outcome]
        if cards or name in reel.tagged:
            reel.tagged.add(name)
            tags.append((name, cards, name not in chosen))
    return tags


def _add_ending(reel: Reel, run: Performance, waiting: bool, more: str = "") -> None:
    # Patter that has just ended the trick, or asked for the choice, stays in view.
    said = bool(reel.frames and reel.frames[-1].get("said"))
    if run.ending is None:
        done = "The run is complete, and nothing failed."
        text, note = (reel.frames[-1]["text"], done) if said else (done, more)
        reel.add(text, {}, note=note, tone="good", said=said)
    elif waiting:
        text = reel.frames[-1]["text"] if said else "The spectator's turn"
        reel.add(text, {}, line=run.ending.line, note=more, said=said)
    else:
        dropped = run.holds is None
        text = "This run is dropped" if dropped else "The run fails"
        note = "\n".join(filter(None, [*run.ending.notes, more]))
        tone = "doubt" if dropped else "bad"
        audience = {"text": f"{text}.", "note": more}
        text = f"{text}: {run.ending.reason}."
        reel.add(text, {}, line=run.ending.line, note=note, tone=tone, audience=audience)
