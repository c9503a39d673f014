"""DeBERTa-v3's forward pass for one text at a time, without the work that inference does not need.

The library projects all 512 relative positions again in every layer of every call, which costs as much as reading
85 tokens, and it finishes every token in the last layer although only the first is classified. Here the projections
are made once, and only the positions that a text can reach are scored.
In floats, the logits are the library's own.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from workbench.models.int8 import Int8Linear

Linear = Callable[[torch.Tensor], torch.Tensor]


def is_deberta_v3(model: Any) -> bool:
    config = model.config
    return bool(
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
        and not config.type_vocab_size
    )


class _Layer(NamedTuple):
    position_queries: torch.Tensor
    position_keys: torch.Tensor
    query_key_value: Linear
    attended: Linear
    widened: Linear
    narrowed: Linear


class QuickDeberta:
    """Wraps a `DebertaV2ForSequenceClassification` for which `is_deberta_v3` holds."""

    def __init__(self, model: Any, *, int8: bool) -> None:
        self._model = model
        self._encoder = model.deberta.encoder
        self._heads = model.config.num_attention_heads
        linear = Int8Linear if int8 else _side_by_side
        with torch.inference_mode():
            positions = self._encoder.get_rel_embedding()
            self._layers = [
                _Layer(
                    self._by_head(attention.query_proj(positions)),
                    self._by_head(attention.key_proj(positions)),
                    linear(attention.query_proj, attention.key_proj, attention.value_proj),
                    linear(layer.attention.output.dense),
                    linear(layer.intermediate.dense),
                    linear(layer.output.dense),
                )
                for layer in self._encoder.layer
                for attention in [layer.attention.self]
            ]

    def read(self, token_ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The class logits of one unpadded sequence, and each token's state before the last layer."""
        hidden = self._model.deberta.embeddings(input_ids=token_ids[None])[0]
        reach, buckets = self._buckets(len(token_ids), token_ids.device)
        for stock, layer in zip(self._encoder.layer, self._layers, strict=True):
            queries, keys, values = map(self._by_head, layer.query_key_value(hidden).chunk(3, -1))
            if layer is self._layers[-1]:
                states, hidden, queries = hidden, hidden[:1], queries[:, :1]
            index = buckets[: len(hidden)].expand(self._heads, -1, -1)
            to_position = (queries @ layer.position_keys[:, reach].mT).gather(2, index)
            from_position = (layer.position_queries[:, reach] @ keys.mT).gather(1, index)
            scale = (3 * queries.shape[-1]) ** -0.5
            bias = to_position.add_(from_position).mul_(scale)
            mixed = scaled_dot_product_attention(queries[None], keys[None], values[None], bias[None], scale=scale)
            hidden = stock.attention.output.LayerNorm(layer.attended(mixed[0].transpose(0, 1).flatten(1)) + hidden)
            widened = stock.intermediate.intermediate_act_fn(layer.widened(hidden))
            hidden = stock.output.LayerNorm(layer.narrowed(widened) + hidden)
        logits: torch.Tensor = self._model.classifier(self._model.pooler(hidden[None]))[0]
        return logits, states

    def _by_head(self, rows: torch.Tensor) -> torch.Tensor:
        return rows.unflatten(-1, (self._heads, -1)).transpose(0, 1).contiguous()

    def _buckets(self, length: int, device: torch.device) -> tuple[slice, torch.Tensor]:
        """The positions in reach, and for each pair of tokens the index of its distance among them."""
        count = self._encoder.position_buckets
        steps = torch.arange(length, device=device)
        distances = make_log_bucket_position(steps[:, None] - steps, count, self._encoder.max_relative_positions)
        buckets = (distances.long() + count).clamp(0, 2 * count - 1)
        first = int(buckets.min())
        return slice(first, int(buckets.max()) + 1), buckets - first


def _side_by_side(*layers: torch.nn.Linear) -> Linear:
    return layers[0] if len(layers) == 1 else lambda rows: torch.cat([layer(rows) for layer in layers], -1)
