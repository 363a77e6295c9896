"""What summarizing returns: the chosen sentences, where each came from, and why."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Excerpt:
    """``text`` is ``documents[document][start:end]`` with its white space folded."""

    text: str
    document: int
    start: int
    end: int


@dataclass(frozen=True)
class Sentence(Excerpt):
    """A sentence of a summary, with the blend's view of it.

    The three numbers are ``None`` for a method that is not a blend. ``displaced`` holds the
    near-copies of the sentence that the editor left out.
    """

    importance: float | None = None
    redundancy: float | None = None
    lam: float | None = None
    displaced: tuple[Excerpt, ...] = ()


@dataclass(frozen=True)
class Summary:
    """A summary of ``documents``. ``str()`` gives its text, one sentence a line.

    ``names`` has a name for each document. ``notices`` are for the person who asked: a file
    that is blank, given twice or about something else.
    """

    id: str
    sentences: tuple[Sentence, ...]
    documents: tuple[str, ...] = field(repr=False)
    names: tuple[str, ...]
    notices: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        """The JSON result. It has the key ``notices`` only when there are some."""
        result = {
            "id": self.id,
            "summary": str(self),
            "sentences": [
                {"text": s.text, "document": s.document, "start": s.start, "end": s.end}
                for s in self.sentences
            ],
        }
        return {**result, "notices": list(self.notices)} if self.notices else result

    def _repr_html_(self) -> str:
        from pobrl.rendering.page import fragment

        return fragment(self)
