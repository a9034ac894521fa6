"""Which language model reads, where it runs, and how much it may be asked."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from ..service import checked_address

ROUTER = "https://router.huggingface.co"
ASSUMED_TRUST = 0.8  # a chat model gives no probabilities, so its answer gets this share, and our model's the rest


@dataclass(frozen=True)
class Reader:
    """A chat model that reads the posts of which our model is least sure. Nothing is sent until a call is given it.

    ```python
    Case("bridge").add("monday.csv", reader=Reader("llama3.3", "http://localhost:11434", budget=500))
    ```

    Args:
        model: Its name on the server.
        url: Any chat-completions server, whose key is taken from `STANCEOSAURUS_READER_KEY`. By default Hugging Face's
            Inference Providers, which alone get the Hub token.
        budget: The most requests that one call makes, retries among them.
        concurrency: The most requests under way at a time.
        timeout: Seconds to wait for an answer.
    """

    model: str
    url: str | None = None
    budget: int = 1000
    concurrency: int = 4
    timeout: float = 120

    def __post_init__(self) -> None:
        if not self.model.strip() or "://" in self.model:
            raise ValueError("the reader is a model's name; its server's address goes in --reader-url")
        if self.budget < 0 or self.concurrency < 1 or not self.timeout > 0:
            raise ValueError("the reader's budget must be 0 or more, and its concurrency and timeout more than 0")
        if "://" not in self.address:  # a guess of https hangs on most local servers, and http would expose the posts
            raise ValueError("the reader's address must start with http:// or https://, as in http://localhost:11434")
        checked_address("the reader", self.address, carries_secret=False)

    @property
    def address(self) -> str:
        """An empty `url`, as from a variable that is not set, is refused rather than taken for Hugging Face."""
        return ROUTER if self.url is None else self.url

    @property
    def is_on_hugging_face(self) -> bool:
        return urlsplit(self.address)[:2] == urlsplit(ROUTER)[:2]

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc

    def __str__(self) -> str:
        return f"{self.model} at {self.host}" + " and its Inference Provider" * self.is_on_hugging_face
