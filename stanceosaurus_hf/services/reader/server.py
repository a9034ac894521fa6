"""The reader's server: its key, and one chat completion through `huggingface_hub`'s client."""

from collections.abc import Callable
from typing import Any, TypeVar

import httpx
from huggingface_hub import InferenceClient, get_token, is_offline_mode

from ..service import Service, Timeouts, secret_from
from .reader import Reader

T = TypeVar("T")

KEY_VARIABLE = "STANCEOSAURUS_READER_KEY"
_SECONDS_TO_CONNECT = 10  # an answer may take minutes, but a connection does not


class ChatServer(Service):
    """Several threads may call it at once."""

    def __init__(self, reader: Reader) -> None:
        key = _hub_token() if reader.is_on_hugging_face else secret_from(KEY_VARIABLE)
        remedy = "check the key in " + ("`hf auth login`" if reader.is_on_hugging_face else KEY_VARIABLE)
        remedies = {401: remedy, 403: remedy, 404: "check the model's name and the address"}
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__("the reader", reader.address, Timeouts(reader.timeout), key, headers, remedies=remedies)
        self._model = reader.model

    def call_while(self, may_retry: Callable[[], bool], request: Callable[[], T]) -> T:
        """Unlike `call` it never gives the server up, since a few posts that always fail say nothing of it."""
        retrying = self._retrying.copy(stop=lambda state: self._retrying.stop(state) or not may_retry())
        return retrying(self._attempt, request)

    def complete(self, messages: list[dict[str, str]], options: dict[str, Any]) -> Any:
        return _Client(self._post, self.url, options).chat_completion(messages, model=self._model)

    def _post(self, url: str, body: dict[str, Any]) -> bytes:
        timeout = httpx.Timeout(self.timeouts.timeout, connect=min(self.timeouts.timeout, _SECONDS_TO_CONNECT))
        try:
            reply = self._client.post(url, json=body, timeout=timeout).content
        except httpx.ConnectTimeout:
            raise self.error("took no connection; check the address, and whether it is http or https") from None
        return reply.replace(self._secret.encode(), b"***") if len(self._secret) > 8 else reply

    def close(self) -> None:
        self._client.close()


class _Client(InferenceClient):
    """The stock client sends the Hub token to any address, follows redirects with the posts, refuses even a local
    server when the Hub is offline, and rewrites a JSON schema in a form that only TGI reads. So we do the sending.

    The public way to that, `set_client_factory`, would change every Hub call of the user's program.
    """

    def __init__(self, post: Callable[[str, dict[str, Any]], bytes], url: str, options: dict[str, Any]) -> None:
        super().__init__(base_url=url, api_key="none")
        self._post, self._options = post, options

    def _inner_post(self, request_parameters: Any, *, stream: bool = False) -> Any:
        return self._post(request_parameters.url, request_parameters.json | self._options)


def _hub_token() -> str:
    if is_offline_mode():
        raise ValueError("HF_HUB_OFFLINE is set, so the reader cannot run on Hugging Face; give --reader-url")
    if not (token := get_token()):
        raise ValueError("a reader on Hugging Face needs `hf auth login`; for another server, give --reader-url")
    return token
