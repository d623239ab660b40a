"""A title claims only what a sentence of its abstract says."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agritext import TitleWriter
from agritext.papers.titles.claims import Evidence, claim_of
from agritext.papers.titles.garbled import Garbles
from agritext.papers.titles.neural import CheckedModel
from agritext.text.sentences import split_sentences

ABSTRACT = (
    "The barley gene HvQ7 acts in the pathway of HvR2. "
    "Overexpression of HvQ7 increased frost tolerance in tobacco. "
    "HvQ7 is a candidate for breeding frost tolerance in barley. It can improve gene maps. "
    "HvT9 interacts with HvM4 in the nucleus. "
    "Knockout of HvR2 reduced root length. "
    "Salicylic acid (SA) was sprayed twice. SA delayed leaf senescence, but lime did not "
    "increase grain weight. There were no sex differences in the adoption of frost covers. "
    "Cold induced dormancy release."
)


class Scripted:
    def __init__(self, titles):
        self.titles = list(titles)

    def decode(self, abstracts, beam, retry):
        return [self.titles for _ in abstracts]

    def knows(self, character):
        return True

    def is_rare(self, word):
        return False


def suggest(*titles, candidates=1):
    writer = TitleWriter(CheckedModel("scripted", Scripted(titles), beam=4))
    return writer.suggest([ABSTRACT], candidates)[0]


@pytest.mark.parametrize(
    ("title", "is_supported"),
    [
        ("HvQ7 enhances frost tolerance in tobacco", True),
        ("HvQ7 Regulates Frost Tolerance", True),
        ("HvQ7 enhances frost tolerance in barley", False),
        ("HvQ7 reduces frost tolerance in tobacco", False),
        ("HvT9 functions to transport zinc in barley", False),
        ("HvT9 interacts with HvM4", True),
        ("Salicylic acid delays leaf senescence in seedlings", False),
        ("HvR2 interacts with HvM4", False),
        ("Knockout of HvR2 reduces root length", True),
        ("HvR2 reduces root length", False),
        ("Salicylic acid delays leaf senescence", True),
        ("Leaf senescence delays salicylic acid", False),
        ("Lime increases grain weight", False),
        ("Lime increased grain weight", False),
        ("Cold induces dormancy release", True),
        ("Cold induces dormancy", False),
        ("Lime does not increase grain weight", True),
        ("HvQ7 does not increase frost tolerance", False),
    ],
)
def test_a_claim_needs_the_same_subject_organism_direction_and_negation(title, is_supported):
    assert Evidence(split_sentences(ABSTRACT)).supports(title) == is_supported


@pytest.mark.parametrize(
    "title",
    [
        "Weed control methods in maize",
        "Lime to improve grain weight",
        "Yield increase in barley",
        "Zinc transport genes of barley",
    ],
)
def test_a_title_that_names_its_study_claims_nothing(title):
    assert claim_of(title) is None


@pytest.mark.parametrize(
    "bad",
    [
        "HvR2 interacts with HvM4",
        "Sex differences in the adoption of frost covers",
        "Sex heterogeneity in the adoption of frost covers",
        "Title: frost tolerance in barley",
        "We sprayed salicylic acid on barley",
    ],
)
def test_a_misstatement_gives_way_and_is_no_candidate(bad):
    good = "Frost tolerance and the barley gene HvQ7"
    candidates = suggest(bad, good, candidates=3).candidates
    assert candidates[0] == good
    assert bad not in candidates


@pytest.mark.parametrize(
    ("written", "given_instead"),
    [
        ("HvQ7 enhances frost tolerance in barley", "HvQ7 enhances frost tolerance"),
        ("Lime has a good effect on grain weight", "Lime and grain weight"),
        ("HvR2 is essential for frost tolerance", "HvR2 and frost tolerance"),
        ("Lime increases grain weight", "Lime and grain weight"),
        ("The barley gene HvR2 is a frost sensor", "The barley gene HvR2"),
    ],
)
def test_with_no_better_title_the_claim_is_cut_down(written, given_instead):
    assert suggest(written).generated == given_instead


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("A Multi-Title Survey", "A Multi-Temporal Survey"),
        ("Lessons for wedge science", "Lessons for weed science"),
        ("Classifying maps of weeds", "Classifying maps of weeds"),
        ("A new survey of weeds", "A new survey of weeds"),
    ],
)
def test_a_garbled_word_becomes_the_abstracts(written, mended):
    abstract = "A multi-temporal survey gave classification maps for weed science."
    assert Garbles(abstract).mend(written) == mended


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from(ABSTRACT.split()), min_size=3, max_size=9).map(" ".join))
def test_whatever_the_model_writes_every_candidate_is_supported(written):
    suggestion = suggest(written, candidates=3)
    if suggestion.method == "scripted":
        assert all(map(Evidence(split_sentences(ABSTRACT)).supports, suggestion.candidates))


def test_a_claim_is_not_cut_down_to_nothing():
    evidence = Evidence(["HvQ7 plays a role in frost tolerance."])
    weaker = evidence.weaker_titles("HvQ7 plays a role in root length of seedlings")
    assert next(weaker) == "HvQ7 and root length of seedlings"
