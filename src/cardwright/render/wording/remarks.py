"""The statements that read the same on a sheet and in a caption."""

from cardwright.language import tree
from cardwright.render.wording.phrases import Phraser
from cardwright.render.wording.words import Phrase, fill, plain


def remark(statement: tree.Statement | None, words: Phraser) -> Phrase:
    """Empty for any other statement."""
    match statement:
        case tree.Let(variable=variable, value=value):
            return fill("let {0} be {1}", words.name(variable), words.noun(value))
        case tree.Claim(condition=condition):
            return fill("the claim: {0}", words.clause(condition))
        case tree.Assume(condition=condition):
            return fill("go on only if {0}", words.condition(condition))
        case tree.Measure(value=value, aim=str(aim)):
            way = plain("great" if aim == "maximise" else "small")
            return fill("note {0}, whose mean is to be as {1} as possible", words.noun(value), way)
        case tree.Measure(value=value):
            return fill("note {0}", words.noun(value))
    return ()
