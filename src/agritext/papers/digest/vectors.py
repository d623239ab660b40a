"""A vector for each paper: what an encoder makes of it, beside the words it shares with the set."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from agritext.papers.digest.languages import Language
from agritext.papers.digest.phrases import split_words
from agritext.papers.digest.vocabulary import Role
from agritext.runtime.arrays import Flags, Floats
from agritext.text.sentence_encoder import ENGLISH, MULTILINGUAL, SentenceEncoder

_MOST_TOKENS = 64
_FEW_FOREIGN = 0.05
_WORD_DIMENSIONS = 50
_LENDERS = 3


def meaning_vectors(
    outlines: Sequence[str],
    languages: Sequence[Language],
    threads: int,
    advance: Callable[[float], None],
) -> Floats:
    """An outline is a title and keywords: a quarter of an abstract's tokens, and as telling."""
    is_english = "Chinese" not in languages and languages.count("other") <= _FEW_FOREIGN * len(
        languages
    )
    encoder = SentenceEncoder(ENGLISH if is_english else MULTILINGUAL, _MOST_TOKENS, threads)
    return _centred(encoder.encode(outlines, advance))


def word_vectors(texts: Sequence[str]) -> Floats:
    """Latent semantic analysis, which knows the set's own jargon."""
    vectorizer = TfidfVectorizer(analyzer=_content_words, sublinear_tf=True, dtype=np.float32)
    weights = vectorizer.fit_transform(texts)
    shared = weights[:, weights.getnnz(axis=0) > 1]
    if shared.shape[1] == 0:
        shared = weights
    left, strengths, _ = randomized_svd(normalize(shared), _WORD_DIMENSIONS, random_state=0)
    return _centred(left * strengths)


def joined_vectors(meanings: Floats, texts: Sequence[str], languages: Sequence[Language]) -> Floats:
    """Words would part the languages, so only the main language's papers have their own."""
    is_main: Flags = np.array(languages) == Counter(languages).most_common(1)[0][0]
    own = word_vectors([text for text, main in zip(texts, is_main, strict=True) if main])
    words = np.zeros((len(texts), own.shape[1]), np.float32)
    words[is_main] = own
    likeness = meanings[~is_main] @ meanings[is_main].T
    lenders = np.argsort(-likeness, axis=1)[:, :_LENDERS]
    shares = np.take_along_axis(likeness, lenders, axis=1).clip(0)
    words[~is_main] = np.einsum("pl,pld->pd", shares, own[lenders]) / _LENDERS
    return normalize(np.hstack([meanings, words]))


def _content_words(text: str) -> list[str]:
    words = (word for word in split_words(text) if word.role is not Role.BREAK)
    return [part for word in words for part in word.key.split()] or [text]


def _centred(vectors: Floats) -> Floats:
    """What every paper of the set has in common says nothing about its themes."""
    unit = normalize(vectors)
    return normalize((unit - unit.mean(axis=0)).round(5))
