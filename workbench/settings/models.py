"""Which local models are used, and whether they may be downloaded."""

from pydantic import Field

from workbench.documents import Record


class ModelSettings(Record):
    """Every text field is a model: a Hugging Face name or a folder. Its description is shown as the model's job."""

    offline: bool = False
    float32: bool = False
    """Compute in float32 even where bfloat16 or 8-bit integers are faster."""
    embedder: str = Field("sentence-transformers/all-MiniLM-L6-v2", description="Finds texts of similar meaning")
    reranker: str = Field("cross-encoder/ms-marco-MiniLM-L6-v2", description="Orders the best search results")
    nli: str = Field(
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", description="Judges whether a text supports a claim"
    )
    ner: str = Field("dslim/bert-base-NER", description="Finds names of people, firms and places")
    question_embedder: str = Field(
        "sentence-transformers/all-mpnet-base-v2", description="Finds the clauses nearest to a question or a rule"
    )
    answer_reader: str = Field("deepset/roberta-base-squad2", description="Points to the words that answer a question")
