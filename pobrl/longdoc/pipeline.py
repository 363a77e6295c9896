"""Extract, then abstract."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pobrl.longdoc.abstractor import Abstractor
from pobrl.longdoc.compression import compress
from pobrl.longdoc.extractors import Extractor
from pobrl.longdoc.folder import Manifest
from pobrl.longdoc.rewriting import Rewrite, rewrite
from pobrl.longdoc.settings import Decoding
from pobrl.summary import Summary
from summ_env.limits import check_count

Documents = str | Sequence[str]


class LongSummarizer:
    """Summarizes one long document, or its parts in order.

    :param model: A folder from ``train``. Without one, the shipped PoBRL model extracts and
        bart-large-cnn rewrites.
    :param extractor: In place of the model's: "pobrl", "lead", "textrank", "random", or the folder
        of a PoBRL model or a saliency classifier.
    :param abstractor: In place of the model's: a hub id or a folder. It loads on first use.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        extractor: str | Path | None = None,
        abstractor: str | Path | None = None,
        decoding: Decoding | None = None,
    ) -> None:
        folder = None if model is None else Path(model)
        self.manifest = Manifest.read(folder) if folder else Manifest()
        self.extractor = Extractor(extractor or self.manifest.extractor_in(folder))
        self.decoding = decoding or Decoding()
        self._abstractor = abstractor or self.manifest.abstractor_in(folder)

    @cached_property
    def abstractor(self) -> Abstractor:
        return Abstractor(self._abstractor)

    def extract(
        self, documents: Documents, words: int | None = None, names: Sequence[str] | None = None
    ) -> Summary:
        """Quote at most ``words`` words: by default, the training summaries' mean, or 500."""
        words = self.manifest.words if words is None else words
        return self.extractor(_listed(documents), words, names)

    def rewrite(
        self, documents: Documents, words: int | None = None, names: Sequence[str] | None = None
    ) -> Rewrite:
        """Compress to the abstractor's token limit, and have it write at most ``words`` words."""
        check_count("words", words)
        extract = compress(_listed(documents), self.extractor, self.abstractor, names)
        return rewrite([extract], self.abstractor, self.decoding, words)[0]


def _listed(documents: Documents) -> Sequence[str]:
    return [documents] if isinstance(documents, str) else list(documents)
