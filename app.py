"""`python app.py` is `malnun serve`, and needs only requirements.txt."""

import sys

from nlp.cli.main import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
