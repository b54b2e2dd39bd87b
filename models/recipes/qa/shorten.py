"""python models/recipes/qa/shorten.py IN.json OUT.json [QUESTIONS]

Cuts each passage down to about 130 characters around the answer. A transformer on a CPU then sees four times
as many questions in an hour.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

from sources import write_squad

from nlp.qa import data

LENGTH = 130

if __name__ == "__main__":
    rng, shortened = random.Random(0), []
    examples = [example for example in data.read(sys.argv[1]).examples if example.start is not None]
    for example in data.spread(examples, int(sys.argv[3]) if sys.argv[3:] else None):
        passage, start, end = example.passage, example.start, example.start + len(example.answers[0])
        low = passage.rfind(" ", 0, max(start - rng.randrange(LENGTH), 0)) + 1
        high = f"{passage} ".index(" ", min(max(low + LENGTH, end + 5), len(passage)))
        shortened.append(replace(example, passage=passage[low:high], start=start - low))
    write_squad(shortened, Path(sys.argv[2]))
