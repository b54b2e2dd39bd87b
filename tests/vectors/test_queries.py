"""Queries, scores and file formats, with gensim as the oracle."""

import gzip
import unicodedata

import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.decomposition import PCA

from nlp import vectors
from nlp.core.errors import UserError
from nlp.vectors import maps, projection
from nlp.vectors.metrics import read_test
from nlp.vectors.predict import UnknownWord, WordVectors

WORDS = ["맛있다", "재밌다", "국물", "배송", "iphone", "<b>&", *(f"w{number}" for number in range(200))]


@pytest.fixture
def model():
    return WordVectors(WORDS, np.random.default_rng(0).standard_normal((len(WORDS), 12), np.float32))


@pytest.fixture
def oracle(model):
    keyed = KeyedVectors(12)
    keyed.add_vectors(WORDS, model.vectors)
    return keyed


def listed(ranking):
    return [(each.word, pytest.approx(each.score, abs=1e-5)) for each in ranking.results]


def test_neighbours_analogies_and_the_odd_one_agree_with_gensim(model, oracle):
    for a, b, c, d in np.random.default_rng(0).permutation(WORDS)[:80].reshape(-1, 4).tolist():
        assert listed(model.similar(a, 7)) == oracle.most_similar(a, topn=7)
        assert listed(model.analogy(a, b, c)) == oracle.most_similar([b, c], [a], topn=5)
        assert model.odd([a, b, c, d]).results[0].word == oracle.doesnt_match([a, b, c, d])


def test_an_axis_runs_from_minus_one_to_one():
    model = WordVectors(["싫다", "좋다", "보통", "최고"], np.float32([[-2, 0], [1, 0], [0, 5], [3, 4]]))
    assert listed(model.axis("싫다", "좋다", model.words)) == [
        ("싫다", -1),
        ("보통", 0),
        ("최고", 0.6),
        ("좋다", 1),
    ]
    assert listed(model.axis("싫다", "좋다")) == [("보통", 0), ("최고", 0.6)]
    with pytest.raises(UserError, match="different vectors"):
        model.axis("좋다", "좋다")


@pytest.mark.parametrize("tokenizer", ["okt", "kiwi"])
@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("맛있어요", "맛있다"),
        (" 국물이 ", "국물"),
        (unicodedata.normalize("NFD", "배송"), "배송"),
        ("iPhone", "iphone"),
    ],
)
def test_a_query_is_read_by_the_models_tokenizer(model, tokenizer, typed, word):
    model.training["tokenizer"] = tokenizer
    assert model.similar(typed).query == [word]


def test_an_unknown_word_gets_suggestions(model):
    model.training["tokenizer"] = "words"
    with pytest.raises(UnknownWord, match="Try: 재밌다") as caught:
        model.similar("재밋다")
    assert caught.value.suggestions[0] == "재밌다"


@pytest.mark.parametrize(
    ("format", "name"), [(None, "v.txt"), (None, "v.bin"), ("binary", "v"), ("glove", "v.txt.gz")]
)
def test_gensim_reads_what_is_exported(model, tmp_path, format, name):
    vectors.export(model, tmp_path / name, format)
    binary = format == "binary" or name == "v.bin"
    read = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=binary, no_header=format == "glove")
    assert read.index_to_key == WORDS
    assert np.array_equal(read.vectors, model.vectors)
    assert np.array_equal(vectors.load(tmp_path / name).vectors, model.vectors)


@pytest.mark.parametrize("name", ["v.model", "v.gz"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_what_gensim_writes_is_recognised_whatever_its_name(model, oracle, tmp_path, name, options):
    oracle.save_word2vec_format(str(tmp_path / name), **options)
    read = vectors.load(tmp_path / name)
    assert read.words == WORDS
    assert np.array_equal(read.vectors, model.vectors)


def test_the_projector_gets_a_row_and_a_label_for_each_word(model, tmp_path):
    vectors.export(model, tmp_path / "p", "projector")
    assert (tmp_path / "p/metadata.tsv").read_text("utf-8").splitlines() == WORDS
    np.testing.assert_allclose(
        np.loadtxt(tmp_path / "p/vectors.tsv", delimiter="\t"), model.vectors, rtol=1e-5
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_text_file_may_have_any_encoding_tabs_blank_lines_and_repeats(tmp_path, encoding):
    (tmp_path / "v.txt").write_bytes("3 2\r\n국물\t1 2 \r\n\r\n뉴 욕 3 4\r\n국물 5 6\r\n".encode(encoding))
    read = vectors.load(tmp_path / "v.txt")
    assert (read.words, read.vectors.tolist()) == (["국물", "뉴 욕"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "holds no word vectors"),
        ("v.txt", b"a 1 2\nb 1\n", "Line 2 of v.txt is not a word followed by 2 numbers"),
        ("v.txt", b"a 1 2\nb 0.5 1 2\n", "Line 2"),
        ("v.txt", b"2 2\na 1 2\nb 1 x\n", "Line 3"),
        ("v.txt", b"a 1 2\nb 1 nan\n", 'vector of "b" is not finite'),
        ("v.txt", b"999999999 2\na 1 2\n", "announces 999,999,999 words but holds 1"),
        ("v.bin", b"999999999 2\na " + bytes(8), "announces 999,999,999 words but holds 1"),
        ("v.bin", b"1 99999999999\na " + bytes(8), "holds no word vectors"),
        ("v.gz", gzip.compress(b"a 1 2\n" * 99)[:-12], "damaged"),
    ],
)
def test_a_bad_vectors_file_is_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        vectors.load(tmp_path / name)


def test_scores_agree_with_gensim(model, oracle, tmp_path):
    random = np.random.default_rng(0)
    pairs = [f"{a},{b},{random.integers(5)}" for a, b in random.permutation(WORDS).reshape(-1, 2)]
    (tmp_path / "pairs.csv").write_text("\n".join(["word 1,word 2,rating", *pairs, "없다,국물,3"]), "utf-8")
    report = vectors.evaluate(tmp_path / "pairs.csv", model)
    expected = oracle.evaluate_word_pairs(str(tmp_path / "pairs.csv"), delimiter=",")[1].statistic
    assert report.report() == {"spearman": pytest.approx(expected), "scored": 103, "total": 104}

    asked = random.permutation(WORDS)[:90].reshape(-1, 3).tolist()
    lines = [
        f"{a} {b} {c} {oracle.most_similar([b, c], [a])[at % 3][0]}" for at, (a, b, c) in enumerate(asked)
    ]
    (tmp_path / "analogies.txt").write_text("\n".join([": all", *lines]), "utf-8")
    expected = oracle.evaluate_word_analogies(str(tmp_path / "analogies.txt"))[0]
    assert vectors.evaluate(tmp_path / "analogies.txt", model).accuracy == pytest.approx(expected) == 1 / 3


def test_a_bad_line_in_a_test_file_is_named(model, tmp_path):
    (tmp_path / "pairs.csv").write_text("a,b,1\nc,d,high\ne,f,2\n", "utf-8")
    with pytest.raises(UserError, match="Line 2"):
        vectors.evaluate(tmp_path / "pairs.csv", model)


def test_a_rating_may_come_first_and_a_fourth_column_is_no_analogy(tmp_path):
    (tmp_path / "a.csv").write_text("rating,a,b\n3.5,국물,라면\n", "utf-8")
    assert read_test(tmp_path / "a.csv") == ([("국물", "라면", 3.5)], [])
    (tmp_path / "a.csv").write_text("a,b,rating,note\n국물,라면,3.5,확인\n", "utf-8")
    with pytest.raises(UserError, match="four columns"):
        read_test(tmp_path / "a.csv")


def test_pca_agrees_with_scikit_learn(model):
    ours, theirs = projection.pca(model.vectors, 3), PCA(3).fit(model.vectors)
    np.testing.assert_allclose(ours.points, theirs.transform(model.vectors), atol=1e-3)
    assert ours.explained == pytest.approx(theirs.explained_variance_ratio_, abs=1e-5)


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize(("words", "dim"), [(2, 5), (1, 3), (9, 1), (6, 2)])
def test_two_words_or_one_dimension_still_make_a_map(method, words, dim):
    model = WordVectors(WORDS[:words], np.random.default_rng(0).standard_normal((words, dim), np.float32))
    points = maps.atlas(model, method, 3).layout.points
    assert points.shape == (words, 3)
    assert np.isfinite(points).all()
    assert len(model.similar(WORDS[0]).results) == words - 1
