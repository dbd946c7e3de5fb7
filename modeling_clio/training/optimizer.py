"""The paper's two learning rates."""

from typing import Any

import torch

from ..errors import explaining


class TwoLearningRates:
    """For a `Trainer`: `args.learning_rate` for the model's `encoder`, and `head_learning_rate` for the rest."""

    head_learning_rate: float

    def create_optimizer(self: Any, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            groups: dict[tuple[float, float], list[torch.Tensor]] = {}
            for name, weight in sorted(self.model.named_parameters()):
                if weight.requires_grad:
                    is_slow = name.startswith(("encoder.", "reader.encoder."))
                    rate = self.args.learning_rate if is_slow else self.head_learning_rate
                    groups.setdefault((rate, self.args.weight_decay * (name in decayed)), []).append(weight)
            with explaining("use this --optim", ImportError):
                optimizer, options = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(
                    self.args, self.model
                )
            self.optimizer = optimizer(
                [{"params": weights, "lr": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()],
                **options,
            )
        return self.optimizer
