"""Words as HTML."""

import re
from collections.abc import Iterable

from cardwright.errors import worded
from cardwright.render.svg.shapes import as_text
from cardwright.render.wording.parts import WITH_NO_FLAGS
from cardwright.render.wording.words import Phrase


def html_of(phrase: Phrase) -> str:
    return "".join(
        f'<span class="{style}">{as_text(text)}</span>' if style else as_text(text)
        for text, style in phrase
    )


def paragraphs(sentences: Iterable[str]) -> str:
    texts = (as_text(worded(sentence, WITH_NO_FLAGS)) for sentence in sentences)
    marked = (re.sub("`(.*?)`", r'<span class="code">\1</span>', text) for text in texts)
    return "".join(f"<p>{sentence}</p>" for sentence in marked)
