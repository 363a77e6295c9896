"""What exchanges add to the blend's greedy picks, on validation, with and without a word limit.

python -m benchmarks.search [--model DIR] [--limit N]
"""

import argparse

from pobrl.methods import load_method
from pobrl.picking import blend_picks
from pobrl.search.appraisal import repacked
from summ_env import load_encoded
from summ_env.rewards import rouge_of_picks

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--limit", type=int)
    args = parser.parse_args()
    method = load_method(model=args.model)
    for name in "multi-news", "multi-news-whole":
        corpus = load_encoded(name, "validation")
        corpus = corpus.take(corpus.scorable()[: args.limit])
        for words in None, 250:
            greedy = blend_picks(method.agent, corpus, words, None)
            for how, made in (
                ("greedy", greedy),
                ("exchanged", repacked(method, corpus, greedy, words, None)),
            ):
                scores = 100 * rouge_of_picks(corpus, [list(picks) for picks in made]).mean(0)
                print(f"{name}, limit {words}, {how}: ROUGE-1/2/L", scores.round(2))
