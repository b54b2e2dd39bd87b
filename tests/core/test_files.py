import gzip
import lzma
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.core.errors import UserError
from nlp.core.files import read_lines, read_text

KOREAN = "첫째 줄입니다.\r\n\r\n\t둘째 줄, 똠방각하 123\n끝"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "글 파일.txt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("text", ["가", "안녕", "ㅋㅋㅋㅋ!!!!★★", "아버지가방에들어가신다", KOREAN])
def test_korean_reads_the_same_in_every_encoding(file, text, encoding):
    file.write_bytes(text.encode(encoding))
    assert read_text(file) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
@pytest.mark.parametrize("shift", range(3))
def test_a_file_longer_than_the_sample_reads_whole(file, encoding, shift):
    text = "a" * shift + "가나다라" * 200_000
    file.write_bytes(text.encode(encoding))
    assert read_text(file) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_is_never_taken_for_anything_else(file, text):
    file.write_bytes(text.encode())
    assert read_text(file) == text


def test_lines_come_without_their_endings(file):
    file.write_bytes(b"a\r\nb\rc\n\nd")
    assert list(read_lines(file)) == ["a", "b", "c", "", "d"]


@pytest.mark.parametrize("seed", range(20))
def test_random_bytes_are_not_text(file, seed):
    file.write_bytes(random.Random(seed).randbytes(300 * (seed + 1)))
    with pytest.raises(UserError, match="not a text file"):
        read_text(file)


def test_a_change_of_encoding_midway_is_named(file):
    file.write_bytes(KOREAN.encode() * 30_000 + KOREAN.encode("cp949"))
    with pytest.raises(UserError, match="starts as utf-8"):
        read_text(file)


@pytest.mark.parametrize(("suffix", "pack"), [(".gz", gzip.compress), (".xz", lzma.compress)])
def test_archives_are_unpacked_within_a_limit_and_damage_is_named(tmp_path, suffix, pack):
    path = tmp_path / f"a{suffix}"
    path.write_bytes(pack(KOREAN.encode() * 999))
    assert read_text(path) == KOREAN * 999
    with pytest.raises(UserError, match="limit of 100 characters"):
        read_text(path, 100)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UserError, match="damaged or incomplete"):
        read_text(path)
