"""The phrases of a Chinese abstract that say what was studied, and how. None states a finding."""

# ruff: noqa: SIM905 (word lists read best as text)

from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

import regex
import rjieba

from agritext.papers.titles.brackets import is_closed

Role = Literal["aim", "proposal", "review", "material", "means", "effect", "topic"]


class Clause(NamedTuple):
    text: str
    sentence: int


class Phrase(NamedTuple):
    text: str
    role: Role
    sentence: int
    verb: str = ""  # of which it was the object


_SPACE = regex.compile(r"(?<![A-Za-z]) | (?![A-Za-z\d])")
_ASIDE = regex.compile(
    r"(?<=\p{Han})[(（](?=[^()（）]{0,80}[A-Za-z称])[^()（）]{1,80}[)）](?![\d+])"
    r"|[(（]\d[)）]|[①-⑩]|\[[\d,-]+\]"
)
_BREAK = regex.compile(
    r"[,，:：](?:(?<![\d+].)|(?![A-Za-z\d]))|[;；。！？!]|[.．?](?:(?<=\p{Han}.)|(?![A-Za-z\d]))"
)
_LABEL = regex.compile(r"^(?:研究)?(?:目的|方法|结果|结论)(?!表明|显示|是|在于)")
_OPENING = regex.compile(
    r"^(?:本文|该文|文章|文中|论文|笔者|作者|我们|本(?:研究|试验|实验)|首先|其次|然后|最后|同时|因此"
    r"|为此|并(?![行联网发列])且?|从而|进而|目前|近年来|其中|此外|但是?|而|旨在|主要|着重|重点|拟(?![南合])"
    r"|目的(?:是|在于)|在此基础上|现(?=[就将对])|(?:研究|试验|实验)?结果(?:表明|显示))+"
)
_STUDY = (
    "研究 探讨 探究 探索 分析 观察 考察 调查 比较 评价 评估 讨论 论述 阐述 阐明 探明 明确 了解 "
    "揭示 总结 介绍 报道 测定 探析 剖析 描述 叙述 简述 模拟 计算 鉴定 优化 筛选 验证 探寻 论证"
).split()
_VERB_ROLES: dict[str, Role] = {
    **dict.fromkeys(_STUDY, "aim"),
    **dict.fromkeys("提出 设计 建立 构建 给出 研制 开发 实现 制备 合成".split(), "proposal"),
    **dict.fromkeys("综述 概述 评述 回顾".split(), "review"),
}
_VERB = f"(?P<verb>{'|'.join(_VERB_ROLES)})"
_MANNER = "(?:系统|详细|深入|初步|简要|全面|进一步|分别|具体|对比|试验|实验)地?"
_OBJECT = regex.compile(
    rf"(?:^(?:为了?|通过)?(?:{_MANNER})?(?:{_VERB}[并和与]?){{1,2}}+(?![了出者的]|表明|发现|结果|人员)"
    rf"|{_VERB}(?:了|出了?|(?=一[种个套]|不同))|(?<=[法术验型])(?P<verb>研究|探讨|考察)(?![的了中和与]))"
    r"(?P<object>.+)"
)
_FRONTED_OBJECT = regex.compile(
    r"(?:(?<![针相绝面])对于?|^就)(?P<object>.+?)(?:进行|开展|展开|[作做]了|加以|[作做]一)了?"
    rf"(?:.*?{_VERB})?|^通过对(?P<object>.+?)的?{_VERB}$"
)
_FRAMES: dict[Role, regex.Pattern[str]] = {
    "material": regex.compile(r"以(.+?)为(?:研究|试验|实验|供试)?(?:对象|材料|试材|例)"),
    "means": regex.compile(
        r"(?:基于|^(?:利用|采用|运用|应用))(.+?)(?:的|对|来|进行|研究|分析了|测定|建立|提出|$)"
    ),
}
_EFFECT = regex.compile(r"^(.+对.+?)的?(?:均|都)?(?:(?:具有|有|产生|无|没有).{0,6}影响|影响.)")
_LOOSE_START = regex.compile(
    r"^(?:了|[一几][种个套类款]|新的|新型的|国内外|近年来|有关|目前|当前|的|其)+"
)
_LOOSE_END = regex.compile(
    r"(?:等.{0,5}|方面|的?基础上|的|、|的?(?:主要|有关|相关|基本)(?:内容|问题)|(?<=应用|研究)[情状]况)+$"
)

# Words that make a statement, or that point to something outside the phrase.
_STATING = frozenset(
    "了 着 是 有 为 可 能 会 应 要 将 已 已经 可以 能够 需要 必须 均 都 也 还 就 则 又 较 "
    "更 最 很 不 未 没有 并未 并不 不能 不会 不是 无法 该 此 这 这些 这种 这一 它 它们 他 "
    "他们 我们 本文 上述 显著 明显 分别 表明 发现 认为 指出 说明 显示 证明 得出 得到 成为 "
    "作为 称为 分为 高于 低于 大于 小于 优于 达 达到 呈 随 随着 使 使得 导致 通过 进行 开展 "
    "设置 如何 为什么 由于 因为 包括 存在 提供 结果 % ％ = ＝ < > ＜ ＞ ± 如下 来说 相比 来 "
    "而 且 但 把 被 受 给 是否 中是 尤为 位于 具有重要 又称 以上 而成".split()
)
_NEGATING = regex.compile(r"不(?!同)|未|没有|无(?:法|显著|明显|影响)")
# Parts of speech, as jieba names them.
_LINKING_TAGS = frozenset("p c d r ul uz ug uv ud u y z ad i".split())
_NOUN_TAGS = ("n", "vn", "an", "j", "l", "eng", "s", "b")
_MODIFIER_TAGS = ("a", "m", "x")
_TAGS_OUTSIDE_NAMES = ("p", "f", "r", "d", "m", "c")
_LONGEST_NAME = 12
_SHORTEST_TAIL = 6
_PRAISE = regex.compile(r"具有.*(?:意义|作用|影响|价值)|(?:有效|可行)性$")
_OPEN_ENDED = regex.compile(r"[对在随与从于]")  # a preposition that still waits for its noun
_JOINTS = frozenset("的 及 以及 及其 和 与 、 并".split())


def clauses_of(sentence: str) -> list[str]:
    """Without abbreviations in brackets, and without openings such as 本文 (this paper)."""
    text = _ASIDE.sub("", _LABEL.sub("", _SPACE.sub("", sentence)))
    return list(filter(None, (_OPENING.sub("", clause) for clause in _BREAK.split(text))))


def phrases_in(clause: Clause) -> Iterator[Phrase]:
    for text, role, verb in _parts(clause.text):
        text = _LOOSE_END.sub("", _LOOSE_START.sub("", text))
        if _is_whole(text):
            yield Phrase(text, role, clause.sentence, verb)


def _parts(clause: str) -> Iterator[tuple[str, Role, str]]:
    for rule in (_OBJECT, _FRONTED_OBJECT):
        if found := rule.search(clause):
            yield found["object"], _VERB_ROLES.get(found["verb"], "aim"), found["verb"] or ""
    for role, frame in _FRAMES.items():
        if found := frame.search(clause):
            yield found[1], role, ""
    if found := _EFFECT.search(clause):
        yield f"{found[1]}的影响", "effect", ""
    # What follows a negation would mean its opposite without it.
    for topic in _noun_phrases(_NEGATING.split(clause, maxsplit=1)[0]):
        yield topic, "topic", ""


def _noun_phrases(clause: str) -> Iterator[str]:
    """The runs between the words that hold a sentence together, without verbs at their start."""

    def is_link(tagged: tuple[str, str]) -> bool:
        word, tag = tagged
        is_kept = word in _JOINTS or word in ("基于", "对")
        return word in _STATING or (tag in _LINKING_TAGS and not is_kept and len(word) < 3)

    for is_between, run in groupby(rjieba.tag(clause), is_link):
        words = [] if is_between else list(run)
        nouns = [place for place, (_, tag) in enumerate(words) if tag.startswith(_NOUN_TAGS)]
        if not nouns:
            continue
        # A verb of two characters may be a noun, as 发育 (development) is.
        verbs = [place for place, (word, tag) in enumerate(words) if tag == "v" and len(word) > 1]
        first, last = nouns[0], max(nouns + verbs)
        while first and words[first - 1][1] in _MODIFIER_TAGS:
            first -= 1
        yield "".join(word for word, _ in words[first : last + 1])


def shortenings(text: str) -> Iterator[str]:
    """`text` up to each 的 (of) or 和 (and) and after each 的, where that can stand alone."""
    words = rjieba.cut(text)
    for word, end in zip(words, accumulate(map(len, words)), strict=True):
        before, after = text[: end - len(word)], text[end:]
        is_open = _OPEN_ENDED.search(before.rpartition("的")[2])
        if word in _JOINTS and not is_open and _is_whole(before):
            yield before
        if word == "的" and len(after) >= _SHORTEST_TAIL and not is_open and _is_whole(after):
            yield after


def is_statement(text: str) -> bool:
    return not _STATING.isdisjoint(rjieba.cut(text)) or bool(_PRAISE.search(text))


def is_name(text: str) -> bool:
    """Whether `text` is one short term, which can stand before another phrase."""
    if len(text) > _LONGEST_NAME or is_statement(text):
        return False
    tagged = rjieba.tag(text)
    return tagged[-1][1] != "v" and not any(
        word in _JOINTS or tag in _TAGS_OUTSIDE_NAMES or (tag == "v" and len(word) == 1)
        for word, tag in tagged
    )


def _is_whole(text: str) -> bool:
    return len(text) > 1 and is_closed(text)
