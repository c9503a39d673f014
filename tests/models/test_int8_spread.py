import pytest
import torch

from workbench.models.int8 import is_faster, shrink


@pytest.mark.skipif(not is_faster(torch.device("cpu")), reason="it is used only with VNNI")
def test_one_huge_channel_leaves_the_others_their_digits():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(256, 64), torch.randn(2, 5, 256)
    inputs[..., 3] = 50
    with torch.inference_mode():
        linear.weight[:, 3] = 0
        exact, model = linear(inputs), torch.nn.Sequential(linear)
        shrink(model)
        rounded = model(inputs)
    assert model[0].weight.dtype == torch.int8
    # Rounding the channels as they are gives 0.11.
    assert (exact - rounded).norm() / exact.norm() < 0.06
