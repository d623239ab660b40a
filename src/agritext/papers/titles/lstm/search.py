"""Beam search over a batch. Each source's result is what it would be alone."""

from collections.abc import Sequence

import torch
from torch import Tensor

from agritext.papers.titles.lstm.network import Memory, State, TitleNetwork, source_tensors
from agritext.papers.titles.lstm.vocabulary import END_ID, UNKNOWN_ID, Source


@torch.inference_mode()
def beam_search(
    network: TitleNetwork, sources: Sequence[Source], beam: int, bans_repeats: bool, device: str
) -> list[list[tuple[float, list[int]]]]:
    """For each source, the likelihood and slots of up to `beam` finished titles, best first."""
    settings = network.settings
    memory, state = network.encode(*source_tensors(sources, device))
    open_sources = list(range(len(sources)))
    titles = torch.full((len(sources), 1, 1), END_ID, device=device)
    scores = torch.zeros(len(sources), 1, device=device)
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in sources]

    for length in range(settings.most_title_tokens + 1):
        previous = titles[..., -1]
        state = network.step(memory, state, previous, network.embed(memory, previous))
        chances = network.probabilities(network.features(state), state.attention, memory.slots)
        _forbid(chances, titles, length, network, bans_repeats)

        # Twice the beam, so that a whole beam goes on however many titles end here.
        chances, slots = chances.topk(min(2 * beam, chances.size(-1)))
        totals = (scores[..., None] + chances.log()).flatten(1)
        totals, best = totals.topk(min(2 * beam, totals.size(1)))
        parents, slots = best // slots.size(-1), slots.flatten(1).gather(1, best)
        ends = slots == END_ID
        for row, rank in (ends & totals.isfinite())[:, :beam].nonzero().tolist():
            score = totals[row, rank].item() / (length + 1) ** settings.length_penalty
            finished[open_sources[row]].append(
                (score, titles[row, parents[row, rank], 1:].tolist())
            )

        # Unlikely titles may end early and fill the beam, while the best one is still unfinished.
        totals = totals.masked_fill(ends, -torch.inf)
        best_open = (totals.amax(1) / (length + 1) ** settings.length_penalty).tolist()
        going = [
            row
            for row, source in enumerate(open_sources)
            if len(finished[source]) < beam or best_open[row] > max(finished[source])[0]
        ]
        if not going:
            break
        rows = torch.tensor(going, device=device)
        scores, kept = totals[rows].topk(min(beam, totals.size(1)))
        chosen = rows[:, None], parents[rows].gather(1, kept)
        titles = torch.cat([titles[chosen], slots[rows].gather(1, kept)[..., None]], -1)
        state = State(*(part[chosen] for part in state))
        if len(going) < len(open_sources):
            memory = Memory(*(part[rows] for part in memory))
            open_sources = [open_sources[row] for row in going]
    return [sorted(found, reverse=True)[:beam] for found in finished]


def _forbid(
    chances: Tensor, titles: Tensor, length: int, network: TitleNetwork, bans_repeats: bool
) -> None:
    chances[..., UNKNOWN_ID] = 0
    if length < network.settings.fewest_title_tokens:
        chances[..., END_ID] = 0
    if length == network.settings.most_title_tokens:
        chances[..., END_ID + 1 :] = 0
    if bans_repeats and length:  # the last token again, and whatever followed it before
        followed = torch.where(titles[..., :-1] == titles[..., -1:], titles[..., 1:], UNKNOWN_ID)
        chances.scatter_(-1, torch.cat([followed, titles[..., -1:]], -1), 0)
