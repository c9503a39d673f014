"""A linear layer in 8-bit integers, for processors that multiply those three times as fast as floats.

The usual recipe, one scale for a whole text, ruins DeBERTa: a few of its channels are hundreds of times larger than
the rest. Here those channels stay in floats, and each token and each output has a scale of its own.
"""

import torch

# What stays in floats: the channels with each call's largest values, and those with the layer's largest weights.
LOUD_CHANNELS = 24
CHANNELS_PER_HEAVY = 64
LARGEST = 127
# Keeps a row of zeros from dividing by zero.
TINY = 1e-8


def is_faster(device: torch.device) -> bool:
    """Without these instructions torch multiplies integers in a plain loop."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_vnni"))


class Int8Linear:
    """Several `torch.nn.Linear` layers that read the same input, with their outputs side by side."""

    def __init__(self, *layers: torch.nn.Linear) -> None:
        self._weights = torch.cat([layer.weight.detach() for layer in layers]).float().T.contiguous()
        self._bias = torch.cat([layer.bias.detach() for layer in layers]).float()
        sizes = self._weights.abs()
        heavy = (sizes / sizes.mean(0).clamp_(min=TINY)).amax(1).topk(len(sizes) // CHANNELS_PER_HEAVY).indices
        self._always = torch.zeros(len(sizes)).index_fill_(0, heavy, torch.inf)
        self._in_floats = len(heavy) + LOUD_CHANNELS
        self._scales = sizes.index_fill_(0, heavy, 0).amax(0).clamp_(min=TINY) / LARGEST
        integers = (self._weights / self._scales).index_fill_(0, heavy, 0).round_().to(torch.int8)
        self._integers = integers.T.contiguous().T

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        sizes = rows.abs().float()
        loud = (sizes.amax(0) + self._always).topk(self._in_floats, sorted=False).indices
        is_quiet = torch.ones_like(self._always).index_fill_(0, loud, 0)
        scales = sizes.mul_(is_quiet).amax(1, keepdim=True).clamp_(min=TINY) / LARGEST
        integers = torch.mul(rows, is_quiet, out=sizes).div_(scales).round_().to(torch.int8)
        quiet = torch._int_mm(integers, self._integers).float().mul_(scales)
        result = torch.addcmul(self._bias, quiet, self._scales, out=quiet)
        return result.addmm_(rows.index_select(1, loud).float(), self._weights.index_select(0, loud)).to(rows.dtype)
