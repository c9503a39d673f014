"""Whatever the OpenAPI description allows, or nearly allows, gets a reply that is not our fault."""

import pytest
import schemathesis
from hypothesis import given, settings, strategies
from schemathesis import GenerationMode

from tests.graphs import ACT
from workbench.access.keys import Keys
from workbench.api.app import create_api
from workbench.jobs.runner import Runner

EXAMPLES = 12


@pytest.mark.filterwarnings("ignore")
def test_no_generated_request_ends_in_a_500(no_models, workbench, add_text):
    add_text(ACT)
    _, secret = Keys(workbench.database).create("fuzzer", "default")
    schema = schemathesis.openapi.from_asgi("/openapi.json", create_api(lambda: workbench))
    statuses = set()

    @settings(max_examples=EXAMPLES)
    @given(strategies.data())
    def call(requests, data):
        case = data.draw(requests)
        reply = case.call(headers={"x-api-key": secret})
        statuses.add(reply.status_code)
        assert reply.status_code != 500, case.as_curl_command()
        assert reply.status_code < 400 or set(reply.json()["error"]) == {"code", "message"}

    with Runner(workbench):
        for operation in schema.get_all_operations():
            modes = [operation.ok().as_strategy(generation_mode=mode) for mode in GenerationMode]
            call(strategies.one_of(modes))
    assert statuses >= {200, 400, 404, 422}
