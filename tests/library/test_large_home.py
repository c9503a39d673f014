import pytest
from sqlalchemy import event

from tests.graphs import citing

pytestmark = pytest.mark.sqlite


def test_a_check_and_an_overview_do_not_walk_through_the_shared_library(workbench, act, add_text):
    def steps_of_sqlite(case):
        steps = []

        def count(connection, *_):
            connection.set_progress_handler(lambda: steps.append(1), 1)

        event.listen(workbench.database.engine, "checkout", count)
        assert workbench.validate(citing(), case=case).nodes[0].status == "bound"
        assert workbench.reviews.overview(case).total == 1
        event.remove(workbench.database.engine, "checkout", count)
        return len(steps)

    before = steps_of_sqlite("A")
    for number in range(30):
        add_text(f"Note {number}.", f"note-{number}.md", source_id="law", jurisdiction="EU", extract_claims=False)
    assert steps_of_sqlite("B") < 1.1 * before
