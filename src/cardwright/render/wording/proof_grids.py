"""The cells of a proof that is split by two choices."""

from cardwright.prove.proof import Share, in_order
from cardwright.render.wording.verdicts import brief_percentage


def outcomes_across(grid: dict[str, dict[str, Share]]) -> list[str]:
    return sorted({outcome for row in grid.values() for outcome in row}, key=in_order)


def share_cell(share: Share) -> str:
    if share.estimate:
        return "~" + brief_percentage(share.estimate.value)
    if share.verdict == "proved" or share.probability is None:
        return share.verdict
    return brief_percentage(share.probability)
