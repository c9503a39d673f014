"""Lists the public interface, a fact to a line, and the part of it that the manual promises."""

import asyncio
import inspect
import re
import tempfile
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic import BaseModel
from typer.main import get_command

import workbench
from workbench.api.app import create_api
from workbench.cli import app
from workbench.mcp.server import create_server
from workbench.settings import Settings

ROOT = Path(__file__).parents[2]
METHODS = (
    *("add", "fetch", "documents", "read", "provision", "compare", "remove", "close"),
    *("validate", "search", "verify", "ask", "cross_check", "checklist", "add_suppliers"),
)


def python():
    yield from (f"name {name}" for name in workbench.__all__)
    for name in ("__init__", *METHODS):
        method = getattr(workbench.Workbench, name)
        for place, parameter in enumerate(inspect.signature(method).parameters.values()):
            if parameter.name not in ("self", "settings"):
                where = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
                yield f"argument {name}({parameter.name}) {where}"
        returned = get_type_hints(method)["return"]
        for model in get_args(returned) or [returned]:
            if issubclass(model, BaseModel):
                yield from (f"field {name}().{field}" for field in model.model_fields | model.model_computed_fields)


def commands(command, path="workbench"):
    for parameter in command.params:
        yield from (f"command {path} {option}" for option in (*parameter.opts, *parameter.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def settings():
    for group, field in Settings.model_fields.items():
        inner = type(field.default).model_fields if isinstance(field.default, BaseModel) else [""]
        yield from ("setting " + f"WORKBENCH_{group}_{name}".upper().rstrip("_") for name in inner)


def routes(opened):
    described = create_api(lambda: opened).openapi()

    def fields(body):
        for content in body.get("content", {}).values():
            name = content.get("schema", {}).get("$ref", "").rpartition("/")[2]
            yield from described["components"]["schemas"].get(name, {}).get("properties", ())

    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            status, reply = min(operation["responses"].items())
            route = f"route {method.upper()} {path}"
            yield f"{route} {status}"
            sent = [*(p["name"] for p in operation.get("parameters", ())), *fields(operation.get("requestBody", {}))]
            yield from (f"{route} takes {name}" for name in sent)
            yield from (f"{route} gives {name}" for name in fields(reply))


def tools(opened):
    for tool in asyncio.run(create_server(opened).list_tools()):
        yield from (f"tool {tool.name}({name})" for name in tool.input_schema["properties"])


def interface():
    with tempfile.TemporaryDirectory() as home, workbench.Workbench(home) as opened:
        return {*python(), *commands(get_command(app)), *settings(), *routes(opened), *tools(opened)}


def is_shown(fact, pages):
    """A setting or a Python argument is promised only where a page names it. The rest is described by the product."""
    kind, name = fact.split()[:2]
    if kind == "setting":
        # A table may give the start that its settings share in its head, as `WORKBENCH_CHAT_…`.
        group, _, rest = name.removeprefix("WORKBENCH_").partition("_")
        in_a_table = (f"WORKBENCH_{group}_…" in page and f"`{rest}`" in page for page in pages)
        return any(in_a_table) or any(re.search(rf"\b{name}\b", page) for page in pages)
    if kind == "argument":
        argument = name.rstrip(")").partition("(")[2]
        return any(re.search(rf"`{argument}[`=(]|\w\((?:[^()\n]*, )?{argument}[,)=]", page) for page in pages)
    return True


def promised():
    pages = [path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]
    return {fact for fact in interface() if is_shown(fact, pages)}
