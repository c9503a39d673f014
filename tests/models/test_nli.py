import numpy as np
import pytest

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.nli import LAYERS_FROM_TOP, Nli
from workbench.settings.models import ModelSettings

NLI = Nli(LocalModels(ModelSettings()))
PREMISE = "The supplier delivered the valves on Monday."


@pytest.mark.models
def test_the_three_answers_are_in_the_order_of_their_names():
    said = ("The valves were delivered.", "The valves were expensive.", "The valves never arrived.")
    assert [int(np.argmax(NLI.read(PREMISE, each).inference)) for each in said] == [0, 1, 2]


@pytest.mark.models
def test_each_token_has_its_states_and_its_place_in_its_own_text():
    read = NLI.read(PREMISE, "Valves came.")
    assert read.states.shape[:2] == (len(LAYERS_FROM_TOP), len(read.sides))
    for side, text in enumerate((PREMISE, "Valves came.")):
        assert "".join(text[start:end] for start, end in read.offsets[read.sides == side]) == text


@pytest.mark.models
def test_a_model_with_other_labels_is_refused():
    with pytest.raises(ModelUnavailableError, match="WORKBENCH_MODELS_NLI"):
        Nli(LocalModels(ModelSettings(nli=ModelSettings().reranker))).load()


@pytest.mark.models
def test_our_8_bit_graph_gives_the_librarys_result_also_past_the_exact_positions(tmp_path):
    # Imported here, since every process that collects this file would take ten seconds for them.
    import torch
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    from workbench.models import deberta

    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=128,
        intermediate_size=256,
        pooler_hidden_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_labels=3,
        initializer_range=0.1,
        max_position_embeddings=64,
        position_buckets=16,
        relative_attention=True,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
    )
    model = DebertaV2ForSequenceClassification(config).eval()
    model.save_pretrained(tmp_path)
    assert deberta.can_run(config, tmp_path)
    tokens = torch.randint(1, 50, (1, 60))
    with torch.inference_mode():
        exact = model(tokens, output_hidden_states=True)
    logits, [states] = deberta.Deberta(config, tmp_path, [2], threads=1).read(tokens[0].tolist())
    expected = exact.hidden_states[2][0].numpy()
    assert np.linalg.norm(states - expected) / np.linalg.norm(expected) < 0.06
    assert logits == pytest.approx(exact.logits[0].numpy(), abs=0.1)
