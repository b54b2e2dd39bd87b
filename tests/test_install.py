"""The wheel, away from the checkout: offline, with no Java on the path and no UTF-8 locale."""

import os
import subprocess
import sys
import zipfile

from tests.serving import ASCII_LOCALE, ASCII_PYTHON, PACKAGES, ROOT

EVERY_TASK = """
import nlp
from nlp.cli.main import main

assert "installed" in nlp.__file__
for arguments in {commands!a}:
    try:
        main(arguments)
    except SystemExit as ended:
        assert not ended.code, arguments
"""


def test_every_task_runs_from_the_wheel(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        tops = {name.partition("/")[0] for name in wheel.namelist()}
        wheel.extractall(tmp_path / "installed")
    assert {top for top in tops if not top.endswith(".dist-info")} == {"nlp"}
    assert sum(file.stat().st_size for file in (tmp_path / "installed/nlp/models").rglob("*")) < 80_000_000

    (tmp_path / "in.txt").write_bytes("어제민수가왔다.\r\n".encode("cp949"))
    commands = [
        ["spacing", "apply", "in.txt"],
        ["vectors", "similar", "지루했어요"],
        ["qa", "ask", "누가 왔어?", "in.txt"],
        ["classify", "predict", "in.txt"],
        ["chat", "reply", "in.txt"],
        ["compare", "classify", "classify-2bit", "--html", "report.html"],
        ["deploy", "someone/lab", "--dry-run", "space"],
    ]
    kept = {name: value for name, value in os.environ.items() if name not in ("PATH", "JAVA_HOME")}
    plain = {**ASCII_LOCALE, "HF_HUB_OFFLINE": "1", "PATH": ""}
    done = subprocess.run(
        [*ASCII_PYTHON, "-c", EVERY_TASK.format(commands=commands)],
        cwd=tmp_path,
        env=kept | plain | {"PYTHONPATH": f"{tmp_path / 'installed'}{os.pathsep}{PACKAGES}"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert all(
        words in done.stdout for words in ("어제 민수가 왔다.", "재미없다", "\n민수\n", "label\n", "Mean F1")
    )
    assert (tmp_path / "space/models/qa/model.safetensors").is_file()
    assert "gradio" in (tmp_path / "space/requirements.txt").read_text("utf-8")
