"""The shape of an LSTM title model. The defaults are textsum's, which the paper used."""

from dataclasses import dataclass

from agritext.papers.titles.preparation import SOURCE_SENTENCES


@dataclass(frozen=True)
class LstmSettings:
    vocabulary: int = 200_000
    fewest_uses: int = 1
    written_words: int = 200_000  # how many of the commonest words it can write without copying
    opening_sentences: int | None = SOURCE_SENTENCES  # None: the sentences that titles come from
    source_tokens: int = 120
    embedding: int = 128
    layers: int = 4
    encoder_width: int = 256  # in each direction
    decoder_width: int = 256
    attention_width: int = 512
    output_width: int = 256
    dropout: float = 0
    copies: bool = False
    softmax_samples: int | None = 4096  # None: the whole softmax, in training too
    fewest_title_tokens: int = 3
    most_title_tokens: int = 30
    length_penalty: float = 1
    base: str | None = None  # a BERT that reads the abstract first
    base_width: int = 0  # found when training starts
    ranks_by_agreement: bool = False
