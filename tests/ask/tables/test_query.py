import pytest

from tests.ask.working.readings import read
from workbench.ask.tables import select_rows
from workbench.errors import WorkbenchError
from workbench.requests import RowQuery

RISKS = read(
    "id,Status,Severity,Due date,Accepted\nR-1,Open,7,2025-03-01,yes\nR-2,closed,9,2025-06-01,no\nR-3,open,,,no\n",
    "risks.csv",
)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({}, "R-1 R-2 R-3"),
        ({"status": "OPEN"}, "R-1 R-3"),
        ({"status": {"$ne": "open"}}, "R-2"),
        ({"severity": {"$gt": 7}}, "R-2"),
        ({"severity": {"$gte": "7", "$lt": 9}}, "R-1"),
        ({"severity": {"$lte": 100}}, "R-1 R-2"),
        ({"severity": None}, "R-3"),
        ({"due_date": {"$lt": "2025-04-01"}}, "R-1"),
        ({"id": {"$in": ["r-3", "R-2", "R-9"]}, "accepted": False}, "R-2 R-3"),
        ({"id": {"$in": []}}, ""),
    ],
)
def test_selects(where, ids):
    rows = select_rows(RowQuery(find="RISK", where=where), [RISKS])
    assert [row.slice(RISKS.text)[:3] for row in rows] == ids.split()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"find": "assets"}, "query.find: .* Use one of: risks"),
        ({"where": {"owner": "x"}}, "no register has the column 'owner'. Use one of: id, Status"),
        ({"where": {"status": {"$like": "o"}}}, "is no operator"),
        ({"where": {"status": {"$in": "open"}}}, "a list of values"),
        ({"where": {"status": {"$gt": "a"}}}, "needs a column of numbers or dates"),
        ({"where": {"severity": {"$gt": "high"}}}, "Give a number"),
        ({"where": {"due date": {"$gt": "soon"}}}, "Give a date"),
    ],
)
def test_a_query_that_cannot_run_names_the_field_and_the_remedy(query, message):
    with pytest.raises(WorkbenchError, match=message):
        select_rows(RowQuery(**query), [RISKS])
