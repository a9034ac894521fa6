"""Settings of the veracity model."""

from typing import Any

from .portable import PortableConfig
from .veracity_text import METADATA_FIELDS

CHOICES = {
    "sentence_encoder": ("transformer", "bilstm", "average"),
    "evidence": ("none", "average", "ranked"),
    "head": ("single_task", "multi_task", "label_embedding"),
}


class VeracityConfig(PortableConfig):
    """Every model of the MultiFC paper (Augenstein et al. 2019) is one setting of this class.

    Args:
        sites: Each site's labels. The model's outputs are all of them, site after site in alphabetical order.
        site_names: Another name by which a site may be asked for, such as its address.
        default_site: The scale used when a row names no site. The first site if unset.
        sentence_encoder: "transformer" (the mean of `backbone_config`'s last layer), "bilstm" or "average".
        backbone_config: The Hugging Face encoder's configuration.
        backbone_name: Where that encoder's weights came from.
        backbone_revision: Their commit on the Hub. Recorded when the encoder is loaded, unless given.
        vocab_size: Words known to "bilstm" and "average".
        word_size: Width of their word embeddings.
        lstm_size: Width of each direction of the BiLSTM.
        lstm_layers: Its depth.
        use_claim: False hides the claim, to measure what the evidence gives away alone.
        use_host: Whether a passage starts with the host of its address.
        max_claim_tokens: Where a claim is cut.
        max_passage_tokens: Where a piece of evidence is cut.
        evidence: "none", "average" or "ranked".
        matching_size: Width of a hidden layer over each matching vector. 0, as in the paper, for none.
        metadata: The known values of each field that is read: speaker, categories, tags, entities.
        metadata_size: Width of the metadata embeddings, and number of filters of the CNN over them.
        metadata_kernel_size: Width of those filters.
        head: "label_embedding", "multi_task", or "single_task", in which sites share only the sentence encoder.
        label_embedding_size: Width of the label embeddings.
        lexical_share: The part of each score that a linear model over the row's words gives. 0, as in the paper,
            for none. A recipe fits that model; gradient steps train the network alone.
        lexical_weights: How many of its weights are kept.
        mention_contexts: Whether it also weighs the words beside a label's name, and how much of the claim that
            passage quotes.
        dropout: Dropout on sentence vectors and hidden layers.
        passage_dropout: In training, the chance that one piece of evidence is hidden.
        evidence_dropout: In training, the chance that all of a claim's evidence is hidden.
        metadata_dropout: In training, the chance that all of a claim's metadata is hidden.
        languages: ISO 639-1 codes of the languages the model can read. None makes no statement.
    """

    model_type = "stanceosaurus-veracity"
    pipeline_task = "claim-veracity"
    model_code = "modeling_veracity.VeracityModel"
    pipeline_code = "pipeline_veracity.VeracityPipeline"
    keys_to_ignore_at_inference = ["evidence_weights"]

    sites: dict[str, list[str]] | None = None
    site_names: dict[str, str] | None = None
    default_site: str | None = None
    sentence_encoder: str = "transformer"
    vocab_size: int = 0
    word_size: int = 128
    lstm_size: int = 128
    lstm_layers: int = 2
    use_claim: bool = True
    use_host: bool = True
    max_claim_tokens: int = 96
    max_passage_tokens: int = 64
    evidence: str = "ranked"
    matching_size: int = 0
    metadata: dict[str, list[str]] | None = None
    metadata_size: int = 32
    metadata_kernel_size: int = 3
    head: str = "label_embedding"
    label_embedding_size: int = 64
    lexical_share: float = 0.0
    lexical_weights: int = 2_000_000
    mention_contexts: bool = False
    dropout: float = 0.1
    passage_dropout: float = 0.0
    evidence_dropout: float = 0.0
    metadata_dropout: float = 0.0
    languages: list[str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        # config.json sorts its keys, so any other order would not survive saving.
        self.sites = dict(sorted((self.sites or {}).items()))
        self.metadata = dict(sorted((self.metadata or {}).items()))
        self._check_choices()
        if self.sites:
            self.id2label = {index: f"{site}: {label}" for index, (site, label) in enumerate(self.site_labels)}
            self.label2id = {name: index for index, name in self.id2label.items()}
            self.default_site = self.find_site(self.default_site or self.domains[0])
        super().__post_init__(**kwargs)

    def _check_choices(self) -> None:
        for setting, choices in CHOICES.items():
            if getattr(self, setting) not in choices:
                raise ValueError(f"Unknown {setting} {getattr(self, setting)!r}: choose from {', '.join(choices)}.")
        for field in self.metadata or {}:
            if field not in METADATA_FIELDS:
                raise ValueError(f"Unknown metadata field {field!r}: choose from {', '.join(METADATA_FIELDS)}.")
        if not 0 <= self.lexical_share < 1:
            raise ValueError(f"lexical_share is {self.lexical_share}: give a share from 0 up to 1, such as 0.5.")
        if self.lexical_weights < 1:
            raise ValueError(f"lexical_weights is {self.lexical_weights}: give a count, or set lexical_share to 0.")
        if not self.use_claim and self.evidence == "none":
            raise ValueError("With use_claim false and evidence none there is no text to read: switch one of them on.")

    @property
    def domains(self) -> list[str]:
        """The sites, in the order of `domain_ids`."""
        return list(self.sites or {})

    @property
    def site_labels(self) -> list[tuple[str, str]]:
        """The site and the label of each column of the logits."""
        return [(site, label) for site, labels in (self.sites or {}).items() for label in labels]

    def find_site(self, name: str | None) -> str:
        """The site that goes by `name`, in any case, or the default one if there is no name."""
        wanted = str(name or "").strip() or str(self.default_site)
        if wanted in self.domains:
            return wanted
        names = self.site_names or {}
        for site in self.domains:
            if wanted.lower() in (site.lower(), names.get(site, site).lower()):
                return site
        known = ", ".join(f"{site} ({names[site]})" if site in names else site for site in self.domains)
        raise ValueError(f"Unknown site {wanted!r}. This model knows: {known}.")
