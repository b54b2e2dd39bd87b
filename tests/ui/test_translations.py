import re
import tomllib

from nlp.ui.language import both, catalogue
from tests.serving import ROOT
from tests.strings import english_strings


def test_every_string_has_korean():
    assert {
        english: str(path) for english, path in english_strings().items() if english not in catalogue()
    } == {}


def test_no_translation_is_unused():
    assert set(catalogue()) - set(english_strings()) == set()


def test_a_translation_has_the_same_placeholders():
    def placeholders(text):
        return set(re.findall(r"\{.*?\}", text))

    assert [key for key, value in catalogue().items() if placeholders(key) != placeholders(value)] == []


def test_no_two_files_translate_a_string_differently():
    files = (ROOT / "nlp" / "ui" / "translations").glob("*.toml")
    pairs = [pair for file in files for pair in tomllib.loads(file.read_text("utf-8")).items()]
    assert [(english, korean) for english, korean in pairs if catalogue()[english] != korean] == []


def test_values_stay_text():
    assert "<img" not in both("{name} is not a text file.", name="<img src=x>")
