import gzip
import json
import lzma
import random
import re
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from sklearn import metrics

from nlp import spacing
from nlp.core.errors import UserError
from nlp.core.runs import read_log
from nlp.spacing import Schedule, Settings, Sizes
from nlp.spacing.corpus import read_sentences
from nlp.spacing.data import cut_windows, load_corpus, make_batch
from nlp.spacing.features import Vocabulary
from nlp.spacing.metrics import score
from tests.serving import MALNUN, ROOT

TINY = Sizes(embedding=8, bigram_buckets=500, trigram_buckets=500, mix=16, hidden=8, head=8)
TINY_OPTIONS = ["--embedding", "8", "--hidden", "8", "--bigram-buckets", "500", "--trigram-buckets", "500"]


def train(corpus, out, device="cpu", **options):
    schedule = Schedule(2, device=device, show_progress=False)
    return spacing.train(corpus, out, **{"sizes": TINY, "schedule": schedule, **options})


def labelled(sentences):
    rows = [
        "".join(f"{c}\t{int(b == ' ')}\n" for b, c in zip("x" + s, s, strict=False) if c != " ")
        for s in sentences
    ]
    return "\n".join(rows)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_training_learns_and_leaves_a_checkpoint_for_each_epoch(corpus, tmp_path, device):
    out = tmp_path / "새 모델"
    train(corpus, out, device, settings=Settings(learning_rate=0.02))
    assert (
        spacing.load(out).apply("3월에동생은공원에서책을읽는다.").text == "3월에 동생은 공원에서 책을 읽는다."
    )
    assert spacing.evaluate(corpus, out / "epochs" / "001").accuracy > 0.9
    names = ["README.md", "config.json", "epochs", "metrics.jsonl", "model.safetensors", "vocab.json"]
    assert sorted(file.name for file in out.iterdir()) == names
    assert [record["epoch"] for record in read_log(out) if "validation" in record] == [1, 2]


def test_a_student_follows_its_teacher_against_the_text(corpus, sentences, tmp_path):
    (tmp_path / "every.txt").write_text("\n".join(" ".join(s) for s in sentences), "utf-8")
    train(tmp_path / "every.txt", tmp_path / "teacher")
    train(corpus, tmp_path / "student", teacher=tmp_path / "teacher", settings=Settings(teacher_share=1))
    assert spacing.load(tmp_path / "student").apply("책을읽는다").text == "책 을 읽 는 다"


def test_the_classic_preset_is_the_tutorial_network(sentences, tutorial, tmp_path):
    (tmp_path / "few.txt").write_text("\n".join(sentences[:10]), "utf-8")
    train(tmp_path / "few.txt", tmp_path / "out", sizes=spacing.PRESETS["classic"])
    ours = spacing.load(tmp_path / "out").checkpoint.tensors
    assert ours.pop("tables.character.weight").shape[1] == 512
    theirs = {
        f"tagger.{name}": t.shape for name, t in tutorial.state_dict().items() if "embedding" not in name
    }
    assert {name: tensor.shape for name, tensor in ours.items()} == theirs


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("a.txt.gz", lambda lines: gzip.compress("\n".join(lines).encode())),
        ("a.TXT.XZ", lambda lines: lzma.compress("\r\n\r\n".join(lines).encode("cp949"))),
        ("a.tsv", lambda lines: labelled(lines).encode()),
        ("a.csv", lambda lines: re.sub(r"(.)\t(.)", r'"\1";"\2"', labelled(lines)).encode("cp949")),
        (
            "a.tsv",
            lambda lines: f"말뭉치\n글자\tlabel\n{labelled(lines)}".replace("\n", "\r\n").encode("utf-16"),
        ),
    ],
)
def test_every_form_of_a_corpus_gives_the_same_sentences(sentences, tmp_path, name, encode):
    (tmp_path / name).write_bytes(encode(sentences))
    assert list(read_sentences(tmp_path / name)) == sentences


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "two different lines"),
        ("같은 줄\n같은 줄\n", "two different lines"),
        ("공백없음\n여기도없음\n", "no spaces"),
        ("가\t0\n나\t1\n다\t7\n", "Line 3 of bad.txt"),
        ("가\tNaN\n나\t1\n다\t0\n", "Line 1 of bad.txt"),
    ],
)
def test_a_useless_corpus_is_refused_before_anything_is_written(tmp_path, text, message):
    (tmp_path / "bad.txt").write_text(text, "utf-8")
    with pytest.raises(UserError, match=message):
        train(tmp_path / "bad.txt", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_no_line_is_on_both_sides_of_the_split(corpus):
    loaded = load_corpus([corpus, corpus], 0.2)
    begin = np.int32(0x110000).tobytes()
    training, validation = (
        set(side.tobytes().split(begin)[1:]) for side in (loaded.training, loaded.validation)
    )
    assert not training & validation
    assert 0.1 < len(validation) / len(training | validation) < 0.3


def test_training_text_has_anything_from_none_to_all_of_its_spaces(corpus):
    loaded = load_corpus([corpus], 0.01)
    windows = cut_windows(loaded.training, np.flatnonzero(loaded.training == 0x110000), 16)
    batch = make_batch(windows, Vocabulary.from_counts(loaded.counts), np.random.default_rng(0))
    typed, spaces = (batch["typed"] == 1) & batch["scored"], batch["spaces"] & batch["scored"]
    kept = (typed & spaces).sum(1) / spaces.sum(1)
    for kind in (kept == 0, kept == 1, (kept > 0) & (kept < 1), (typed & ~spaces).any(1)):
        assert kind.mean() > 0.03


def test_scores_equal_scikit_learns():
    rng = random.Random(1)
    truth, guess = ([[rng.random() < 0.3 for _ in range(4)] for _ in range(200)] for _ in range(2))
    ours = score(
        *("\n".join("가" + "".join(" " * s + "나" for s in line) for line in side) for side in (truth, guess))
    )
    flat = [[space for line in side for space in [False, *line]] for side in (truth, guess)]
    assert (ours.precision, ours.recall, ours.f1) == pytest.approx(
        metrics.precision_recall_fscore_support(*flat, average="binary")[:3]
    )
    assert ours.accuracy == pytest.approx(metrics.accuracy_score(*flat))
    assert ours.non_space_accuracy == pytest.approx(metrics.recall_score(*flat, pos_label=False))
    assert ours.lines_right == sum(a == b for a, b in zip(truth, guess, strict=True))


@pytest.fixture(scope="module")
def command(corpus):
    return [
        "spacing",
        "train",
        str(corpus),
        *TINY_OPTIONS,
        "--epochs",
        "4",
        "--patience",
        "4",
        "--device",
        "cpu",
    ]


@pytest.fixture(scope="module")
def undisturbed(malnun, command, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    assert malnun(*command, "--out", out).returncode == 0
    return out


@pytest.mark.parametrize("stop", [subprocess.Popen.kill, lambda process: process.send_signal(signal.SIGINT)])
def test_a_stopped_run_resumes_to_the_very_same_weights(malnun, command, undisturbed, tmp_path, stop):
    out = tmp_path / "run"
    with subprocess.Popen([*MALNUN, *command, "--out", out], cwd=ROOT) as process:
        while not any(record["step"] > 60 for record in read_log(out)):
            assert process.poll() is None
            time.sleep(0.005)
        stop(process)
    assert process.returncode != 0
    assert spacing.load(out).apply("책을읽는다").text.replace(" ", "") == "책을읽는다"
    assert "--resume" in malnun(*command, "--out", out).stderr
    assert malnun(*command, "--out", out, "--resume").returncode == 0
    last = "epochs/004/model.safetensors"
    assert (out / last).read_bytes() == (undisturbed / last).read_bytes()


def test_two_processes_under_torchrun_share_the_work(command, corpus, undisturbed, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "--master-port", port]
    subprocess.run([*launcher, "-m", "nlp", *command, "--out", tmp_path], cwd=ROOT, check=True, timeout=300)
    assert read_log(tmp_path)[-1]["step"] == pytest.approx(read_log(undisturbed)[-1]["step"] / 2, abs=2)
    assert json.loads((tmp_path / "config.json").read_text("utf-8"))["task"] == "spacing"
    assert spacing.evaluate(corpus, tmp_path).accuracy > 0.98


def test_training_from_a_base_keeps_what_the_base_knew(corpus, tmp_path):
    spacing.train(corpus, tmp_path / "out", base="spacing", schedule=Schedule(epochs=1, show_progress=False))
    assert (
        spacing.load(tmp_path / "out").apply("정부는새로운정책을발표했다").text
        == "정부는 새로운 정책을 발표했다"
    )
