"""Optuna over PyTorch networks: 1-D CNNs on the samples, and MLPs on the features."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import optuna
import torch
from rival_data import Array, Task
from rival_firmware import Scaling, feature_count, features_of
from rival_int8 import write_int8_program
from rival_search import main, score_of
from sklearn.model_selection import StratifiedKFold
from torch import nn
from torch.nn import functional

CHECKS, PATIENCE = 8, 4
LEAST_STEPS, MOST_STEPS = 200, {"cnn": 2400, "mlp": 6400}
# The flash of the kernels and any features, and each output's bias and scale. The linked image decides.
CODE_BYTES, OUTPUT_BYTES = 7 * 1024, 12


@dataclass(frozen=True)
class Training:
    steps: int
    batch: int
    rate: float
    decay: float
    jitter: float

    @staticmethod
    def suggested(trial: Any) -> "Training":
        model = trial.params["model"]
        return Training(
            trial.suggest_int(f"{model}_steps", LEAST_STEPS, MOST_STEPS[model], log=True),
            trial.suggest_categorical("batch", [32, 64]),
            trial.suggest_float("rate", 1e-3, 3e-2, log=True),
            trial.suggest_float("decay", 1e-3, 0.3, log=True),
            trial.suggest_float("jitter", 0, 0.3),
        )


def mlp(trial: Any, size: int) -> tuple[list[nn.Module], int]:
    """The layers before the last, and the size of their output."""
    layers = []
    width = trial.suggest_int("units", 16, 256, log=True)
    for depth in range(trial.suggest_int("hidden_layers", 1, 2)):
        layers += [nn.Linear(size, size := width >> depth), nn.ReLU()]
    return layers, size


def cnn(trial: Any, samples: int, channels: int) -> tuple[list[nn.Module], int]:
    """A signal is an image of one row, since only images have PyTorch's quicker channels-last kernels."""
    layers = []
    filters, taps = trial.suggest_int("filters", 8, 32, step=8), trial.suggest_int("taps", 3, 7, step=2)
    pools = trial.suggest_categorical("pools", [False, True])
    for block in range(trial.suggest_int("blocks", 2, 4)):
        outs = filters * min(block + 1, 2)
        layers += [nn.Conv2d(channels, outs, (1, taps), (1, 1 if pools else 2), bias=False)]
        layers += [nn.BatchNorm2d(outs), nn.ReLU(), *[nn.MaxPool2d((1, 2))] * pools]
        samples, channels = (samples - taps + (1 if pools else 2)) // 2, outs
    if trial.suggest_categorical("head", ["mean", "flatten"]) == "mean":
        return [*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten()], channels
    return [*layers, nn.Flatten()], samples * channels


def tensor_of(x: Array) -> torch.Tensor:
    tensor = torch.from_numpy(x)
    return tensor if x.ndim == 2 else tensor[:, None].permute(0, 3, 1, 2)


def train(net: nn.Module, x: Array, y: Array, training: Training) -> Iterator[int]:
    """Pauses CHECKS times, ready for inference, and gives the steps so far."""
    inputs, labels = torch.from_numpy(x), torch.from_numpy(y)
    optimiser = torch.optim.AdamW(net.parameters(), training.rate, weight_decay=training.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, training.rate, training.steps, pct_start=0.15)
    pauses, order = {training.steps * (i + 1) // CHECKS for i in range(CHECKS)}, labels[:0]
    for step in range(1, training.steps + 1):
        if len(order) < training.batch:
            order = torch.randperm(len(labels))
        rows, order = order[: training.batch], order[training.batch :]
        # Each channel or feature of a window gets its own gain and offset.
        gain, offset = training.jitter * torch.randn(2, len(rows), *[1] * (x.ndim - 2), x.shape[-1])
        batch = tensor_of((inputs[rows] * (1 + gain) + offset).numpy())
        optimiser.zero_grad()
        functional.cross_entropy(net(batch), labels[rows], label_smoothing=0.05).backward()
        optimiser.step()
        schedule.step()
        if step in pauses:
            net.eval()
            yield step
            net.train()
    net.eval()


def logits(net: nn.Module, x: Array) -> torch.Tensor:
    with torch.no_grad():
        return torch.cat([net(batch) for batch in tensor_of(x).split(256)])


class PyTorch:
    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.seed = task, seed
        self.inputs = {"cnn": task.train.x, "mlp": features_of(task.train.x, Path("features").resolve())}
        folds = StratifiedKFold(4, shuffle=True, random_state=seed)
        self.rows, self.held_out = next(folds.split(task.train.x, task.train.y))
        self.scaled = {model: Scaling.standardising(x[self.rows])(x) for model, x in self.inputs.items()}
        steps = min(800, max(len(self.rows), LEAST_STEPS))  # about 64 epochs
        usual = {"batch": 64, "rate": 5e-3, "decay": 0.03, "jitter": 0.1, "dropout": 0.2}
        usual |= {"cnn_steps": steps, "mlp_steps": 2 * steps}
        self.first_guesses: list[dict[str, Any]] = [
            usual | {"model": "mlp", "units": 64, "hidden_layers": 2},
            usual | {"model": "cnn", "filters": 16, "taps": 5, "pools": False, "blocks": 3, "head": "mean"},
        ]
        # PyTorch imports much on first use, which must not be on its clock.
        for guess in self.first_guesses:
            net, x = self.network(optuna.trial.FixedTrial(guess)), self.scaled[guess["model"]]
            next(train(net, x, task.train.y, Training(2 * CHECKS, 32, 1e-3, 0, 0)))

    def network(self, trial: Any) -> nn.Module:
        torch.manual_seed(self.seed)
        x, is_mlp = self.task.train.x, trial.suggest_categorical("model", ["cnn", "mlp"]) == "mlp"
        layers, size = mlp(trial, feature_count(x)) if is_mlp else cnn(trial, *x.shape[1:])
        layers += [nn.Dropout(trial.suggest_float("dropout", 0, 0.5)), nn.Linear(size, len(self.task.labels))]
        weights = [layer.weight for layer in layers if isinstance(layer, nn.Conv2d | nn.Linear)]
        if CODE_BYTES + sum(w.numel() + OUTPUT_BYTES * len(w) for w in weights) > self.task.flash_bytes:
            raise optuna.TrialPruned
        return nn.Sequential(*layers).to(memory_format=torch.channels_last)

    def validate(self, trial: Any, deadline: float) -> float:
        net, x, y = self.network(trial), self.scaled[trial.params["model"]], self.task.train.y
        truth, best, best_check = torch.from_numpy(y[self.held_out]), -1.0, 0
        for check, steps in enumerate(train(net, x[self.rows], y[self.rows], Training.suggested(trial))):
            outputs = logits(net, x[self.held_out])
            accuracy = (outputs.argmax(1) == truth).double().mean().item()
            if (score := score_of(accuracy, functional.cross_entropy(outputs, truth).item())) > best:
                best, best_check = score, check
                trial.set_user_attr("best_steps", steps)
            trial.report(score, check)
            # A trial that the deadline cuts short keeps what it has reached.
            if check - best_check >= PATIENCE or check == CHECKS - 1 or time.monotonic() > deadline:
                break
            if check and trial.should_prune():
                raise optuna.TrialPruned
        return best

    def ship(self, trial: Any, folder: Path) -> Callable[[Array], dict[str, Any]]:
        task, x = self.task, self.inputs[trial.params["model"]]
        # A whole schedule of as many epochs as were best, so that the refit ends at a low rate.
        steps = trial.user_attrs["best_steps"] * len(x) // len(self.rows)
        training = Training(**vars(Training.suggested(trial)) | {"steps": steps})
        net, scaling = self.network(optuna.trial.FixedTrial(trial.params)), Scaling.standardising(x)
        list(train(net, scaling(x), task.train.y, training))
        calibration = np.random.default_rng(self.seed).permutation(x)[:1000]
        write_int8_program(folder, task, net, scaling, tensor_of(scaling(calibration)))

        def score_float(_: Array) -> dict[str, Any]:
            test = task.test.x if x.ndim == 3 else features_of(task.test.x, folder / "features")
            labels = logits(net, scaling(test)).argmax(1).numpy()
            return {"float_accuracy": float(np.mean(labels == task.test.y))}

        return score_float


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    main(PyTorch)
