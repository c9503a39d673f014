"""Which local models are used, and whether they may be downloaded."""

from workbench.documents import Record


class ModelSettings(Record):
    offline: bool = False
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    nli: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    ner: str = "dslim/bert-base-NER"
    reader: str = "deepset/roberta-base-squad2"
