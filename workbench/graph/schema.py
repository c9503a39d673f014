"""A claim graph as its author writes it. Keys that we do not know are kept."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, StringConstraints

SCHEMA_V1 = "ansvar.claim-graph.v1"
SCHEMA_V2 = "ansvar.claim-graph.v2"


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


def _with_lower_kind(node: Any) -> Any:
    return node | {"kind": _lower(node["kind"])} if isinstance(node, dict) and "kind" in node else node


Words = Annotated[str, StringConstraints(pattern=r"\S")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
NodeId = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class GraphPart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True, serialize_by_alias=True)


class Lookup(GraphPart):
    source_id: Name | None = Field(None, description="The source that holds the document. Required in v2.")
    canonical_ref: Name | None = Field(None, description="The same as the node's canonical_ref. Required in v2.")
    jurisdiction: Name | None = None
    law: Name | None = Field(None, description="v1 only: the document's name.")
    article: Name | None = Field(None, description="v1 only: the article's number.")


class Clause(GraphPart):
    """A provision that the reasoning rests on."""

    id: NodeId
    kind: Literal["clause"]
    canonical_ref: Name = Field(description="NAME:art_19, NAME:rct_12, NAME:anx_I, NAME:cl_5.1, NAME:p_4 or NAME.")
    lookup: Lookup | None = None
    quote: Words = Field(description="The exact words. Mark each omission with [...].")
    quote_language: Name | None = Field(None, description="A language code, such as en. Needed to reach DET.")
    binding: (
        Annotated[Literal["mandate", "prohibition", "permission", "designation", "definition"], BeforeValidator(_lower)]
        | None
    ) = None
    pinpoint: Name | None = Field(None, description="Such as (2) or (1)(c).")
    jurisdiction: Name | None = None


class Evidence(GraphPart):
    """A document that is not a provision: a report, a decision, an update."""

    id: NodeId
    kind: Literal["evidence"]
    source_id: Name
    reference: Name = Field(description="The document's name.")
    quotation: Words | None = None
    jurisdiction: Name | None = None


class Fact(GraphPart):
    """What the person asking said about their own organisation."""

    id: NodeId
    kind: Literal["fact"]
    statement: Words
    provenance: Annotated[Literal["customer"], BeforeValidator(_lower)] = "customer"


class Assumption(GraphPart):
    """What the author took for granted."""

    id: NodeId
    kind: Literal["assumption"]
    statement: Words
    provenance: Annotated[Literal["assumed"], BeforeValidator(_lower)] = "assumed"


class Inference(GraphPart):
    """An interpretation or a conclusion."""

    id: NodeId
    kind: Literal["interpretation", "conclusion"]
    statement: Words
    typing: Annotated[Literal["DET", "INT"], BeforeValidator(_upper)] = Field(
        description="DET: the quoted text settles it. INT: it is a reading."
    )
    depends_on: list[NodeId]


Citing = Clause | Evidence
Node = Clause | Evidence | Fact | Assumption | Inference
Notes = list[Words | dict[str, JsonValue]] | dict[str, JsonValue]


class Graph(GraphPart):
    """An author's reasoning: what it cites, what it was told, what it assumed and what it concludes."""

    schema_id: Literal["ansvar.claim-graph.v1", "ansvar.claim-graph.v2"] = Field(alias="schema")
    question: Words
    nodes: list[Annotated[Node, Field(discriminator="kind"), BeforeValidator(_with_lower_kind)]] = Field(min_length=1)
    variables: Notes | None = Field(None, description="What the reasoning turns on.")
    gaps: Notes | None = Field(None, description="What the author knows it left open.")
    constraints: Notes | None = Field(None, description="Logical constraints. They are kept, not solved.")
    entailments: Notes | None = Field(None, description="Kept, not solved.")


def wording(node: Node) -> str:
    """What the node says: its statement, or the words that it quotes."""
    if isinstance(node, Clause):
        return node.quote
    return node.quotation or "" if isinstance(node, Evidence) else node.statement


def dependencies(node: Node) -> list[str]:
    return sorted(set(node.depends_on)) if isinstance(node, Inference) else []
