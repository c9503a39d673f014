import numpy as np
import pytest

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.nli import Nli
from workbench.settings.models import ModelSettings

pytestmark = pytest.mark.models

PREMISE = "The supplier delivered the valves on Monday."
PAIRS = [
    (PREMISE, "The valves were delivered."),
    (PREMISE, "The valves were expensive."),
    (PREMISE, "The valves never arrived."),
]


def test_the_three_answers_are_in_the_order_of_their_names():
    assert [int(np.argmax(each)) for each in Nli(LocalModels(ModelSettings())).infer(PAIRS)] == [0, 1, 2]


def test_the_quick_pass_gives_the_librarys_result_also_past_the_exact_positions():
    models = LocalModels(ModelSettings(float32=True))
    pairs = [PAIRS[1], (PREMISE + " The driver then waited at the gate." * 20, "The driver was perhaps paid.")]
    logits = models.transformer(models.settings.nli).logits(pairs)
    expected = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    assert np.log(Nli(models).infer(pairs)) == pytest.approx(expected, abs=0.01)


def test_the_faster_number_formats_give_nearly_the_same_result():
    fast, exact = (Nli(LocalModels(ModelSettings(float32=each))) for each in (False, True))
    pair = "The tenant may park in the yard on weekdays.", "The tenant may park there on Saturday mornings."
    assert fast.read(pair).inference == pytest.approx(exact.read(pair).inference, abs=0.05)
    assert np.corrcoef(fast.read(pair).gist, exact.read(pair).gist)[0, 1] > 0.99


def test_a_model_with_other_labels_is_refused():
    settings = ModelSettings(nli=ModelSettings().reranker)
    with pytest.raises(ModelUnavailableError, match="WORKBENCH_MODELS_NLI"):
        Nli(LocalModels(settings)).infer(PAIRS)
