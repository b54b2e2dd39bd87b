"""The Korean training questions, repaired, with the test file's articles removed."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from nlp.qa import data
from nlp.qa.data import Example
from nlp.qa.morphemes import analyze


def read_questions(folder: Path) -> tuple[list[Example], list[Example]]:
    """(training, held out). `folder` holds train/ and test/; of the test file only the titles are used."""
    banned = {_title(e.title) for e in data.read(folder / "test/KorQuAD_v1.0_dev.json").examples} | {"원유철"}

    def usable(dataset: data.Dataset) -> list[Example]:
        print(*dataset.warnings(), sep="\n")
        return [e for e in dataset.examples if e.trainable and _title(e.title) not in banned]

    korquad = usable(_korquad(folder / "train/korquad-2018-09-dev.json"))
    others = usable(data.read([folder / "train/kquad.json", *sorted(folder.glob("train/tydi-ko-*.json"))]))
    training, held = data.hold_out(korquad, 600, seed=0)
    held_titles = {_title(example.title) for example in held}
    return training + [_without_particle(e) for e in others if _title(e.title) not in held_titles], held


def write_squad(examples: list[Example], path: Path) -> None:
    articles: dict[str, dict[str, list[dict]]] = {}
    for e in examples:
        entry = {
            "id": e.id,
            "question": e.question,
            "answers": [{"text": e.answers[0], "answer_start": e.start}],
        }
        articles.setdefault(e.title, {}).setdefault(e.passage, []).append(entry)
    document = [
        {"title": title, "paragraphs": [{"context": text, "qas": qas} for text, qas in passages.items()]}
        for title, passages in articles.items()
    ]
    path.write_text(json.dumps({"data": document}, ensure_ascii=False), encoding="utf-8")


def _title(title: str) -> str:
    return title.replace("_", " ")


def _korquad(path: Path) -> data.Dataset:
    """About half of this file's questions sit under the wrong paragraph. Their ids name the right one."""
    document = json.loads(path.read_text(encoding="utf-8"))
    for article in document["data"]:
        paragraphs = article["paragraphs"]
        entries = [(home, entry) for home in paragraphs for entry in home["qas"]]
        for paragraph in paragraphs:
            paragraph["qas"] = []
        for home, entry in entries:
            number = int(entry["id"].split("-")[1])
            (paragraphs[number] if number < len(paragraphs) else home)["qas"].append(entry)
    dataset = data.parse(document, path.name)
    # Here a wrong offset means a wrong paragraph, in which the answer's text stands only by chance.
    misplaced = {problem.id for problem in dataset.problems if problem.fault == "wrong_offset"}
    dataset.examples = [example for example in dataset.examples if example.id not in misplaced]
    return dataset


def _without_particle(example: Example) -> Example:
    """KorQuAD's answers stop before a particle or a copula; K-QuAD's often do not."""
    start, end = example.start, example.start + len(example.answers[0])
    inside = [m for m in analyze(example.passage) if start <= m.start < end]
    while len(inside) > 1 and (inside[-1].tag[0] == "J" or inside[-1].tag in ("SF", "SP")):
        end = inside.pop().start
    tags = [m.tag for m in inside]
    if "VCP" in tags[1:]:
        copula = len(tags) - 1 - tags[::-1].index("VCP")
        if all(tag[0] == "E" for tag in tags[copula + 1 :]):
            end = inside[copula].start
    return replace(example, answers=(example.passage[start:end].rstrip() or example.answers[0],))
