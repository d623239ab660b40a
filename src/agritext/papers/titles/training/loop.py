"""The training loop of every preset."""

import logging
import math
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from time import monotonic

import torch
from torch.utils.tensorboard import SummaryWriter

from agritext.papers.titles.training.batches import Batches
from agritext.papers.titles.training.board import open_board
from agritext.papers.titles.training.checkpoint import (
    Checkpoint,
    RunState,
    Weights,
    read_checkpoint,
    write_checkpoint,
)
from agritext.papers.titles.training.learner import Example, Learner
from agritext.papers.titles.training.pairs import Split
from agritext.papers.titles.training.settings import Budget, Settings
from agritext.runtime.distributed import ProcessGroup
from agritext.runtime.progress import progress_in_shares
from agritext.runtime.tensors import has_bfloat16

logger = logging.getLogger(__name__)

CHECKPOINT = "checkpoint.safetensors"

_VALIDATIONS = 5  # at even shares of the run, besides those at an epoch's end
_FEWEST_STEPS_BETWEEN_EPOCHS = 25
_FEWEST_PLANNED_STEPS = 100
_WARM_UP_STEPS = 20
_SMALLEST_SIZE = 0.02  # or a bias of zeros would never move
_MOST_SECONDS_BETWEEN_SAVES = 180
_FEWEST_VALIDATED, _VALIDATED_PER_MINUTE = 8, 10  # pairs, by the run's length


class Loop:
    def __init__(
        self,
        learner: Learner,
        split: Split,
        settings: Settings,
        budget: Budget,
        seed: int,
        group: ProcessGroup,
        folder: Path,
    ) -> None:
        self._learner, self._settings, self._budget = learner, settings, budget
        self._seed, self._group, self._folder = seed, group, folder
        self._batches = Batches(split.training, learner.example, settings.batch_size, seed)
        self._weights = {n: p for n, p in learner.network.named_parameters() if p.requires_grad}
        groups = [
            {"params": [weights], "scale": _size(weights) if settings.is_rate_relative else 1}
            for weights in self._weights.values()
        ]
        self._optimizer: torch.optim.Optimizer = (
            torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
            if settings.optimizer == "adam"
            else torch.optim.SGD(groups)
        )
        # A short run cannot afford a long validation.
        affordable = min(
            _VALIDATED_PER_MINUTE * (budget.minutes or math.inf), budget.steps or math.inf
        )
        self.state = RunState(int(min(settings.most_validated, max(_FEWEST_VALIDATED, affordable))))
        self._best: Weights = {}
        self.files: dict[str, bytes] = {}  # kept in the checkpoint, so that they are made once
        if (folder / CHECKPOINT).exists():
            checkpoint = read_checkpoint(folder / CHECKPOINT, self._optimizer)
            self.state, current, self._best, self.files = checkpoint
            learner.network.load_state_dict(current, strict=False)
            logger.info("Going on from step %d.", self.state.step)
        validation = split.validation[: self.state.validated_pairs]
        self._validation = [learner.example(pair) for pair in validation]
        self._board: SummaryWriter | None = None

    def run(self, spent_seconds: float) -> None:
        """Train until the budget is spent, and leave the best weights in the network."""
        state = self.state
        board = open_board(self._folder, state.step) if self._group.is_main else nullcontext()
        with board as self._board:
            if not state.step:
                self._validate_start(spent_seconds)
            self._take_steps()
            if state.losses[-1][0] < state.step:
                self._validate()
        self._learner.network.load_state_dict(self._best, strict=False)

    def _validate_start(self, spent_seconds: float) -> None:
        start = monotonic()
        if self._board:
            self._learner.draw_graph(self._board, self._validation[:2])
        self._validate()
        taken = monotonic() - start
        overheads = self._group.mean([spent_seconds + taken, self.state.closing_seconds + taken])
        # Starting and closing each count for a quarter at most, so half is left for learning.
        most = 60 * (self._budget.minutes or math.inf) / 4
        self.state.seconds, self.state.closing_seconds = (min(s, most) for s in overheads)

    def _take_steps(self) -> None:
        state, group = self.state, self._group
        batches = islice(self._batches.starting_at(state.batches), group.rank, None, group.size)
        origin = monotonic() - state.seconds
        saved_at = state.seconds
        with progress_in_shares("Training") as show:
            show(done := self._share_done())
            while done < 1 and not self._is_out_of_time() and not self._has_stalled():
                epoch, batch = next(batches)
                loss = self._learn(batch, epoch, self._rate(done))
                loss, state.seconds = group.mean([loss, monotonic() - origin])
                state.step += 1
                state.batches += group.size
                self._plot("loss/training", loss)

                earlier, done = done, self._share_done()
                show(done)
                validates = self._is_validation_due(earlier, done, epoch)
                if validates:
                    self._validate()
                if validates or state.seconds - saved_at > self._seconds_between_saves():
                    saved_at = state.seconds
                    self._save()

    def _learn(self, batch: Sequence[Example], epoch: int, rate: float) -> float:
        # Seeded by the batch's number, so that a resumed run has the same dropout and samples.
        torch.manual_seed((self._seed << 32) + self.state.batches + self._group.rank)
        loss = self._loss(batch, epoch)
        loss.backward()
        self._group.average_gradients(self._weights.values())
        _clip([p.grad for p in self._weights.values() if p.grad is not None], self._settings)
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["scale"]
        self._optimizer.step()
        self._optimizer.zero_grad()
        return loss.item()

    def _loss(self, batch: Sequence[Example], epoch: int | None) -> torch.Tensor:
        device = self._group.device
        with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device)):
            return self._learner.loss(batch, epoch)

    def _rate(self, done: float) -> float:
        step, peak = self.state.step, self._settings.rate
        if self._settings.optimizer == "sgd":
            return max(0.01, peak * 0.98 ** (step / 30_000))  # textsum's decay
        return peak * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - done)

    def _share_done(self) -> float:
        if self._budget.steps:
            return self.state.step / self._budget.steps
        planned = max(self._settings.epochs * self._batches.per_epoch, _FEWEST_PLANNED_STEPS)
        return max(self.state.batches / planned, self._share_of_time())

    def _share_of_time(self) -> float:
        allowed = 60 * (self._budget.minutes or math.inf) - self.state.closing_seconds
        return self.state.seconds / allowed if allowed > 0 else 1

    def _is_out_of_time(self) -> bool:
        return self._share_of_time() >= 1

    def _has_stalled(self) -> bool:
        """A number of steps that the user asked for is always taken."""
        since_best = sum(step > self.state.best[0] for step, _ in self.state.losses)
        return not self._budget.steps and since_best >= (self._settings.patience or math.inf)

    def _is_validation_due(self, earlier: float, done: float, epoch: int) -> bool:
        state = self.state
        ends_epoch = state.batches // self._batches.per_epoch > epoch
        is_long_ago = state.step - state.losses[-1][0] >= _FEWEST_STEPS_BETWEEN_EPOCHS
        return int(done * _VALIDATIONS) > int(earlier * _VALIDATIONS) or (
            ends_epoch and is_long_ago
        )

    def _seconds_between_saves(self) -> float:
        return min(_MOST_SECONDS_BETWEEN_SAVES, max(5, self.state.seconds / 4))

    @torch.no_grad()
    def _validate(self) -> None:
        by_length = sorted(self._validation, key=lambda example: len(example.title))
        share = by_length[self._group.rank :: self._group.size]
        total = tokens = 0.0
        for start in range(0, len(share), self._settings.batch_size):
            batch = share[start : start + self._settings.batch_size]
            weight = sum(len(example.title) for example in batch)
            total, tokens = total + weight * self._loss(batch, None).item(), tokens + weight
        total, tokens = self._group.mean([total, tokens])
        step, loss = self.state.step, total / tokens
        self.state.losses.append((step, loss))
        if self.state.best[0] == step:
            self._best = {name: p.to("cpu", copy=True) for name, p in self._weights.items()}
        self._plot("loss/validation", loss)
        if self._group.is_main:
            logger.info("Step %d: validation loss %.3f.", step, loss)

    def _plot(self, name: str, value: float) -> None:
        if self._board:
            self._board.add_scalar(name, value, self.state.step)

    def _save(self) -> None:
        if self._board:
            self._board.flush()
            checkpoint = Checkpoint(self.state, dict(self._weights), self._best, self.files)
            write_checkpoint(self._folder / CHECKPOINT, checkpoint, self._optimizer)


def _size(weights: torch.Tensor) -> float:
    return max(weights.detach().square().mean().sqrt().item(), _SMALLEST_SIZE)


def _clip(gradients: list[torch.Tensor], settings: Settings) -> None:
    """As `clip_grad_norm_`, which takes no sparse gradients."""
    values = [grad.coalesce().values() if grad.is_sparse else grad for grad in gradients]
    norm = torch.nn.utils.get_total_norm(values).item()
    if norm > settings.gradient_norm:
        for gradient in gradients:
            gradient.mul_(settings.gradient_norm / norm)
