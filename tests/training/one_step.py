"""One SGD step over twelve rows, which moves the weights by exactly the gradient. Also run by torchrun."""

import json
import sys
from pathlib import Path

import torch

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, load_model


def weights_after_one_step(model_folder, rows, output_dir, **settings):
    model, _ = load_model(model_folder)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    args = ClassBalancedTrainingArguments(
        output_dir=output_dir,
        max_steps=1,
        optim="sgd",
        learning_rate=1.0,
        lr_scheduler_type="constant",
        max_grad_norm=0,
        save_strategy="no",
        use_cpu=True,
        **settings,
    )
    ClassBalancedTrainer(model, args, train_dataset=rows).train()
    return torch.cat([parameter.detach().flatten() for parameter in model.parameters()])


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    rows = json.loads((folder / "rows.json").read_text())
    settings = {"per_device_train_batch_size": 3, "gradient_accumulation_steps": 2, "ddp_backend": "gloo"}
    weights = weights_after_one_step(sys.argv[1], rows, folder, **settings)
    if torch.distributed.get_rank() == 0:
        torch.save(weights, folder / "weights.pt")
