"""Linear layers for inference, with their weights laid out once for the processor's matrix kernels."""

import math
from collections.abc import Callable
from functools import cache

import torch
from torch.nn import functional

# oneDNN lays weights out for a given number of rows; any number near it runs as fast.
TYPICAL_ROWS = 1024
_ROTATED_CHANNELS = 32


class FloatProduct:
    """Packs its weights with torch's private oneDNN operators where they work, and is `functional.linear` if not."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, dtype: torch.dtype) -> None:
        self.weight, self.bias = weight.to(dtype), bias.to(dtype)
        self.packed = weight.is_cpu and packing_works(dtype)
        if self.packed:
            self.weight = _pack(self.weight)

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        return (_packed_linear if self.packed else functional.linear)(inputs, self.weight, self.bias)


def _pack(weight: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight, TYPICAL_ROWS)


def _packed_linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


@cache
def packing_works(dtype: torch.dtype) -> bool:
    has_kernels = dtype != torch.float16 and bool(torch.cpu.get_capabilities().get("avx2"))
    return has_kernels and _is_linear(lambda inputs, weight, bias: _packed_linear(inputs, _pack(weight), bias), dtype)


@cache
def int8_works(dtype: torch.dtype) -> bool:
    def linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        return Int8Product(weight.float(), bias, dtype, torch.ones(weight.shape[1]))(inputs)

    return bool(torch.cpu.get_capabilities().get("avx2")) and _is_linear(linear, dtype)


def _is_linear(linear: Callable[..., torch.Tensor], dtype: torch.dtype) -> bool:
    """Whether a private operator is there, takes our arguments, and gives what the public one gives."""
    values = torch.arange(64 * 64).sin().sign().reshape(64, 64)
    inputs, weight, bias = values[None, :48], values[16:].clone(), values[0, :48] * 8
    weight[::2, 1::2] = -weight[::2, ::2]  # These overflow 8-bit kernels that pair other weights than neighbours.
    try:
        result = linear(inputs.to(dtype), weight.to(dtype), bias.to(dtype))
        return torch.allclose(result.float(), functional.linear(inputs, weight, bias), atol=1.5)
    except (AttributeError, RuntimeError, TypeError):
        return False


class RecordingProduct:
    """Notes the size of each input channel, for `Int8Product` to balance against."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, dtype: torch.dtype) -> None:
        self.weight, self.bias = weight, bias

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        self.channel_peaks = inputs.flatten(0, -2).abs().amax(0).float()
        return functional.linear(inputs.float(), self.weight, self.bias).to(inputs.dtype)


class Int8Product:
    """Eight-bit weights, scaled by output channel, times eight-bit inputs, scaled by token.

    A few channels and tokens of an encoder are tens of times larger than the rest, and one scale for a whole
    tensor rounds all the others away. So each token has its own scale, and half of each channel's excess is moved
    into the weights beforehand (SmoothQuant, Xiao et al., 2023). With `rotates`, a spike in any channel is then
    spread over its neighbours by a Hadamard matrix, which the weights undo. A row's result never depends on its batch.
    """

    def __init__(
        self,
        weight: torch.Tensor,
        bias: torch.Tensor,
        dtype: torch.dtype,
        channel_peaks: torch.Tensor,
        rotates: bool = False,
    ) -> None:
        peaks = channel_peaks.clamp(min=channel_peaks.median().clamp(min=1e-5))
        excess = (peaks / weight.abs().amax(0).clamp(min=1e-5)).sqrt()
        self.shrink = (1 / excess).to(dtype)
        self.rotation = _hadamard(math.gcd(weight.shape[1], _ROTATED_CHANNELS)) if rotates else None
        weight = self._rotated(weight / self.shrink.float())
        # Without VNNI, the products of two neighbouring weights are summed in 16 bits, so their sum must fit in 8.
        neighbours = weight[:, :-1:2] + weight[:, 1::2]
        self.scales = torch.maximum(_largest(weight), _largest(neighbours)).flatten() / 127
        rounded = weight.div_(self.scales[:, None]).round_().to(torch.int8)
        self.weight = torch.ops.onednn.qlinear_prepack(rounded, [TYPICAL_ROWS, weight.shape[1]])
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.bias = bias.to(dtype)

    def _rotated(self, values: torch.Tensor) -> torch.Tensor:
        if self.rotation is None:
            return values
        return (values.reshape(-1, len(self.rotation)) @ self.rotation.to(values.dtype)).view(values.shape)

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        balanced = self._rotated(inputs * self.shrink).float()
        step = (_largest(balanced) / 126).to(inputs.dtype)
        # Unsigned, since oneDNN has no fast kernel for signed inputs; the half makes the cast round to nearest.
        rounded = balanced.div_(step.float()).add_(128.5).to(torch.uint8)
        operands = (rounded, self.weight, self.scales, self.zero_points, inputs.dtype)
        if torch.compiler.is_compiling():
            return torch.addcmul(self.bias, _opaque_int8_linear(*operands), step)
        products = _int8_linear(*operands)
        return torch.addcmul(self.bias, products, step, out=products)


def _largest(values: torch.Tensor) -> torch.Tensor:
    return torch.maximum(values.amax(-1, keepdim=True), -values.amin(-1, keepdim=True)).clamp_(min=1e-12)


def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) * 0.5**0.5, _hadamard(size // 2))


def _int8_linear(
    rounded: torch.Tensor, weight: torch.Tensor, scales: torch.Tensor, zero_points: torch.Tensor, dtype: torch.dtype
) -> torch.Tensor:
    return torch.ops.onednn.qlinear_pointwise(
        rounded, 1.0, 128, weight, scales, zero_points, None, 1.0, 0, dtype, "none", [], ""
    )


# The compiler's own rule for oneDNN's operator fails on weights that were packed beforehand.
_opaque_int8_linear = torch.library.custom_op("stanceosaurus_hf::int8_linear", _int8_linear, mutates_args=())
_opaque_int8_linear.register_fake(
    lambda rounded, weight, scales, zeros, dtype: rounded.new_empty(*rounded.shape[:-1], len(scales), dtype=dtype)
)
