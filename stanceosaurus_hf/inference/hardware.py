"""Chooses the device and the number format by what the machine supports."""

import warnings
from contextlib import AbstractContextManager, nullcontext

import torch

PRECISIONS = ("auto", "float32", "bfloat16", "float16", "int8")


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
    """Half precision only where there are instructions for it: emulated, it is slower than single precision."""
    if device.type != "cpu":
        return torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def in_fastest_float(device: torch.device) -> AbstractContextManager:
    dtype = fastest_float(device)
    return nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype)


def choose_precision(precision: str, device: torch.device) -> tuple[torch.dtype, bool]:
    """The floating-point type, and whether matrix products use int8."""
    if precision not in PRECISIONS:
        raise ValueError(f"Unknown precision {precision!r}: choose one of {', '.join(PRECISIONS)}.")
    if precision not in ("auto", "int8"):
        return getattr(torch, precision), False
    # Without VNNI, 8-bit products overflow their 16-bit sums and give wrong labels.
    int8 = precision == "int8" and device.type == "cpu" and torch.cpu._is_vnni_supported()
    if precision == "int8" and not int8:
        warnings.warn("int8 needs a processor with VNNI instructions; using the default precision.", stacklevel=2)
    return fastest_float(device), int8
