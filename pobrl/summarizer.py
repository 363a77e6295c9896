"""Documents in, a ``Summary`` out."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from pobrl.editing.editor import edit
from pobrl.methods import LEARNED, Method, load_method
from pobrl.picking import Limits, Selection
from pobrl.sources import Sources
from pobrl.summary import Excerpt, Sentence, Summary
from summ_env.cluster import Cluster
from summ_env.corpora.records import BadRecord, Columns, Row, to_entry
from summ_env.encoding import EncodedCorpus, encode
from summ_env.errors import InputError
from summ_env.limits import check_count
from summ_env.mdp import LARGEST
from summ_env.paragraphs import on_one_line
from summ_env.rollouts import batches
from summ_env.tokens import stems


def summarize(
    documents: str | Iterable[str],
    words: int | None = None,
    sentences: int | None = None,
    method: str | None = None,
    model: Any = None,
    lam: float | str | None = None,
    query: str | None = None,
    edited: bool = True,
    names: Sequence[str] | None = None,
) -> Summary:
    """Summarize the texts of related documents, or one text, in their own sentences.

    :param words: A hard limit on white-space-separated words, which the summary comes close to.
    :param sentences: A limit on sentences. With neither limit, the model chooses the length.
    :param method: One of ``pobrl.methods.METHODS``; by default the trained blend.
    :param model: A model's folder, or a loaded agent; by default the pretrained model.
    :param lam: The blend's λ, from 0 (avoid redundancy) to 1 (importance alone), or "adaptive".
    :param query: A question or topic to steer toward.
    :param edited: Whether to apply the rules for readers. If not, the picks are as benchmarked.
    :param names: What to call each document in notices and in lists of sources.
    :raises InputError: If a setting is wrong, there is no text or too much, or nothing fits.
    """
    return Summarizer(words, sentences, method, model, lam, query, edited)(documents, names)


class Summarizer:
    """``summarize`` with its settings fixed, for one cluster at a time or many at once."""

    bare = False  # a batch job writes no scores or near-copies, so it saves the time

    def __init__(
        self,
        words: int | None = None,
        sentences: int | None = None,
        method: str | None = None,
        model: Any = None,
        lam: float | str | None = None,
        query: str | None = None,
        edited: bool = True,
    ) -> None:
        self.limits = Limits(_limit("words", words), _limit("sentences", sentences))
        self.method = _load(method, model, lam)
        self.query, self.edited = query, edited
        if self.method.agent is None:
            raise InputError("the oracle reads reference summaries, so only evaluate can run it")
        if query is not None and not (isinstance(query, str) and stems(query)):
            raise InputError(f"a query must be text with a word in it, not {query!r:.60}")
        if query is not None and not edited:
            raise InputError("a query steers the editing, not unedited picks")

    def __call__(
        self, documents: str | Iterable[str], names: Sequence[str] | None = None
    ) -> Summary:
        if isinstance(documents, Mapping):
            raise InputError("documents must be a list of texts; give their names as names=")
        if isinstance(documents, str | bytes) or not isinstance(documents, Iterable):
            documents = [documents]
        (result,) = self._summarize([Sources.of([*documents], names, self.edited)])
        if isinstance(result, InputError):
            raise result
        return result

    def many(self, clusters: Iterable[Cluster | Mapping]) -> list[Summary | InputError]:
        """For each cluster or record in turn, its summary or the reason that it has none."""
        inputs: list[Sources | InputError] = []
        for number, record in enumerate(clusters, 1):
            try:
                cluster = to_entry(Row(f"record {number}", record), str(number), Columns())
                if isinstance(cluster, BadRecord):
                    raise InputError(cluster.error)
                inputs.append(Sources(cluster, None, self.edited))
            except InputError as error:
                inputs.append(error)
        results = iter(self._summarize([each for each in inputs if isinstance(each, Sources)]))
        return [next(results) if isinstance(each, Sources) else each for each in inputs]

    def _summarize(self, inputs: list[Sources]) -> list[Summary | InputError]:
        corpus = encode(sources.as_read(self.query) for sources in inputs)
        results: dict[int, Summary | InputError] = {}
        for batch in batches(corpus):
            clusters = {}
            for index in batch.tolist():
                cluster = corpus.only(index)
                try:
                    inputs[index].check(cluster, self.limits.words)
                    clusters[index] = cluster
                except InputError as error:
                    results[index] = error
            if clusters:
                selections = self._select(corpus.take(list(clusters)))
                for (index, cluster), selection in zip(clusters.items(), selections, strict=True):
                    results[index] = _summary(inputs[index], cluster, selection)
        return [results[index] for index in range(len(inputs))]

    def _select(self, corpus: EncodedCorpus) -> Iterable[Selection]:
        if self.edited:
            return edit(self.method, corpus, self.limits, self.bare)
        made = self.method.explained(corpus, *self.limits)
        return [Selection(dict(sorted(picks.items()))) for picks in made]


def _summary(sources: Sources, cluster: EncodedCorpus, selection: Selection) -> Summary:
    numbers, spans = cluster.source.document.tolist(), cluster.spans.tolist()

    def place(sentence: int) -> tuple[str, int, int, int]:
        document, (start, end) = sources.order[numbers[sentence]], spans[sentence]
        start = selection.trimmed.get(sentence, start)
        return on_one_line(sources.documents[document][start:end]), document, start, end

    sentences = [
        Sentence(*place(s), *why, tuple(Excerpt(*place(c)) for c in selection.copies.get(s, ())))
        for s, why in selection.picks.items()
    ]
    notices = [*sources.notices(cluster, selection.strays), *selection.notices]
    return Summary(sources.id, tuple(sentences), sources.documents, sources.names, tuple(notices))


def _limit(name: str, value: int | None) -> int | None:
    check_count(name, value)
    return None if value is None else min(int(value), LARGEST)


def _load(name: str | None, model: Any, lam: float | str | None) -> Method:
    """``load_method``, reading a model's folder again only when its files have changed."""
    if (name or "pobrl") not in LEARNED or not (model is None or isinstance(model, str | PathLike)):
        return load_method(name, model, lam)
    if model is None:
        return _load_once(name, None, lam, ())
    files = sorted((path.resolve(), path.stat().st_mtime_ns) for path in Path(model).glob("*"))
    return _load_once(name, Path(model), lam, tuple(files))


@lru_cache(maxsize=4)
def _load_once(name: str | None, model: Any, lam: float | str | None, files: tuple) -> Method:
    return load_method(name, model, lam)
