"""What a search adds to the blend's greedy picks on validation, by the weight of bigrams.

python -m benchmarks.search [--model DIR] [--limit N]
"""

import argparse

import numpy as np

from benchmarks.briefs import validation
from pobrl.methods import Method, load_method
from pobrl.picking import blend_picks
from pobrl.search.appraisal import repacked
from summ_env import load_encoded
from summ_env.encoding import EncodedCorpus
from summ_env.rewards import rouge_of_picks

WEIGHTS = 1.0, 1.5, 2.0


def row(method: Method, corpus: EncodedCorpus, words: int | None) -> np.ndarray:
    """ROUGE-1 and ROUGE-2 of the greedy picks, and then of a search with each of ``WEIGHTS``."""
    greedy = blend_picks(method.agent, corpus, words, None)
    searched = [repacked(method, corpus, greedy, words, None, weight) for weight in WEIGHTS]
    picks = ([list(each) for each in made] for made in (greedy, *searched))
    return np.array([100 * rouge_of_picks(corpus, each).mean(0)[:2] for each in picks])


def show(name: str, scores: np.ndarray) -> None:
    print("|", name, *(f"| {one:.2f} / {two:.2f}" for one, two in scores), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--limit", type=int)
    args = parser.parse_args()
    method = load_method(model=args.model)
    print("| ROUGE-1 / 2 | greedy", *(f"| bigrams × {weight:g}" for weight in WEIGHTS), "|")
    print("|---" + "|--:" * (len(WEIGHTS) + 1) + "|")
    for name in "multi-news", "multi-news-whole":
        corpus = load_encoded(name, "validation")
        corpus = corpus.take(corpus.scorable()[: args.limit])
        show(name, row(method, corpus, None))
        show("… filling 250 words", row(method, corpus, 250))
    short = [row(method, corpus, words) for corpus, words in validation().values()]
    show("The mean of the briefer's four sets", np.mean(short, 0))
