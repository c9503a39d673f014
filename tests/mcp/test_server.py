"""`workbench mcp`, driven by the SDK's own client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.graphs import DUTY, citing
from workbench.mcp.server import create_server


def talk(conversation, server=None):
    """With the command, unless a server is given. That one uses the models which this process has loaded."""

    async def run():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "workbench.cli", "mcp"], env=dict(os.environ)
        )
        async with Client(server or command) as client:
            await conversation(client)

    asyncio.run(run())


@pytest.mark.models
def test_an_agent_finds_a_provision_quotes_it_and_checks_itself(workbench, act, add_text):
    add_text(DUTY.replace("fourteen", "thirty"), "policy.md", case="A")

    async def conversation(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        offered = [tool.name for tool in (await client.list_tools()).tools]
        assert offered == [
            "validate_claim",
            "search",
            "get_provision",
            "verify",
            "ask",
            "cross_check",
            "checklist",
            "next_page",
        ]

        hit = (await call("search", query="reporting major incidents"))["hits"][0]
        assert (hit["canonical_ref"], hit["source_id"]) == ("ACT:art_1", "law")
        assert DUTY in (await call("get_provision", canonical_ref=hit["canonical_ref"]))["text"]
        report = await call("validate_claim", graph=citing(), case="A")
        assert report["nodes"][0]["status"] == "bound"
        assert report["review_url"] == f"http://localhost:8501/review?case=A&result={report['id']}"

        assert (await call("verify", text=[DUTY]))["claims"][0]["label"] == "supported"
        assert "central bank" in (await call("ask", question="Who is the competent authority?"))["answer"]
        check = await call("cross_check", case="A")
        assert check["findings"][0]["kind"] == "contradiction" and "/cross-check?" in check["review_url"]
        listed = await call("checklist", requirements=[{"text": DUTY}], document_ids=[act.id])
        assert listed["rows"][0]["cells"][0]["outcome"] == "evidence found"

        refused = await client.call_tool("get_provision", {"canonical_ref": "ACT:art_9"})
        assert refused.is_error and "ACT has no article 9" in refused.content[0].text

    talk(conversation, create_server(workbench))


def test_a_misspelt_scope_is_refused(no_models, act):
    async def conversation(client):
        refused = await client.call_tool("search", {"query": "incidents", "documents_ids": ["other"]})
        assert refused.is_error and "documents_ids" in refused.content[0].text

    talk(conversation)


def test_a_long_reply_comes_in_pages_that_lose_nothing(no_models, workbench, add_text):
    add_text(
        "\n\n".join(f"The Supplier shall keep record {number} for ten years." for number in range(2000)), "long.md"
    )

    async def conversation(client):
        pages = [(await client.call_tool("get_provision", {"canonical_ref": "long"})).structured_content]
        while cursor := pages[-1]["paging"]["next_cursor"]:
            pages.append((await client.call_tool("next_page", {"cursor": cursor})).structured_content)
        assert len(pages) > 2 and max(len(json.dumps(page)) for page in pages) < 41_000
        assert pages[0]["canonical_ref"] == "long"
        assert "".join(page["text"] for page in pages) == workbench.provision("long").text
        assert (await client.call_tool("next_page", {"cursor": "unknown"})).is_error

    talk(conversation)
