"""What a `Trainer` saves and pushes of a stance or veracity model: the repo that `save_pretrained` writes."""

import re
import tempfile
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, ModelCard
from transformers import PreTrainedModel, Trainer
from transformers.trainer_utils import HubStrategy
from transformers.utils import PushInProgress

from ..hub.model_card import render_card
from ..hub.repos import STALE_MODEL_FILES
from ..hub.training_facts import TrainingFacts, facts_from_trainer
from ..modeling.card_edits import CARD_FILE, with_model_id, with_tags
from ..modeling.portable import PortableModel, read_card
from ..pretrained.adapters import complete_checkpoint

CHECKPOINT = re.compile(r"checkpoint-(\d+)")
_CARD_FIELDS = {
    "language": "language",
    "license": "license",
    "dataset_tags": "datasets",
    "finetuned_from": "base_model",
}


class SavingTrainer(Trainer):
    """Any other kind of model is saved and pushed as `Trainer` does it."""

    classifier: PreTrainedModel  # The model without PEFT's wrapper.
    push_in_progress: PushInProgress | None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._is_portable = isinstance(self.classifier, PortableModel)
        self._earlier_card = self.classifier.card if self._is_portable else None
        self._hub = HfApi()
        self.facts: TrainingFacts | None = None  # A recipe knows more about the run than its trainer does.

    def train(self, *args: Any, **kwargs: Any) -> Any:
        outcome = super().train(*args, **kwargs)
        self.update_card()
        return outcome

    def update_card(self) -> None:
        if self._is_portable and self.state.global_step:
            facts = self.facts or facts_from_trainer(self)
            self.classifier.card = render_card(self.classifier.config, facts, earlier_card=self._earlier_card)

    def _save(self, output_dir: str | None = None, state_dict: dict | None = None) -> None:
        """Checkpoints are `Trainer`'s own, and under LoRA hold only the adapter."""
        folder = Path(output_dir or self.args.output_dir)
        if not self._is_portable or CHECKPOINT.fullmatch(folder.name):
            super()._save(output_dir, state_dict)
            if self._is_portable and self.args.should_save:
                complete_checkpoint(self.classifier, folder)
        elif self.args.should_save:
            self.update_card()
            self.classifier.save_pretrained(folder, state_dict=state_dict)

    def create_model_card(self, *args: Any, **kwargs: Any) -> None:
        if not self._is_portable:
            super().create_model_card(*args, **kwargs)
        elif self.is_world_process_zero():
            self.update_card()
            card = self.classifier.card or render_card(self.classifier.config)
            Path(self.args.output_dir, CARD_FILE).write_text(_with_fields(card, kwargs), encoding="utf-8")

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        """Pushes the model alone, and nothing else that lies in `output_dir`."""
        if not self._is_portable:
            return super().push_to_hub(commit_message, blocking, token, revision, private, **kwargs)
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if self.hub_model_id is None:
            self.init_hf_repo(token=token, private=private)
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        upload = self._start_upload(commit_message, kwargs, token=token, revision=revision)
        return upload.result() if blocking else upload

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        if not self._is_portable:
            super()._push_from_checkpoint(checkpoint_folder)
            return
        strategy = self.args.hub_strategy
        is_busy = self.push_in_progress is not None and not self.push_in_progress.is_done()
        if not self.is_world_process_zero() or strategy == HubStrategy.END or is_busy and not self.args.hub_always_push:
            return
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        message = f"Training in progress, step {self.state.global_step}"
        uploads = [self._start_upload(message)]
        if strategy in (HubStrategy.CHECKPOINT, HubStrategy.ALL_CHECKPOINTS):
            place = "last-checkpoint" if strategy == HubStrategy.CHECKPOINT else Path(checkpoint_folder).name
            uploads.append(self._upload(checkpoint_folder, f"{message}, checkpoint", path_in_repo=place))
        self.push_in_progress = PushInProgress(uploads)

    def _start_upload(self, message: str | None, card_fields: dict | None = None, **settings: Any) -> Future:
        """Uploads a copy, so that training can go on meanwhile."""
        scratch = tempfile.TemporaryDirectory(prefix="_upload-", dir=self.args.output_dir)
        self._save(scratch.name)
        card = Path(scratch.name, CARD_FILE)
        text = with_model_id(_with_fields(read_card(card), card_fields or {}), self.hub_model_id)
        card.write_text(text, encoding="utf-8")
        upload = self._upload(scratch.name, message, delete_patterns=list(STALE_MODEL_FILES), **settings)
        upload.add_done_callback(lambda _: scratch.cleanup())
        return upload

    def _upload(
        self, folder: str, message: str | None, token: str | None = None, revision: str | None = None, **settings: Any
    ) -> Future:
        # One client runs its uploads in order, so an older model never lands on a newer one.
        return self._hub.upload_folder(
            repo_id=self.hub_model_id,
            folder_path=folder,
            commit_message=message,
            token=token or self.args.hub_token,
            revision=revision or self.args.hub_revision,
            run_as_future=True,
            **settings,
        )


def _with_fields(card: str, fields: dict[str, Any]) -> str:
    """Applies the arguments of `Trainer.create_model_card` that have a place in the header."""
    parsed = ModelCard(card)
    for argument, field in _CARD_FIELDS.items():
        if fields.get(argument) is not None:
            parsed.data[field] = fields[argument]
    tags = fields.get("tags") or []
    return with_tags(str(parsed), [tags] if isinstance(tags, str) else tags)
