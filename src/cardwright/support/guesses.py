"""Try every way through a piece of a routine by running it again and again."""


class Guesses:
    """Counts through every sequence of guesses, like an odometer whose wheels vary."""

    def __init__(self) -> None:
        self.wheels: list[int] = []
        self._ways: list[int] = []
        self.turned = 0

    def guess(self, ways: int) -> int:
        if ways == 1:
            return 0
        turned = self.turned
        self.turned = turned + 1
        if turned < len(self.wheels):
            return self.wheels[turned]
        self.wheels.append(0)
        self._ways.append(ways)
        return 0

    def fix(self, guesses: list[int]) -> None:
        """Let this be the only sequence, until `advance` says that there is no other."""
        self.wheels, self._ways = list(guesses), [guess + 1 for guess in guesses]

    def advance(self) -> bool:
        """Move on to the next sequence, or say that there is none."""
        self.turned = 0
        wheels, ways = self.wheels, self._ways
        while wheels:
            wheels[-1] += 1
            if wheels[-1] < ways[-1]:
                return True
            wheels.pop()
            ways.pop()
        return False

    def share_done(self) -> float:
        """Roughly how far through the count this is, from 0 to 1."""
        done, share = 0.0, 1.0
        for wheel, ways in zip(self.wheels, self._ways, strict=True):
            share /= ways
            done += wheel * share
        return done + share
