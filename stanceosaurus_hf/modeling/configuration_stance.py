"""Settings of the stance model, its text path included."""

from typing import Any

from .portable import PortableConfig

LABEL_SCHEMES = {
    "5-way": ("irrelevant", "supporting", "refuting", "discussing", "querying"),
    "4-way": ("supporting", "refuting", "discussing", "querying"),
    "3-way": ("supporting", "refuting", "other"),
}
LEANINGS = LABEL_SCHEMES["3-way"]


class StanceConfig(PortableConfig):
    """
    Args:
        backbone_config: The encoder's own config.
        backbone_name: The public encoder that training started from.
        backbone_revision: Its commit on the Hub. Recorded when the encoder is loaded, unless given.
        labels: "5-way" (the default), "4-way", "3-way", or a list of your own. Stored as `id2label`.
        head: "linear", or "easyadapt" for one private block a domain beside a shared block.
        domains: The names of EasyAdapt's domains.
        pooling: "first" token or the "mean" of all.
        projection_activation: Where set, a dense layer with this activation precedes the head, as in NLI models.
        predict_leaning: Adds a second head for the side that a discussing post leans to.
        max_tokens: The longest input; the encoder's own limit applies where it is lower.
        max_windows: The most inputs that one long post is read in. With 1, only its start is read.
        post_first: Whether the encoder reads the post before the claim, as an NLI model reads its premise. The
            tokenizer does the swapping, and takes the claim first either way.
        use_context: Whether the link titles, the quoted post and the parent follow the post.
        composes_replies: Whether a bare reply, such as "not true", takes its side through its parent. It needs the
            five labels and leanings.
        names_emoji: Whether a post of emoji alone is read as their names, since vocabularies lack many of them.
        reads_topics: Whether a bare topic in the claim's place, such as "Atheism", is read as "I support Atheism."
        user_token, url_token: What replaces user names and URLs. None keeps them.
        link_prefix, quote_prefix, parent_prefix: What introduces each piece of context.
        row_temperature: Adds a head that scales each row's logits, fitted in calibration.
        last_temperature: Divides the logits outside training, for a model that is too sure on a new corpus. The rules
            for long posts and bare replies go by the undivided ones.
        review_threshold: A prediction less confident than this needs review.
        reviews_sides: Whether that confidence is the side's, and not the stance's. Calibration by side sets it.
        languages: ISO 639-1 codes of the languages the model can read. None makes no statement.
    """

    model_type = "stanceosaurus-stance"
    pipeline_task = "stance-detection"
    model_code = "modeling_stance.StanceModel"
    pipeline_code = "pipeline_stance.StancePipeline"
    keys_to_ignore_at_inference = ["leaning_logits"]

    head: str = "linear"
    domains: list[str] | None = None
    pooling: str = "first"
    projection_activation: str | None = None
    classifier_dropout: float = 0.1
    predict_leaning: bool = False
    max_tokens: int = 256
    max_windows: int = 128
    post_first: bool = False
    use_context: bool = True
    composes_replies: bool = False
    names_emoji: bool = False
    reads_topics: bool = False
    user_token: str | None = "@USER"
    url_token: str | None = "HTTPURL"
    link_prefix: str = "Link: "
    quote_prefix: str = "Quoting: "
    parent_prefix: str = "In reply to: "
    review_threshold: float = 0.5
    reviews_sides: bool = False
    languages: list[str] | None = None
    row_temperature: bool = False
    last_temperature: float = 1.0

    def __post_init__(self, **kwargs: Any) -> None:
        labels = kwargs.pop("labels", None)
        if labels is None and getattr(self, "id2label", None) is None and "num_labels" not in kwargs:
            labels = "5-way"
        if labels is not None:
            self.id2label = dict(enumerate(_label_names(labels)))
        if self.head not in ("linear", "easyadapt"):
            raise ValueError(f"Unknown head {self.head!r}: choose linear or easyadapt.")
        if self.head == "easyadapt" and not self.domains:
            raise ValueError("The easyadapt head needs `domains`, a list of their names.")
        if self.pooling not in ("first", "mean"):
            raise ValueError(f"Unknown pooling {self.pooling!r}: choose first or mean.")
        if self.max_windows < 1:
            raise ValueError(f"`max_windows` must be 1 or more, not {self.max_windows}.")
        if not self.last_temperature > 0:
            raise ValueError(f"`last_temperature` must be above 0, not {self.last_temperature}.")
        super().__post_init__(**kwargs)
        self.label2id = {label: index for index, label in self.id2label.items()}

    @property
    def label_names(self) -> list[str]:
        return [self.id2label[index] for index in range(self.num_labels)]

    def domain_id(self, domain: str | None) -> int:
        """The index of the domain's private block, or -1 for a domain that has only the shared one."""
        return self.domains.index(domain) if self.domains and domain in self.domains else -1


def _label_names(labels: str | list[str]) -> list[str]:
    if isinstance(labels, str):
        if labels not in LABEL_SCHEMES:
            raise ValueError(f"Unknown labels {labels!r}: give {', '.join(LABEL_SCHEMES)} or a list of your own.")
        return list(LABEL_SCHEMES[labels])
    if len(set(labels)) != len(labels) or len(labels) < 2:
        raise ValueError(f"A model needs two or more distinct labels, not {list(labels)}.")
    return [str(label) for label in labels]
