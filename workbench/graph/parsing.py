"""Turns a graph as people paste it into a `Graph`, or says where it is at fault."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from workbench.errors import GraphTooLargeError, WorkbenchError
from workbench.graph.replies import read_reply
from workbench.graph.schema import SCHEMA_V1, Citing, Clause, Evidence, Graph, Lookup
from workbench.results.graph import Kind
from workbench.settings.graph import GraphSettings

MOST_FAULTS_SHOWN = 8
# Indentation and a chat's words around the graph do not count towards its size, but must not cost without end.
PADDING_ALLOWANCE = 8
# The schema needs four levels. Pydantic could store some 200, and not read them back.
DEEPEST_NESTING = 32

_TYPE_NAMES = {
    "missing": "is missing",
    "string_pattern_mismatch": "must not be empty",
    "string_too_short": "must not be empty",
    "too_short": "must not be empty",
    "string_type": "must be text",
    "list_type": "must be a list",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
    "union_tag_not_found": f"is missing; give one of {', '.join(Kind)}",
    "union_tag_invalid": f"must be one of {', '.join(Kind)}",
}


def parse_graph(given: Mapping[str, Any] | str, limits: GraphSettings) -> Graph:
    written = _decoded(given, limits) if isinstance(given, str) else given
    if not isinstance(written, Mapping):
        raise WorkbenchError("graph: give a JSON object with `schema`, `question` and `nodes`.")
    _check_size(written, limits)
    try:
        graph = Graph.model_validate(written)
    except ValidationError as error:
        faults = list(dict.fromkeys(_described(fault, written) for fault in error.errors()))
    else:
        _check_refetches(graph, limits)
        faults = list(_faults(graph))
        if not faults:
            return graph
    more = [f"…and {len(faults) - MOST_FAULTS_SHOWN} more."] if len(faults) > MOST_FAULTS_SHOWN else []
    raise WorkbenchError("\n".join(faults[:MOST_FAULTS_SHOWN] + more))


def checked_answer(answer: str | None, limits: GraphSettings) -> str | None:
    """None when there is no answer to check."""
    if answer is not None and not isinstance(answer, str):
        raise WorkbenchError("answer: give the prose answer as text.")
    if answer and _size("answer", answer) > limits.max_answer_bytes:
        raise WorkbenchError(f"answer: it is over {limits.max_answer_bytes / 1024:g} KiB. Check it in parts.")
    return answer if answer and answer.strip() else None


def _decoded(pasted: str, limits: GraphSettings) -> Any:
    if len(pasted) > PADDING_ALLOWANCE * limits.max_bytes:
        raise _too_large(limits)
    text = pasted.removeprefix("\ufeff")
    if not text.strip():
        raise WorkbenchError("graph: it is empty. Paste the graph's JSON.")
    reply = read_reply(text)
    if len(reply.graphs) > 1:
        raise WorkbenchError(f"graph: the text holds {len(reply.graphs)} graphs. Paste one at a time.")
    if reply.thinking and not reply.graphs:
        raise WorkbenchError("graph: the reply has none outside its thinking. Ask the assistant for its final graph.")
    start, end = (reply.graphs[0].start, reply.graphs[0].end) if reply.graphs else (0, len(text))
    try:
        # Keeping the lines before the graph makes a fault's line number that of the pasted text.
        decoded = json.loads(
            "\n" * text.count("\n", 0, start) + text[start:end], object_pairs_hook=_object, strict=False
        )
    except json.JSONDecodeError as error:
        curly = (
            " Use straight quotation marks around names and texts." if error.doc[error.pos :][:1] in set("“”") else ""
        )
        raise WorkbenchError(
            f"graph: this is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.{curly}"
        ) from error
    except (RecursionError, ValueError) as error:
        raise WorkbenchError(
            f"graph: it is nested over {DEEPEST_NESTING} levels deep, or holds an enormous number."
        ) from error
    return _decoded(decoded, limits) if isinstance(decoded, str) and decoded.lstrip().startswith("{") else decoded


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two `quote` keys in silence, while a reader of the file sees the first."""
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        where = f"node {found['id']}" if "id" in found else "graph"
        raise WorkbenchError(f"{where}, {key}: it is given twice. Keep one.")
    return found


def _size(field: str, text: str) -> int:
    try:
        return len(text.encode())
    except UnicodeEncodeError as error:
        raise WorkbenchError(f"{field}: it holds half of a character, such as a cut emoji. Remove it.") from error


def _too_large(limits: GraphSettings) -> WorkbenchError:
    return GraphTooLargeError(
        f"graph: it is over {limits.max_bytes / 1024:g} KiB of JSON. Split it into smaller graphs."
    )


def _check_size(written: Mapping[str, Any], limits: GraphSettings) -> None:
    nodes = written.get("nodes")
    if isinstance(nodes, list) and len(nodes) > limits.max_nodes:
        raise GraphTooLargeError(
            f"nodes: there are {len(nodes)}, and the limit is {limits.max_nodes}. Split the graph."
        )
    _check_depth(written)
    try:
        compact = json.dumps(dict(written), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise WorkbenchError(f"graph: it holds something that JSON cannot: {error}.") from error
    if _size("graph", compact) > limits.max_bytes:
        raise _too_large(limits)


def _check_depth(written: Mapping[str, Any]) -> None:
    for key, value in written.items():
        level = [value]
        for _ in range(DEEPEST_NESTING):
            # By identity, since a program's dict may hold itself.
            nests = {id(each): each for each in level if isinstance(each, Mapping | list | tuple)}.values()
            level = [inner for nest in nests for inner in (nest.values() if isinstance(nest, Mapping) else nest)]
        if nests:
            raise WorkbenchError(f"{key}: it is nested over {DEEPEST_NESTING} levels deep. Flatten it.")


def _described(fault: ErrorDetails, written: Mapping[str, Any]) -> str:
    path = list(fault["loc"])
    problem = _TYPE_NAMES.get(fault["type"]) or fault["msg"].replace("Input should", "must").replace(
        "String should", "must"
    )
    if path[:1] == ["nodes"] and len(path) > 1 and isinstance(index := path[1], int):
        node = written["nodes"][index]
        named = f"node {node['id']}" if isinstance(node, Mapping) and node.get("id") else f"node number {index + 1}"
        field = "kind" if fault["type"].startswith("union_tag") else ".".join(map(str, path[3:]))
        return f"{named}, {field}: {problem}." if field else f"{named}: {problem}."
    if path[:1] and path[0] in ("variables", "gaps", "constraints", "entailments"):
        return f"{path[0]}: must be an object, or a list of texts or objects."
    return f"{'.'.join(map(str, path)) or 'graph'}: {problem}."


def _check_refetches(graph: Graph, limits: GraphSettings) -> None:
    refetches = sum(isinstance(node, Citing) for node in graph.nodes)
    if refetches > limits.max_refetches:
        raise GraphTooLargeError(
            f"nodes: {refetches} clause and evidence nodes need refetching, and the limit is {limits.max_refetches}. "
            "Split the graph."
        )


def _faults(graph: Graph) -> Iterator[str]:
    for node_id, times in Counter(node.id for node in graph.nodes).items():
        if times > 1:
            yield f"node {node_id}, id: it is a duplicate. Give each node its own id."
    for node in graph.nodes:
        if graph.schema_id == SCHEMA_V1 and isinstance(node, Evidence):
            yield f"node {node.id}, kind: schema v1 has no evidence nodes. Use schema v2."
        if graph.schema_id != SCHEMA_V1 and isinstance(node, Clause):
            yield from (f"node {node.id}, {fault}" for fault in _v2_address_faults(node))


def _v2_address_faults(clause: Clause) -> Iterator[str]:
    lookup = clause.lookup or Lookup.model_validate({})
    if not lookup.source_id:
        yield "lookup.source_id: is missing. Name the source that holds the document."
    if lookup.canonical_ref != clause.canonical_ref:
        yield f"lookup.canonical_ref: must equal the node's canonical_ref, {clause.canonical_ref}."
    for field in ("law", "article"):
        if getattr(lookup, field) or field in (clause.model_extra or {}):
            yield f"lookup.{field}: schema v2 refuses this override. Remove it, and cite by canonical_ref."
