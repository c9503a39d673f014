"""The FastAPI app, with the routes that an operator's tools watch."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from time import perf_counter

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, Histogram, generate_latest
from starlette.exceptions import HTTPException
from starlette.routing import Route

from workbench.api import checklists, checks, library, questions
from workbench.api.faults import DOCUMENTED, response_to
from workbench.api.gate import GUARDED, Gate
from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.jobs.board import JobState, tally

REQUESTS = Histogram(
    "workbench_request_seconds",
    "REST calls, until their first byte",
    ["route", "status"],
    buckets=(0.01, 0.05, 0.1, 0.5, 1, 5, 15, 60, 300),
)
JOBS = Gauge("workbench_jobs", "Jobs on record in the database, by state", ["state"])
_PATHS = (
    *(f"{prefix}{{rest:path}}" for prefix in (*GUARDED, "/docs")),
    "/openapi.json",
    "/healthz",
    "/readyz",
    "/metrics",
)


def create_api(opened: Callable[[], Workbench]) -> FastAPI:
    """`opened` gives the process's workbench, which exists only once the server has started."""
    api = FastAPIOffline(
        title="Claim Workbench",
        version=version("claim-workbench"),
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
    )
    for module in (checks, checklists, questions, library):
        api.include_router(module.router, responses=DOCUMENTED)
    for kind in (HTTPException, RequestValidationError, WorkbenchError):
        api.add_exception_handler(kind, lambda _, error: response_to(error))
    api.add_middleware(Gate, opened=opened)
    api.middleware("http")(_measured)

    @api.get("/healthz", tags=["operation"])
    async def health() -> dict[str, str]:
        """The process is up."""
        return {"status": "ok"}

    @api.get("/readyz", tags=["operation"], responses={503: DOCUMENTED[503]})
    def readiness() -> dict[str, str]:
        """The database answers."""
        opened().cases.get(None)
        return {"status": "ready"}

    @api.get("/metrics", tags=["operation"], response_class=Response)
    def metrics() -> Response:
        """For Prometheus. No label holds a name, a key or any text."""
        counts = tally(opened().database)
        for state in JobState:
            JOBS.labels(state).set(counts.get(state, 0))
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return api


def routes(opened: Callable[[], Workbench]) -> list[Route]:
    """The paths that the pages' server hands to the API."""
    api = create_api(opened)
    return [Route(path, api) for path in _PATHS]


async def _measured(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    started = perf_counter()
    response = await call_next(request)
    if request.scope["path"].startswith(GUARDED):
        route = request.scope["route"].path if "endpoint" in request.scope and "caller" in request.scope else "refused"
        REQUESTS.labels(route, response.status_code).observe(perf_counter() - started)
    return response
