"""Linear layers in 8-bit integers, for processors that multiply those three times as fast as floats.

The usual recipe, one scale for a whole text, ruins DeBERTa and T5: a few of their channels are hundreds of times larger
than the rest. So each token and each output has a scale of its own. `Int8Linear` leaves the large channels in floats,
and keeps the float weights for that. `shrink` spreads them out instead, and so needs a quarter of the memory.
"""

import torch
from scipy.linalg import hadamard

# What stays in floats: the channels with each call's largest values, and those with the layer's largest weights.
LOUD_CHANNELS = 24
CHANNELS_PER_HEAVY = 64
LARGEST = 127
# Keeps a row of zeros from dividing by zero.
TINY = 1e-8
# Turning inputs and weights by one orthogonal matrix spreads each channel over this many, and keeps their product.
SPREAD = 64
_TURN = torch.tensor(hadamard(SPREAD), dtype=torch.float32) / SPREAD**0.5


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


def shrink(model: torch.nn.Module) -> None:
    """Replaces the model's linear layers, in place."""
    linears = [
        (parent, name, child)
        for parent in model.modules()
        for name, child in parent.named_children()
        if isinstance(child, torch.nn.Linear) and child.in_features % SPREAD == 0
    ]
    # All is allotted before any is filled. Among the freed temporaries, it would pin gigabytes of the heap.
    spread = [SpreadLinear(linear) for _, _, linear in linears]
    for (parent, name, linear), replacement in zip(linears, spread, strict=True):
        replacement.fill(linear.weight.detach())
        setattr(parent, name, replacement)
    for parameter in model.parameters():  # Copies, since one view of the weights' file keeps all of it in memory.
        parameter.data = parameter.data.to(torch.float32, copy=True)


class SpreadLinear(torch.nn.Module):  # type: ignore[misc]
    """Each token has its own scale, so its result does not depend on what else is in the batch."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = torch.empty_like(linear.weight, dtype=torch.int8)
        self.scales = torch.empty(linear.out_features, 1)
        self.bias = linear.bias

    def fill(self, weight: torch.Tensor) -> None:
        self.weight[:], self.scales[:] = _rounded(weight)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _rounded(inputs.reshape(-1, inputs.shape[-1]))
        outputs = torch._int_mm(rows, self.weight.T).float().mul_(scales).mul_(self.scales.T)
        return (outputs if self.bias is None else outputs.add_(self.bias)).view(*inputs.shape[:-1], -1)


def _rounded(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    turned = (rows.float().reshape(-1, SPREAD) @ _TURN).view(rows.shape)
    scales = turned.abs().amax(1, keepdim=True).clamp_min_(TINY) / LARGEST
    return turned.div_(scales).round_().to(torch.int8), scales
