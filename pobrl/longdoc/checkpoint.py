"""A transformers model with its tokenizer, named by hub id or folder."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError

from summ_env.errors import InputError
from summ_env.extras import require

_MOST_TOKENS = 16_384  # for a model with relative positions whose tokenizer states no limit


class Checkpoint:
    """Loads ``name`` as the transformers class ``kind``, on a CUDA device if there is one.

    Only safetensors weights are read, so loading runs no code. A model that lacks weights for
    ``kind`` is refused, unless ``new_head`` says that they are about to be trained.
    """

    def __init__(self, name: str | Path, kind: str, new_head: bool = False, **config: Any) -> None:
        self.name = str(name)
        transformers = require("transformers", "longdoc", name)
        transformers.logging.set_verbosity_error()  # what its warnings cover is checked here
        transformers.logging.disable_progress_bar()
        try:
            model, report = getattr(transformers, kind).from_pretrained(
                self.name,
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
                output_loading_info=True,
                ignore_mismatched_sizes=new_head,
                **config,
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, trust_remote_code=False
            )
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"{name}: cannot load it as {kind}: {cause}") from error
        missing = sorted(key for key in report["missing_keys"] if not key.startswith("pooler."))
        if missing and not new_head:
            raise InputError(f"{name}: expected a trained {kind}, but it lacks {missing[0]}")
        self.model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    @property
    def token_limit(self) -> int:
        """The most tokens that the model reads, special ones included."""
        positions = getattr(self.model.config, "max_position_embeddings", _MOST_TOKENS)
        return min(self.tokenizer.model_max_length, positions)

    def encode(self, *texts: Sequence[str]) -> list[dict[str, list[int]]]:
        """One model input for each text (or pair of texts), cut to the token limit."""
        columns = self.tokenizer(*map(list, texts), truncation=True, max_length=self.token_limit)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def pad(self, inputs: Sequence[dict[str, list[int]]]) -> Any:
        """Inputs as one padded batch on the model's device."""
        return self.tokenizer.pad(list(inputs), return_tensors="pt").to(self.model.device)

    def outputs(self, *texts: Sequence[str]) -> Iterator[tuple[list[int], Any]]:
        """Run the model on batches of like length; yield each batch's indices and output.

        Only the first token's final state is to be used.
        """
        inputs = self.encode(*texts)
        for batch in batches_by_length([len(one["input_ids"]) for one in inputs]):
            with torch.inference_mode(), self._first_token_only():
                output = self.model(**self.pad([inputs[i] for i in batch]))
            yield batch, output

    def _first_token_only(self) -> AbstractContextManager[Any]:
        """Spare the other tokens the rest of the last layer, once they have been attended to."""
        if self.model.config.model_type not in ("bert", "roberta"):
            return nullcontext()
        after_attention = self.model.base_model.encoder.layer[-1].attention.output
        return after_attention.register_forward_pre_hook(
            lambda _, states: tuple(state[:, :1] for state in states)
        )

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def batches_by_length(lengths: Sequence[int], tokens: int = 768) -> Iterator[list[int]]:
    """Indices in batches of like length, each of about ``tokens`` tokens with its padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
