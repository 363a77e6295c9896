"""A user's documents: checked, named, and put in the order that the agent reads them in."""

from collections.abc import Sequence
from typing import Self

from pobrl.editing.layout import for_editing
from pobrl.editing.word_forms import with_other_forms
from summ_env.cluster import Cluster
from summ_env.corpora import named_documents
from summ_env.encoding import EncodedCorpus
from summ_env.errors import InputError
from summ_env.limits import check_characters
from summ_env.paragraphs import on_one_line

_NAMES_LISTED = 5
_MARKERS = " ||||| ", "NEWLINE_CHAR", "story_separator_special_tag"  # but not a table's bare bars


class Sources:
    """The documents of one cluster. The agent's document ``i`` is the user's ``order[i]``.

    With ``canonical``, repeats are dropped and the longest document comes first, so that the
    order in which they were given makes no difference, and each is made ready ``for_editing``.
    """

    def __init__(self, cluster: Cluster, names: Sequence[str] | None, canonical: bool) -> None:
        self.id, self.documents = cluster.id, tuple(cluster.documents)
        self.names = _checked_names(self.documents, names)
        check_characters(self.documents)
        self.order = list(range(len(self.documents)))
        self._canonical, self._repeats = canonical, dict[int, int]()
        if canonical:
            first: dict[str, int] = {}
            for number, text in enumerate(self.documents):
                folded = on_one_line(text.replace("\ufeff", " "))
                if first.setdefault(folded, number) != number and folded:
                    self._repeats[number] = first[folded]
            self.order = [first[text] for text in sorted(first, key=lambda t: (-len(t), t))]

    @classmethod
    def of(cls, texts: Sequence[str], names: Sequence[str] | None, canonical: bool) -> Self:
        """From texts that may each hold several documents, as Multi-News marks them."""
        parts: list[tuple[str, str]] = []
        for name, text in zip(_checked_names(texts, names), texts, strict=True):
            marked = any(marker in text for marker in _MARKERS)
            parts += named_documents(name, text) if marked else [(name, text)]
        cluster = Cluster("input", tuple(text for _, text in parts))
        return cls(cluster, [name for name, _ in parts], canonical)

    def as_read(self, query: str | None) -> Cluster:
        """What to encode. A query goes as a reference, which no agent sees, to share word ids."""
        documents = tuple(self.documents[number] for number in self.order)
        if self._canonical:
            documents = tuple(map(for_editing, documents))
        return Cluster(self.id, documents, (with_other_forms(query),) if query else ())

    def check(self, encoded: EncodedCorpus, words: int | None) -> None:
        """Refuse a cluster that has no sentence, or none within ``words``."""
        lengths = encoded.source.words
        if not self.documents:
            raise InputError("there are no documents to summarize")
        if not len(lengths):
            raise InputError(f"there is no text to summarize in {_listed(self.names)}")
        if words is not None and lengths.min() > words:
            raise InputError(
                f"nothing fits in {words} word{'s' * (words > 1)}: "
                f"the shortest sentence has {lengths.min()}"
            )

    def notices(self, encoded: EncodedCorpus, strays: Sequence[int]) -> list[str]:
        """What to tell the user about blank, repeated and unrelated documents."""
        names = self.names
        read = {self.order[document] for document in set(encoded.source.document.tolist())}
        notices = [
            f"{names[number]} has the same text as {names[self._repeats[number]]}"
            if number in self._repeats
            else f"{names[number]} has no text"
            for number in range(len(names))
            if number not in read
        ]
        unrelated = [names[number] for number in sorted(self.order[stray] for stray in strays)]
        if len(unrelated) == len(read):
            return [*notices, f"{_listed(unrelated)} seem to be about different things"]
        return notices + [f"{name} seems unrelated to the rest; left out" for name in unrelated]


def _checked_names(documents: Sequence[str], names: Sequence[str] | None) -> tuple[str, ...]:
    if names is None:
        names = [f"document {number}" for number in range(1, len(documents) + 1)]
    if isinstance(names, str) or len(names) != len(documents):
        raise InputError(f"names must be a list with one for each of {len(documents)} documents")
    for name, document in zip(names, documents, strict=True):
        if not isinstance(document, str):
            raise InputError(f"{name} must be text (str), not {type(document).__name__}")
    return tuple(map(str, names))


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_LISTED:
        names = [*names[: _NAMES_LISTED - 1], f"{len(names) - _NAMES_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
