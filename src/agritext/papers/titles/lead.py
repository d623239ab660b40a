"""The baseline that takes an abstract's first sentence."""

from agritext.papers.titles.method import SentencePicker

LEAD = SentencePicker("lead", rank=list)
