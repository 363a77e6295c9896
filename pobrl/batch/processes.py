"""Chunks summarized on this machine's cores, in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import TYPE_CHECKING

import torch

from summ_env.errors import InputError

from .chunks import Chunk, Done, summarize_chunk

if TYPE_CHECKING:
    from pobrl.summarizer import Summarizer

# A forked worker starts at once, with the model loaded. Other systems start a new Python.
START_METHOD, FEWEST_CHUNKS = ("fork", 2) if sys.platform == "linux" else ("spawn", 40)

_summarizer: "Summarizer"  # each worker's own


def on_cores(
    summarizer: "Summarizer", chunks: Iterator[Chunk], jobs: int | None
) -> Generator[Done, None, None]:
    """Use ``jobs`` cores, by default all. A small corpus is done in this process."""
    if jobs is None:
        jobs = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    head = list(islice(chunks, max(jobs, FEWEST_CHUNKS)))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # sums, and so results, must not depend on the number of cores
    try:
        if jobs == 1 or len(head) < FEWEST_CHUNKS:
            yield from (summarize_chunk(summarizer, chunk) for chunk in chain(head, chunks))
        else:
            summarize_chunk(summarizer, head[0][:1])  # load once what workers would each load
            yield from _in_pool(summarizer, chain(head, chunks), min(jobs, len(head)))
    finally:
        torch.set_num_threads(threads)


def _in_pool(
    summarizer: "Summarizer", chunks: Iterator[Chunk], jobs: int
) -> Generator[Done, None, None]:
    context = multiprocessing.get_context(START_METHOD)
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (summarizer,))
    waiting: deque[Future[Done]] = deque()
    try:
        for chunk in chunks:
            waiting.append(pool.submit(_work, chunk))
            while waiting and (waiting[0].done() or len(waiting) > 3 * jobs):
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise InputError(
            "a worker was killed, perhaps for lack of memory; go on with --resume and fewer --jobs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(summarizer: "Summarizer") -> None:
    global _summarizer
    _summarizer = summarizer
    torch.set_num_threads(1)
    gc.freeze()  # or each full collection would visit, and so copy, all of torch's objects
    gc.set_threshold(100_000)  # a chunk makes many small objects, and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _work(chunk: Chunk) -> Done:
    return summarize_chunk(_summarizer, chunk)
