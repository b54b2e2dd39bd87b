"""Make the bundled classifier:  python -m models.recipes.classify DATA OUT

DATA holds reviews/train.tsv.xz. This is `malnun classify train`, and then names for the two classes.
"""

import sys
from pathlib import Path

from nlp import classify
from nlp.core import checkpoint

if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    classify.train(data / "reviews" / "train.tsv.xz", out)
    config = checkpoint.read_json(out, checkpoint.CONFIG)
    checkpoint.write_json(out / checkpoint.CONFIG, {**config, "names": {"0": "negative", "1": "positive"}})
