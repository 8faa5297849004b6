"""What there is to say about the stack for a routine."""

from cardwright.design.orders.stacking import Arrangement
from cardwright.errors import in_ranges


def arrangement_remarks(found: Arrangement) -> str:
    if found.start is None:
        verdict = "Undecided" if found.unique is None else "There is no such stack"
        return "\n".join([f"{verdict}: {found.reason}.", *found.warnings])
    remarks = [
        {
            True: "This is the only stack that works.",
            False: "Other stacks give this order too.",
            None: "Time ran out while looking for other stacks.",
        }[found.unique]
    ]
    if found.shows < len(found.start):
        remarks.append(f"The routine shows, or leaves in hand, only the first {found.shows}.")
    if found.free:
        remarks.append(f"The order at positions {in_ranges(found.free)} does not matter.")
    return "\n".join([*remarks, *found.warnings])
