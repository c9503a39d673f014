from dataclasses import replace

import pytest

from tests.ask.asking import agreement, span_of
from workbench.ask.checking import check
from workbench.ask.draft import Draft, cited_in, drafted, lines_in
from workbench.ask.plan import Offer, pack
from workbench.ask.proving import Chain
from workbench.ask.scope import Scope
from workbench.progress import silent
from workbench.results.answer import Basis
from workbench.results.plan import Layer, Origin

SCOPE = Scope([agreement])
SOURCES = ["The hosting charge is £40,470.00 a year.", "The support charge is £2,100.00 a year.", "within 72 hours"]
PLAN = pack(SCOPE, None, [Offer(span_of(agreement, s), Layer.PASSAGE, Origin.SEARCH, 1) for s in SOURCES], [], 999)


def proof_of(text, question=""):
    return Chain(
        Draft(text, Basis.WRITTEN, lines_in(text), cited_in(text), answered=True), PLAN, SCOPE, question
    ).proof()


@pytest.mark.parametrize(
    ("text", "verdict", "weakest", "holes"),
    [
        ("Reports are due within 72 hours [S3].", "verified", "exact", ()),
        ("Reports are due within three days [S3].", "verified", "tolerant", ()),
        ("Reports are due within 72 hours [S1].", "verified", "relocated", ()),
        ("Reports are due within 48 hours [S3].", "partial", "unverified", ("48 hours",)),
        ("Reports are due within 72 hours [S9].", "partial", "unverified", ("[S9]",)),
        ("Both cost £42,570.00 [S1][S2].", "partial", "unverified", ("£42,570.00",)),
        ("Both cost 40,470.00 + 2,100.00 = 42,570.00 [S1, S2].", "verified", "tolerant", ()),
        ("Both cost £40,470.00 [S1] + £2,100.00 [S2] = £42,570.00.", "verified", "exact", ()),
        ("Both cost £40,470.00 + £2,000.00 = £42,470.00 [S1].", "partial", "unverified", ("£2,000.00",)),
        ("Both cost £40,470.00 + £2,100.00 = £42,750.00 [S1][S2].", "broken", "refuted", ()),
        ("Both cost £42,570.00 [S1]. That is £40,470.00 + £2,100.00 = £42,570.00 [S1][S2].", "verified", "exact", ()),
        ('It says "the support charge is £2,100.00" [S2].', "verified", "exact", ()),
        ('It says "support is free of charge" [S2].', "partial", "unverified", ("“support is free of charge”",)),
    ],
)
def test_the_verdict_follows_the_weakest_link(text, verdict, weakest, holes):
    proof = proof_of(text)
    assert (proof.verdict, proof.weakest_link, proof.holes) == (verdict, weakest, holes)


@pytest.mark.parametrize(
    ("text", "holes"),
    [
        ("For 3 years it is £2,100.00 × 3 = £6,300.00 [S2].", ()),
        ("For 4 years it is £2,100.00 × 4 = £8,400.00 [S2].", ("4", "4 years")),
        ("Support costs £900 [S2].", ("£900",)),
    ],
)
def test_the_question_s_figures_may_go_into_a_calculation_but_prove_nothing(text, holes):
    assert proof_of(text, "Support is £900 a year, I think. What do 3 years cost?").holes == holes


def test_an_observed_step_points_at_its_figure():
    [step] = proof_of("Hosting costs £40,470.00 [S1].").steps
    assert (step.no, step.source_no, SCOPE.text(step.span)) == (1, 1, "£40,470.00")


def test_there_is_no_proof_without_a_citation_or_a_figure():
    assert proof_of("It depends on the circumstances.") is None


@pytest.mark.parametrize("text", ["It is so [S1, S2].", "It is so [S1][S2].", "It is so. [S1] [S2]", "It is [s1; 2]."])
def test_markers_resolve_however_they_are_grouped(text):
    assert [line.cites for line in lines_in(f"{text} This is another [S3].")] == [(1, 2), (3,)]


def test_a_marker_in_a_document_s_own_words_is_none():
    assert cited_in(drafted([("See sample [S7] for more.", [1])], Basis.QUOTED).text) == (1,)


@pytest.mark.parametrize(("chance", "wording"), [(0.9, "possibly supported"), (0.99, "likely supported")])
def test_an_exact_quotation_is_only_as_likely_as_it_is_to_answer_the_question(chance, wording):
    draft = replace(drafted([(SOURCES[0], [1])], Basis.QUOTED), chance=chance)
    [claim] = check(draft, PLAN, Chain(draft, PLAN, SCOPE), SCOPE, None, silent).claims
    assert claim.wording == wording
