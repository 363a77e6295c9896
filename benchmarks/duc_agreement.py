"""How closely our ROUGE follows ROUGE-1.5.5 on the published systems of DUC 2004.

    python -m benchmarks.duc_agreement FOLDER

FOLDER has a subfolder of summaries for each system. The rest is as ``benchmarks.duc`` needs.
"""

import argparse
from pathlib import Path

import numpy as np

import pobrl
from benchmarks.duc import evaluate_duc, published_systems
from pobrl.evaluation.tables import markdown_table
from summ_env.rouge import LABELS

# The Perl script also maps WordNet's irregular forms, such as "went", to their stems.
TOLERANCE = {"rouge1": 0.5, "rouge2": 0.1, "rougeSU4": 0.2}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    systems = {"methods": [], "outputs": published_systems(parser.parse_args().folder)}
    results = pobrl.evaluate("duc-2004", **systems, oracle=False, tokenizer="rouge-score")
    ours, theirs = (  # each is (systems, metrics, topics), as F1 × 100
        np.array([[row.values[metric] for metric in TOLERANCE] for row in scored.rows.values()])
        for scored in (results, evaluate_duc(**systems, oracle=False))
    )
    gaps = (ours - theirs).mean(2)
    largest = np.abs(gaps).max(0)
    rows = [
        [name, *(f"{mean:.2f} ({gap:+.2f})" for mean, gap in zip(means, row, strict=True))]
        for name, means, row in zip(results.rows, ours.mean(2), gaps, strict=True)
    ]
    rows.append(["largest gap", *(f"{gap:.2f}" for gap in largest)])
    pairs = zip(ours.swapaxes(0, 1), theirs.swapaxes(0, 1), strict=True)
    correlations = [np.corrcoef(a.ravel(), b.ravel())[0, 1] for a, b in pairs]
    rows.append(["correlation over topics", *(f"{r:.3f}" for r in correlations)])
    print(markdown_table(["ours (minus the Perl's)", *map(LABELS.get, TOLERANCE)], rows))
    if (largest > list(TOLERANCE.values())).any():
        raise SystemExit(f"a gap is beyond {TOLERANCE}")


if __name__ == "__main__":
    main()
