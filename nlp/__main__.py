"""`python -m nlp` is the `malnun` command, in the form that `torchrun` and `accelerate launch` take."""

from nlp.cli.main import main

if __name__ == "__main__":
    main()
