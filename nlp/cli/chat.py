"""`malnun chat`."""

import sys
from dataclasses import replace
from typing import Annotated, Literal

import typer

from nlp import chat
from nlp.chat import PRESETS, Decoding, Schedule, Settings
from nlp.chat.settings import Method
from nlp.cli import options
from nlp.cli.options import preset_size

app = options.task_commands("A small sequence-to-sequence chatbot.")

How = Annotated[Method, typer.Option(help="mmi reranks a beam by mutual information.")]
Width = Annotated[int, typer.Option(help="Of the beam.")]
Temperature = Annotated[float, typer.Option(help="For sampling.")]
TopP = Annotated[float, typer.Option(help="For sampling.")]
Penalty = Annotated[float, typer.Option(help="How much mmi marks down replies that would fit any prompt.")]
_DATA = "A table of pairs, JSON Lines of turns, or text with one turn a line."


@app.command()
def reply(
    file: options.InputFile = "-",
    method: How = Decoding.method,
    width: Width = Decoding.width,
    temperature: Temperature = Decoding.temperature,
    top_p: TopP = Decoding.top_p,
    penalty: Penalty = Decoding.penalty,
    seed: options.Seed = Decoding.seed,
    model: options.Model = None,
    device: options.Device = "auto",
) -> None:
    """Print one reply a line. An empty line stays empty. For Japanese, add --model chat-ja."""
    from nlp.core.files import read_lines

    decoding, chatbot = Decoding(method, width, temperature, top_p, penalty, seed), chat.load(model, device)
    for number, line in enumerate(read_lines(file), 1):
        answer = chatbot.reply(line, decoding) if line.strip() else None
        if answer and not answer.familiar:
            print(
                f"Line {number} has no word in the model's language, so the reply is a guess.",
                file=sys.stderr,
            )
        print(answer.text if answer else "", flush=True)


@app.command()
def train(
    files: Annotated[list[str], typer.Argument(help=_DATA, metavar="FILE...")],
    out: options.Out,
    preset: Annotated[
        Literal["default", "classic"], typer.Option(help="classic is the lesson's network.")
    ] = "default",
    embedding: Annotated[int | None, preset_size("Width of a subword's vector.")] = None,
    hidden: Annotated[int | None, preset_size("Width of the LSTMs.")] = None,
    layers: Annotated[int | None, preset_size("LSTM layers.")] = None,
    attention: Annotated[bool | None, preset_size("Let the decoder look back at the prompt.")] = None,
    tied: Annotated[bool | None, preset_size("Use the embedding table as the output layer.")] = None,
    dropout: Annotated[float, typer.Option(help="Share of activations dropped.")] = Settings.dropout,
    subwords: Annotated[int, typer.Option(help="How many to learn, at most.")] = Settings.subwords,
    batch_size: Annotated[int, typer.Option(help="Pairs a step.")] = Settings.batch_size,
    learning_rate: Annotated[float, typer.Option(help="At its peak.")] = Settings.learning_rate,
    rivals: Annotated[
        int, typer.Option(help="Other replies that each true one learns to outrank.")
    ] = Settings.rivals,
    base: Annotated[str | None, typer.Option(help="A chat model to train further.")] = None,
    validation: Annotated[str | None, typer.Option(metavar="FILE", show_default="a held-out slice")] = None,
    prompt: options.Column = None,
    reply: options.Column = None,
    epochs: options.Epochs = 20,
    minutes: options.Minutes = None,
    patience: options.Patience = Schedule.patience,
    seed: options.Seed = Schedule.seed,
    resume: options.Resume = False,
    device: options.Device = "auto",
) -> None:
    """Train a chat model."""
    chosen = {"embedding": embedding, "hidden": hidden, "layers": layers, "tied": tied}
    chosen |= {"attention": attention, "copy": attention}
    run = chat.train(
        files,
        out,
        sizes=replace(PRESETS[preset], **options.given(chosen)),
        settings=Settings(subwords, batch_size, learning_rate=learning_rate, dropout=dropout, rivals=rivals),
        schedule=Schedule(epochs, minutes, patience, seed, resume, device),
        base=base,
        validation=validation,
        prompt=prompt,
        reply=reply,
    )
    print(f"Saved to {out}. Validation perplexity: {run.best['perplexity']:.1f}.", file=sys.stderr)


@app.command("eval")
def evaluate(
    file: Annotated[str, typer.Argument(help=_DATA, metavar="FILE")],
    sample: Annotated[int, typer.Option(help="How many prompts the model replies to.")] = 500,
    baseline: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Also score a TF-IDF search in these pairs.")
    ] = None,
    method: How = Decoding.method,
    width: Width = Decoding.width,
    temperature: Temperature = Decoding.temperature,
    top_p: TopP = Decoding.top_p,
    penalty: Penalty = Decoding.penalty,
    seed: options.Seed = Decoding.seed,
    prompt: options.Column = None,
    reply: options.Column = None,
    model: options.Model = None,
    device: options.Device = "auto",
    as_json: options.AsJson = False,
) -> None:
    """Score how well a model predicts the true replies, and how good its own are."""
    decoding = Decoding(method, width, temperature, top_p, penalty, seed)
    scores = chat.evaluate(
        file, model, device, decoding=decoding, sample=sample, baseline=baseline, prompt=prompt, reply=reply
    )
    if as_json:
        options.print_json(scores.report())
        return
    sides = [side for side in (scores.replies, scores.baseline) if side]
    rows = [
        ("Perplexity", f"{scores.perplexity:.1f}"),
        ("Bits per character", f"{scores.bits_per_character:.3f}"),
        ("Token accuracy", f"{scores.token_accuracy:.1%}"),
        ("chrF", *(f"{side.chrf:.1f}" for side in sides)),
        ("Distinct-1", *(f"{side.distinct_1:.1%}" for side in sides)),
        ("Distinct-2", *(f"{side.distinct_2:.1%}" for side in sides)),
        ("Share of the commonest reply", *(f"{side.commonest_share:.1%}" for side in sides)),
        ("Replies that loop", *(f"{side.looping_share:.1%}" for side in sides)),
        ("True reply first of ten", *(f"{s.first_of_ten:.1%}" for s in sides if s.first_of_ten is not None)),
    ]
    title = f"{scores.pairs:,} pairs, {scores.prompts:,} answered"
    options.print_table((title, "model", "TF-IDF")[: 1 + len(sides)], rows)
