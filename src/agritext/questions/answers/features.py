"""What makes two questions alike: their stems, words and pairs of neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agritext.runtime.arrays import Floats, Integers, Keys
from agritext.text.keys import MISSING, KeyIndex, extend
from agritext.text.privacy import without_private
from agritext.text.units import SIGN, Cutter

_STEM_LETTERS = 6
_STEM_WEIGHT, _WORD_WEIGHT, _PAIR_WEIGHT, _FUNCTION_WORD_WEIGHT = 1.0, 0.3, 0.45, 0.15


class Features(NamedTuple):
    """One entry for each feature of each text, in no order; repeats are possible."""

    keys: Keys
    weights: Floats
    texts: Integers


def features_of(texts: Sequence[str], function_words: KeyIndex) -> Features:
    """`function_words` is an index of terms, so that Chinese ones are matched whole."""
    units = Cutter("characters", function_words).cut(map(without_private, texts))
    owners, lengths = units.by_text.owners, units.ends - units.starts
    is_function = function_words.find(units.term_keys) != MISSING
    is_content = ~is_function & (units.unit_kinds != SIGN)
    is_plural = (lengths > 3) & (units.codes[units.ends - 1] == ord("s"))
    stems = units.beginning_keys(np.minimum(lengths - is_plural, _STEM_LETTERS))
    is_longer = is_content & (stems != units.keys)

    content, content_owners = stems[is_content], owners[is_content]
    is_pair = content_owners[:-1] == content_owners[1:]
    kinds = [
        (content, content_owners, _STEM_WEIGHT),
        (units.keys[is_longer], owners[is_longer], _WORD_WEIGHT),
        (extend(~content[:-1], content[1:])[is_pair], content_owners[1:][is_pair], _PAIR_WEIGHT),
        (units.keys[is_function], owners[is_function], _FUNCTION_WORD_WEIGHT),
    ]
    keys, texts_of_keys, weights = zip(*kinds, strict=True)
    repeated = np.repeat(np.array(weights, np.float32), [len(part) for part in keys])
    return Features(np.concatenate(keys), repeated, np.concatenate(texts_of_keys))
