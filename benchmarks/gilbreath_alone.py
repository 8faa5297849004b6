"""The baseline for proofs: a script that can prove Gilbreath's trick, for one cut, and no other.

Variable n is true if the n-th card of the result drops from the dealt packet.
"""

from oxidd.bdd import BDDManager

SIZE = 52
suits = [position % 4 for position in range(SIZE)]
manager = BDDManager(1 << 22, 1 << 20, 1)
manager.add_vars(SIZE)
holds_for = 0
for dealt in range(SIZE + 1):
    packets = (suits[dealt:], suits[:dealt][::-1])
    dropped = {0: manager.true()}  # how many have dropped from the dealt packet, and when
    works, four = manager.true(), []
    for n in range(SIZE):
        drop = manager.var(SIZE - 1 - n)
        lies, after = [manager.false()] * 4, {}
        for count, when in dropped.items():
            for side, index, condition in ((0, n - count, ~drop), (1, count, drop)):
                if index < len(packets[side]):
                    both = when & condition
                    lies[packets[side][index]] |= both
                    after[count + side] = after.get(count + side, manager.false()) | both
        dropped = after
        four.append(lies)
        if len(four) == 4:
            for a, b, c, d in zip(*four, strict=True):
                works &= a | b | c | d
            four = []
    holds_for += (works & dropped[dealt]).sat_count(SIZE)
assert holds_for == 2**SIZE
