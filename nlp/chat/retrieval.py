"""The baseline that a chat model has to beat: answer as the most similar known prompt was answered."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from nlp.chat.data import Pair

_NEIGHBOURS = 10


class Retriever:
    def __init__(self, known: Sequence[Pair]) -> None:
        self.known = known
        self.vectorizer = TfidfVectorizer(
            analyzer="char", ngram_range=(1, 3), sublinear_tf=True, dtype=np.float32
        )
        self.index = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(known)), metric="cosine")
        self.index.fit(self.vectorizer.fit_transform(pair.prompt for pair in known))

    def replies(self, prompts: Sequence[str]) -> list[str]:
        _, nearest = self.index.kneighbors(self.vectorizer.transform(prompts))
        return [self.known[row[0]].reply for row in nearest]

    def rank(self, prompts: Sequence[str], choices: Sequence[Sequence[str]]) -> np.ndarray:
        """[prompts, choices]: how like the ten nearest prompts' replies a choice is, weighted by nearness."""
        vectors, scores = self.vectorizer.transform, []
        for distances, nearest, row in zip(*self.index.kneighbors(vectors(prompts)), choices, strict=True):
            scores.append(vectors(row) @ vectors(self.known[i].reply for i in nearest).T @ (1 - distances))
        return np.array(scores)
