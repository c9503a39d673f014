import cProfile
import pstats
import random

from tests.graphs import clause, conclusion, graph

WORDS = [
    "firm",
    "authority",
    "report",
    "incident",
    "keep",
    "record",
    "notify",
    "assess",
    "risk",
    "service",
    "provider",
    "annual",
    "review",
    "test",
    "plan",
]


def test_refusing_absent_quotes_takes_about_the_work_of_binding_present_ones(workbench, add_text):
    """Work is counted in calls, which do not depend on the machine. A scan of the text for each quote makes many."""
    chance = random.Random(1)
    duties = [f"Each {' '.join(chance.choices(WORDS, k=20))} shall apply." for _ in range(600)]
    add_text("\n\n".join(duties), name="LONG", source_id="law")

    def check(quotes):
        nodes = [clause(f"C{number}", quote, "LONG") for number, quote in enumerate(quotes)]
        with cProfile.Profile() as profile:
            report = workbench.validate(graph(*nodes, conclusion("K1", "C0")))
        return {node.status for node in report.nodes if node.kind == "clause"}, pstats.Stats(profile).total_calls

    check(duties[:1])
    (bound, present), (refused, absent) = check(duties[::10]), check([d.replace("shall", "may") for d in duties[::10]])
    assert (bound, refused) == ({"bound"}, {"quote_mismatch"})
    assert absent < 4 * present, (absent, present)
