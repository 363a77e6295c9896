"""The sequence-to-sequence model that rewrites an extract."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from pobrl.longdoc.checkpoint import Checkpoint
from pobrl.longdoc.fitting import Labelled, fit
from pobrl.longdoc.settings import ABSTRACTOR, ABSTRACTOR_SCHEDULE, Decoding, Schedule
from summ_env.errors import InputError

_HYPOTHESES = 36  # decoded together; in BART-large each holds up to 125 MB of keys and values
_LABEL_SMOOTHING = 0.1  # as in fairseq's recipe


class Abstractor:
    """BART, or another encoder-decoder. A source over its token limit is refused, never cut."""

    def __init__(self, model: str | Path = ABSTRACTOR) -> None:
        self.checkpoint = Checkpoint(model, "AutoModelForSeq2SeqLM")
        self.token_limit = self.checkpoint.token_limit
        tasks = getattr(self.checkpoint.model.config, "task_specific_params", None) or {}
        self._prefix = tasks.get("summarization", {}).get("prefix", "")  # T5's instruction

    def tokens(self, source: str) -> int:
        """How much of ``token_limit`` a source takes."""
        return len(self.checkpoint.tokenizer(self._prefix + source).input_ids)

    def write(self, sources: Sequence[str], decoding: Decoding) -> list[str]:
        """A summary of each source."""
        from pobrl.longdoc.beams import generate  # which needs transformers

        inputs = self._encode(sources)
        longest = min(decoding.max_tokens, self.token_limit - 1)
        size = max(_HYPOTHESES // decoding.beams, 1)
        texts = []
        for start in tqdm(range(0, len(inputs), size), "Writing", leave=False, disable=None):
            tokens = generate(
                self.checkpoint.model,
                decoding.beams,
                longest,
                **self.checkpoint.pad(inputs[start : start + size]),
                do_sample=False,
                length_penalty=decoding.length_penalty,
                min_new_tokens=min(decoding.min_tokens, longest),
                no_repeat_ngram_size=decoding.no_repeat_ngram_size,
            )
            texts += self.checkpoint.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return texts

    def fine_tune(
        self,
        train: Sequence[tuple[str, str]],
        validation: Sequence[tuple[str, str]],
        schedule: Schedule = ABSTRACTOR_SCHEDULE,
        seed: int = 0,
    ) -> list[float]:
        """Learn from (source, summary) pairs; return each epoch's validation loss."""
        torch.manual_seed(seed)
        labelled = self._labelled(train), self._labelled(validation)
        return fit(self.checkpoint, *labelled, schedule, _LABEL_SMOOTHING)

    def _labelled(self, pairs: Sequence[tuple[str, str]]) -> list[Labelled]:
        sources, summaries = zip(*pairs, strict=True)
        outputs = [one["input_ids"] for one in self.checkpoint.encode(summaries)]
        return list(zip(self._encode(sources), outputs, strict=True))

    def _encode(self, sources: Sequence[str]) -> list[dict[str, list[int]]]:
        if (longest := max(map(self.tokens, sources))) > self.token_limit:
            raise InputError(
                f"{self.checkpoint.name} reads {self.token_limit} tokens, and a source has "
                f"{longest}; compress it first"
            )
        return self.checkpoint.encode([self._prefix + source for source in sources])
