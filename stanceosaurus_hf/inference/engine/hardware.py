"""Chooses the device and the number format by what is fastest on this machine."""

import math
import time
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import torch

from ...notes import note
from .products import FloatProduct, int8_works

PRECISIONS = ("auto", "float32", "bfloat16", "float16", "int8")
_TIMINGS = 8
# float32 is exact, so it wins a near tie. Emulated bfloat16 is many times slower, and not worth timing again.
_LEAST_GAIN, _CLEAR_LOSS = 1.1, 4


def choose_device(name: str | None = None) -> torch.device:
    """The named device, or else CUDA or MPS where present."""
    present = torch.accelerator.current_accelerator(check_available=True)
    if name in (None, "auto"):
        return present or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise ValueError(f"Unknown device {name!r}: choose cpu, cuda or mps.") from error
    if device.type != "cpu" and (present is None or present.type != device.type):
        raise ValueError(f"This machine has no {device.type} device that torch can use: choose cpu.")
    return device


def fastest_float(device: torch.device) -> torch.dtype:
    """Never float16, in which DeBERTa's encoders can overflow. bfloat16 has the range of float32."""
    if device.type == "cpu":
        return _fastest_on_cpu()
    has_bfloat16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_bfloat16 else torch.float32


@cache
def _fastest_on_cpu() -> torch.dtype:
    """Timed, since flags do not tell: Xeons without AMX have bfloat16 instructions that lose to float32."""
    best = {torch.float32: math.inf, torch.bfloat16: math.inf}
    # In turns, so that a busy moment slows both.
    for turn in range(_TIMINGS):
        best = {dtype: min(seconds, _product_seconds(dtype)) for dtype, seconds in best.items()}
        if turn and best[torch.bfloat16] > _CLEAR_LOSS * best[torch.float32]:
            break
    return torch.bfloat16 if _LEAST_GAIN * best[torch.bfloat16] < best[torch.float32] else torch.float32


def _product_seconds(dtype: torch.dtype) -> float:
    with torch.inference_mode(), torch.autocast("cpu", enabled=False):
        product = FloatProduct(torch.full((768, 768), 0.5), torch.zeros(768), dtype)
        inputs = torch.full((256, 768), 0.5, dtype=dtype)
        start = time.perf_counter()
        product(inputs)
        return time.perf_counter() - start


def in_fastest_float(device: torch.device) -> AbstractContextManager:
    dtype = fastest_float(device)
    return nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype)


def choose_precision(
    precision: str, device: torch.device, int8_states: torch.dtype | None = None
) -> tuple[torch.dtype, bool]:
    """The floating-point type, and whether matrix products use int8.

    `auto` takes int8 for a model whose `int8_states` are known, except beside AMX's bfloat16, where it is untimed.
    """
    if precision not in PRECISIONS:
        raise ValueError(f"Unknown precision {precision!r}: choose one of {', '.join(PRECISIONS)}.")
    if precision not in ("auto", "int8"):
        return getattr(torch, precision), False
    is_wanted = precision == "int8" or int8_states is not None and not torch.cpu.get_capabilities().get("amx_bf16")
    if is_wanted and device.type == "cpu":
        states = torch.float32 if int8_states == torch.float32 else fastest_float(device)
        if int8_works(states):
            return states, True
    if precision == "int8":
        note("int8 needs a CPU with AVX2, and torch's kernels for it; using `auto`.")
    return fastest_float(device), False
