"""What an English title claims, and whether one of the abstract's sentences says the same."""

# ruff: noqa: SIM905 (word lists read best as text)

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import regex

from agritext.papers.titles.checks import NUMBER_NAMES
from agritext.papers.titles.method import Sentences
from agritext.papers.titles.model_words import WORD, is_content_word, stored_stem, words
from agritext.papers.titles.names import organisms_in
from agritext.text.terms.glossary import Concept
from agritext.text.words import stem

_RAISING = "enhance improve increase promote accelerate boost raise stimulate confer elevate"
_LOWERING = "reduce decrease inhibit suppress repress impair lower delay alleviate prevent"
_CHANGING = "regulate control affect modulate alter influence mediate determine govern"
_OTHER = (
    "interact bind encode activate induce cause stabilize outperform complement protect "
    "contribute trigger require maintain play rescue catalyse catalyze transport function produce"
)
_VERBS = f"{_RAISING} {_LOWERING} {_CHANGING} {_OTHER}".split()
_RAISE, _LOWER, _CHANGE = (
    frozenset(map(stem, v.split())) for v in (_RAISING, _LOWERING, _CHANGING)
)
_NOUN_TOO = frozenset(
    "control increase decrease delay influence cause trigger lower transport function "
    "produce".split()
)
_VERB = regex.compile(
    r"(?<=\S )(?<!\b(?:to|of|and|the|an?|in|for|on|with|that|which) )"
    r"(?:(?:do|does|did|can|is|are) ?not |\w+ly |can |may )?"
    r"(?:(?P<verb>\L<verbs>)(?P<ending>s|e?d|)|(?P<verb>result)s? in|(?P<verb>is|are|has|have))"
    r"(?: (?:to|with))? (?!(?:of|in|for|on|and|by) )",
    regex.IGNORECASE,
    verbs=_VERBS,
)
_NEGATION = regex.compile(
    r"\b(?:no|not(?! only)|neither|nor|never|cannot|fail(?:s|ed)?)\b|n't", regex.I
)
_CLAUSE_END = regex.compile(r"[;:]|\b(?:but|whereas|while|although)\b")
_LOSS = regex.compile(
    r"\b(?:knock-?(?:out|down)|silenc\w+|loss|deletion|disruption|mutations?|mutants?|rnai)\b",
    regex.I,
)
_ADDITION = regex.compile(r" (?:in|by|through|via|under|during|and|at) ", regex.I)
_MEANS = regex.compile(r" (?:by|through|via|from) ", regex.I)
_PLACE = regex.compile(r"(?= in )", regex.I)
_SETTING = regex.compile(r" (?:in|of|to) ", regex.I)
_ABBREVIATION = regex.compile(r"\( ?(\p{L}*\p{Lu}[\p{L}\d]{1,8}) ?[);,]")
_PRONOUN = regex.compile(r"(?:It|They|This (?:gene|protein)) ")
_LONGEST_MEANING, _LONGEST_SENTENCE = 80, 2000  # characters
_SUBJECT_WORDS = 6
_UNDOING = regex.compile(
    r"(\w++) (?:release|decay|loss|reduction|inhibition|degradation|break\w+)\b"
)
_ROLE = regex.compile(
    r"^(?:an? )?(?:\w+ ){0,2}(?:roles? in|effects? on|involved in"
    r"|associated with|(?:essential|required) for) ",
    regex.I,
)
_LEAST_SUBJECT_SHARE, _LEAST_OBJECT_SHARE = 0.6, 0.7
_VAGUE = frozenset(map(stored_stem, "plant gene protein novel new key important role".split()))
_NUMBERS = frozenset(map(stored_stem, NUMBER_NAMES))  # these have a check of their own


class Claim(NamedTuple):
    subject: str
    verb: str
    object: str
    is_denied: bool


def claim_of(title: str) -> Claim | None:
    """None for a title that only names its study, as `Weed control in maize` does."""
    for found in _VERB.finditer(title):
        verb, subject = found["verb"].lower(), title[: found.start()].rpartition(": ")[2].strip()
        is_plural = subject.lower().endswith("s") or " and " in subject.lower()
        is_bare = found.start() == found.start("verb") and not found["ending"]
        if verb in _NOUN_TOO and is_bare and not is_plural:
            continue
        return Claim(subject, verb, title[found.end() :], bool(_NEGATION.search(found[0])))
    return None


class Evidence:
    """An abstract's sentences, which are read only once a title makes a claim."""

    def __init__(self, sentences: Sentences) -> None:
        self._written = sentences

    def supports(self, title: str) -> bool:
        claim = claim_of(title)
        return claim is None or any(self._says(sentence, claim) for sentence in self._sentences)

    def weaker_titles(self, title: str) -> Iterator[str]:
        """For an unsupported claim: its supported part, its two sides, or its subject alone."""
        if not (claim := claim_of(title)):
            return
        start = len(title) - len(claim.object)
        cuts = [found.start() for found in _ADDITION.finditer(title, pos=start)]
        cuts = [cut for cut in cuts if _stems(title[start:cut]) - _VAGUE]  # not `X plays a role`
        yield from (title[:cut] for cut in reversed(cuts) if self.supports(title[:cut]))
        topic = _ROLE.sub("", claim.object)
        if claim.verb not in ("is", "are", "has", "have", "encode") or topic != claim.object:
            topic = _MEANS.split(topic)[0]
            if not self._has_organisms(topic, ""):
                topic = _SETTING.split(topic)[0]
            joined = f"{claim.subject.replace(' and ', ', ')} and {topic}"
            if claim_of(joined) is None:
                yield joined
        yield claim.subject

    @cached_property
    def _sentences(self) -> list[str]:
        """With abbreviations spelt out, and `It` or `They` after the last sentence's subject."""
        text = " ".join(self._written)
        meanings = {
            found[1]: " ".join(
                text[: found.start()][-_LONGEST_MEANING:].split()[-len(found[1]) - 1 :]
            )
            for found in _ABBREVIATION.finditer(text)
        }
        spelt = [
            WORD.sub(lambda word: f"{meanings.get(word[0], '')} {word[0]}".lstrip(), sentence)
            for sentence in self._written
        ]
        return [
            f"{' '.join(previous.split()[:_SUBJECT_WORDS])}; {sentence}"
            if _PRONOUN.match(sentence)
            else sentence
            for previous, sentence in pairwise(["", *spelt])
        ]

    @cached_property
    def _organisms(self) -> set[Concept]:
        return organisms_in(" ".join(self._written))

    def _has_organisms(self, part: str, sentence: str) -> bool:
        """A paper on one organism need not name it in each sentence."""
        if len(self._organisms) <= 1:
            return True
        named = organisms_in(sentence)
        return organisms_in(part) <= named.union(*(concept.ancestors for concept in named))

    def _says(self, sentence: str, claim: Claim) -> bool:
        """The same organisms, and the same subject before a verb of the same direction."""
        implied = " ".join(concept.name for concept in self._organisms)
        said = f"{sentence} {implied}"
        if _share(claim.object, said) < _LEAST_OBJECT_SHARE:
            return False
        # What happens in yeast need not happen in rice endosperm.
        if _share("".join(_PLACE.split(claim.object)[1:]), said) < 1:
            return False
        # What induces `dormancy release` does not induce dormancy.
        for undone in _UNDOING.finditer(sentence.lower()):
            if undone[1] in words(claim.object) and undone[0] not in claim.object.lower():
                return False
        if not self._has_organisms(claim.object, sentence):
            return False
        for word in WORD.finditer(sentence[:_LONGEST_SENTENCE]):
            if _means_the_same(claim.verb, word[0].lower()):
                before = sentence[: word.start()]
                is_denied = bool(_NEGATION.search(_CLAUSE_END.split(before)[-1]))
                if is_denied == claim.is_denied and _is_subject(claim, before):
                    return True
        return False


def _is_subject(claim: Claim, before: str) -> bool:
    names = {word.casefold() for word in WORD.findall(claim.subject) if _is_name(word)}
    has_direction = stem(claim.verb) in _RAISE | _LOWER
    # What a gene's loss does is the opposite of what the gene does.
    if has_direction and bool(_LOSS.search(before)) != bool(_LOSS.search(claim.subject)):
        return False
    if not all(name.removeprefix("os") in before.casefold() for name in names):
        return False
    return bool(names) or _share(claim.subject, before) >= _LEAST_SUBJECT_SHARE


def _is_name(word: str) -> bool:
    return not word.isalpha() or not (word[1:].islower() or len(word) == 1)


def _means_the_same(verb: str, word: str) -> bool:
    if verb in ("is", "are"):
        return word in ("is", "are", "was", "were", "be", "as", "a", "an")
    if verb in ("has", "have"):
        return word in ("has", "have", "had", "with", "showed", "displayed", "exhibited")
    ours, theirs = stem(verb), stem(word)
    if ours in _CHANGE or verb == "play":
        return theirs in _CHANGE | _RAISE | _LOWER | {"play", "role", "involv", "effect"}
    return ours == theirs or any({ours, theirs} <= same for same in (_RAISE, _LOWER))


def _share(part: str, text: str) -> float:
    wanted = _stems(part) - _VAGUE - _NUMBERS
    return len(wanted & _stems(text)) / len(wanted) if wanted else 1


def _stems(text: str) -> set[str]:
    return {stored_stem(word) for word in WORD.findall(text.casefold()) if is_content_word(word)}
