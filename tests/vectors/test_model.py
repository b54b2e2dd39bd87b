"""The hand-written gradients against autograd, and the compiled kernels against the torch models."""

from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

from nlp.vectors import cooccurrence, kernels
from nlp.vectors.data import END, read_corpus
from nlp.vectors.examples import Examples, from_windows
from nlp.vectors.model import Batch, Glove, Word2Vec
from nlp.vectors.settings import Settings
from nlp.vectors.simd import padded
from tests.vectors.corpora import topical_lines

TOKENS = np.array([0, 1, 2, 1, 3, END, 4, END, 5, 6, 0, END], np.int32)


def weights(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed)) * 0.3


def windows(method, tokens=TOKENS, window=2):
    return from_windows(tokens, np.arange(len(tokens)), np.full(len(tokens), window), method)


def as_padded(tensor):
    matrix = padded(*tensor.shape)
    matrix[:, : tensor.shape[1]] = tensor
    return matrix


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
@pytest.mark.parametrize("negative", [0, 3])
def test_a_word2vec_update_follows_autograd(method, negative):
    examples = windows(method)
    noise = np.random.default_rng(0).integers(0, 7, (len(examples), negative))
    inputs, outputs = weights(7, 5).requires_grad_(), weights(7, 5, seed=1).requires_grad_()
    loss, input_gradient = 0, 0
    for given_words, targets, against in zip(examples.inputs, examples.targets, noise, strict=True):
        given_words, targets = given_words[given_words != END].tolist(), targets[targets != END].tolist()
        scores = outputs @ inputs[given_words].mean(0)
        against = [word for target in targets for word in against if word != target]
        if negative:
            own = -logsigmoid(scores[targets]).sum() - logsigmoid(-scores[against]).sum()
        else:
            own = -scores.log_softmax(0)[targets].sum()
        loss = loss + own
        # word2vec's step for an input is the gradient times the number of inputs.
        input_gradient += len(given_words) * torch.autograd.grad(own, inputs, retain_graph=True)[0]
    loss.backward()

    model, batch = (
        Word2Vec(inputs.detach().clone(), outputs.detach().clone(), not negative),
        Batch.of(examples, noise),
    )
    result = model.forward(batch)
    model.update(batch, result, 0.1)
    torch.testing.assert_close(result.loss, loss.detach())
    torch.testing.assert_close(model.inputs, inputs.detach() - 0.1 * input_gradient)
    torch.testing.assert_close(model.outputs, outputs.detach() - 0.1 * outputs.grad)


def test_a_glove_update_follows_autograd_and_adagrad():
    rows, columns, counts = torch.tensor([0, 1, 2]), torch.tensor([1, 2, 0]), torch.tensor([0.5, 3.0, 40.0])
    # With one dimension, a row's mean squared gradient is AdaGrad's own.
    start = [weights(3, 1), weights(3, 1, seed=1), weights(2, 3, seed=2)]
    inputs, outputs, biases = parameters = [tensor.clone().requires_grad_() for tensor in start]
    optimizer = torch.optim.Adagrad(parameters, 0.1, initial_accumulator_value=0.01, eps=0)
    model = Glove(*start, torch.full((2, 3, 2), 0.01), cap=10)
    for _ in range(3):
        optimizer.zero_grad()
        fitted = (inputs[rows] * outputs[columns]).sum(1) + biases[0, rows] + biases[1, columns]
        loss = ((counts / 10).clamp(max=1) ** 0.75 * (fitted - counts.log()) ** 2).sum() / 2
        loss.backward()
        optimizer.step()
        fit = model.forward(rows, columns, counts)
        model.update(rows, columns, fit, 0.1)
        torch.testing.assert_close(fit.loss, loss.detach())
    torch.testing.assert_close(
        [model.inputs, model.outputs, model.biases], [each.detach() for each in parameters]
    )


@pytest.mark.parametrize("cbow", [True, False])
@pytest.mark.parametrize("dim", [1, 16, 37])
def test_the_word2vec_kernel_takes_the_torch_models_steps(cbow, dim):
    model = Word2Vec(weights(7, dim), weights(7, dim, seed=1), softmax=False)
    inputs, outputs = as_padded(model.inputs), as_padded(model.outputs)
    centres = np.flatnonzero(TOKENS != END)
    noise = np.random.default_rng(0).integers(0, 7, (len(centres), 3), np.int32)
    reach = np.full(len(TOKENS), 2, np.int32)
    loss, count = kernels.word2vec(
        inputs, outputs, padded(2, dim), TOKENS, reach, centres, noise, cbow, np.float32(0.2)
    )

    examples, losses = windows("cbow"), []
    for around, target, place in zip(examples.inputs, examples.targets, examples.places, strict=True):
        around = around[[1, 0, 2, 3]]  # The kernel goes outwards, on the left first.
        for group in [around] if cbow else around[around != END, None]:
            batch = Batch.of(Examples(group[None], target[None], place[None]), noise[centres == place])
            result = model.forward(batch)
            model.update(batch, result, 0.2)
            losses.append(float(result.loss))
    assert (loss, count) == (pytest.approx(sum(losses), rel=0.01), len(losses))
    # The kernel's sigmoid comes from a table.
    np.testing.assert_allclose(inputs[:, :dim], model.inputs, atol=2e-3)
    np.testing.assert_allclose(outputs[:, :dim], model.outputs, atol=2e-3)


def test_the_glove_kernel_takes_the_torch_models_steps():
    stacked = weights(8, 20)
    vectors, extras = as_padded(stacked), np.tile(np.float32([0, 0.01, 0.01]), (8, 1))
    cells = np.array([(0, 1, 2.5), (1, 1, 30), (1, 3, 0.5)], cooccurrence.CELL)
    kernels.glove(vectors, extras, padded(1, 20), cells, 20, 10.0, 0.1)
    model = Glove(stacked[:4], stacked[4:], torch.zeros(2, 4), torch.full((2, 4, 2), 0.01), cap=10)
    for cell in [(0, 1, 2.5), (1, 0, 2.5), (1, 1, 30.0), (1, 3, 0.5), (3, 1, 0.5)]:
        row, column, count = (torch.tensor([value]) for value in cell)
        model.update(row, column, model.forward(row, column, count), 0.1)
    np.testing.assert_allclose(vectors[:, :20], stacked, atol=1e-5)
    np.testing.assert_allclose(extras[:, 0], model.biases.flatten(), atol=1e-5)


def test_merging_adds_unrelated_changes_and_averages_equal_ones():
    copies = as_padded(torch.tensor([[1, 1], [1, 1], [2, 1], [3, 1], [1, 4], [3, 1]]))
    kernels.merge(copies, 2, np.array([0, 1]), padded(2, 2))
    np.testing.assert_allclose(copies[:, :2], [[2, 4], [3, 1]] * 3)


@given(
    st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=6), min_size=1, max_size=4), st.integers(1, 7)
)
def test_every_word_meets_its_window_and_no_other_sentence(sentences, window):
    tokens = np.array([word for sentence in sentences for word in [*sentence, END]], np.int32)
    examples = windows("skipgram", tokens, window)
    found = [
        (word, other) for [word], row in zip(examples.inputs, examples.targets, strict=True) for other in row
    ]
    expected = [
        (word, other)
        for sentence in sentences
        for at, word in enumerate(sentence)
        for there, other in enumerate(sentence)
        if 0 < abs(at - there) <= window
    ]
    assert [pair for pair in found if pair[1] != END] == expected


@pytest.mark.parametrize("lines", [300, 900])  # Counted by the interpreter, and compiled.
def test_cooccurrences_equal_a_count_by_brute_force(lines):
    text = topical_lines(lines, topics=40, words=30)
    corpus, _ = read_corpus(text, Settings.choose(tokenizer="words"))
    expected = Counter()
    for words in map(str.split, text):
        for at, word in enumerate(words):
            for there, other in enumerate(words):
                if 0 < abs(at - there) <= 3:
                    expected[word, other] += 1 / abs(at - there)
    cells = cooccurrence.mirrored(cooccurrence.cooccurrences(corpus, 3))
    assert {
        (corpus.words[row], corpus.words[column]): count for row, column, count in cells
    } == pytest.approx(expected)
