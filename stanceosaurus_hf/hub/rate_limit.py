"""Waits out the Hub's rate limit, which its client does only for lists and for the transfer of files."""

import sys
from typing import Any

from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import parse_ratelimit_headers
from tenacity import Retrying, retry_if_exception, stop_after_attempt

MOST_WAITS = 5
USUAL_WAIT, LONGEST_WAIT = 60, 3601  # Seconds. Some of the Hub's limits last an hour, and some a day.


def _will_lift(error: BaseException) -> bool:
    is_limit = isinstance(error, HfHubHTTPError) and error.response.status_code == 429
    return is_limit and _wait(error) <= LONGEST_WAIT


def _wait(error: Any) -> int:
    headers = error.response.headers
    if (limit := parse_ratelimit_headers(headers)) and limit.remaining == 0:
        return limit.reset_in_seconds + 1  # The header rounds down.
    asked = headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else USUAL_WAIT


def _tell(state: Any) -> None:
    print(f"The Hub's rate limit is reached: trying again in {state.upcoming_sleep:.0f} s.", file=sys.stderr)


# with_retries(function, *arguments), for a function that is harmless to repeat.
with_retries = Retrying(
    retry=retry_if_exception(_will_lift),
    stop=stop_after_attempt(MOST_WAITS + 1),
    wait=lambda state: _wait(state.outcome and state.outcome.exception()),
    before_sleep=_tell,
    reraise=True,
)
