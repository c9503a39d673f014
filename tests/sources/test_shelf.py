from datetime import date, timedelta

import pytest

from tests.graphs import ACT, DUTY, checks, citing, node
from workbench import WorkbenchError
from workbench.documents import Edition
from workbench.sources.editions import standing


def cited(workbench, case=None, as_of=None, **fields):
    found = node(workbench.validate(citing(**fields), case=case, as_of=as_of), "C1")
    return found.status, found.reasons[0].code if found.reasons else None


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"ref": "OTHER:art_1"}, "no_document"),
        ({"ref": "http://127.0.0.1/act"}, "no_document"),
        ({"ref": "ACT:art_9"}, "no_provision"),
        ({"ref": "ACT:p_1"}, "no_provision"),
        ({"source": "documents"}, "other_source"),
        ({"jurisdiction": "UK"}, "wrong_jurisdiction"),
    ],
)
def test_what_the_library_lacks_is_not_served(workbench, act, fields, code):
    assert cited(workbench, **fields) == ("not_served", code)


def test_a_source_of_several_jurisdictions_needs_one_named(workbench, act, add_text):
    add_text("Other law.", name="UK-ACT", source_id="law", jurisdiction="uk")
    assert cited(workbench) == ("not_served", "jurisdiction_required")
    assert cited(workbench, jurisdiction="eu") == ("bound", None)


def test_a_restricted_source_is_withheld_everywhere_until_it_is_released(workbench, act):
    workbench.upkeep.restrict_source("law")
    assert cited(workbench, quote="Firms may report major incidents.") == ("withheld", "source_restricted")
    assert "fourteen" not in workbench.validate(citing("Firms may report major incidents.")).model_dump_json()
    assert workbench.search("incidents", embed=False).hits == ()
    with pytest.raises(WorkbenchError, match="restricted"):
        workbench.search("incidents", document_ids=[act.id])
    workbench.upkeep.restrict_source("law", False)
    assert cited(workbench) == ("bound", None)


def test_a_reference_that_fits_two_documents_is_ambiguous(workbench, act, add_text):
    add_text(ACT, name="ACT", source_id="law", case="copy")
    add_text(ACT + "\nMore.", name="ACT", source_id="law", case="other")
    assert cited(workbench, case="copy") == ("bound", None)
    assert cited(workbench, case="other") == ("not_served", "ambiguous")


def test_the_quotes_language_chooses_between_translations(workbench, act, add_text):
    add_text("## Article 1\n\nLes entreprises déclarent.", name="ACT", source_id="law", language="fr")
    assert cited(workbench) == ("bound", None)
    assert cited(workbench, quote="Les entreprises déclarent.", quote_language="fr") == ("bound", None)


def test_one_suppliers_case_never_answers_for_another(workbench, add_text):
    add_text(ACT, name="ACT", source_id="law", case="Supplier A")
    assert cited(workbench, case="Supplier A") == ("bound", None)
    assert cited(workbench, case="Supplier B") == cited(workbench) == ("not_served", "no_document")


def test_validity_dates_choose_the_edition_whatever_the_upload_order(workbench, add_text):
    new = add_text(ACT.replace("fourteen", "ten"), name="ACT", source_id="law", valid_from="2025-01-01")
    add_text(ACT, name="ACT", source_id="law", valid_from="2020-01-01")
    report = workbench.validate(citing(DUTY))
    assert (node(report, "C1").status, checks(report, "C1")) == ("quote_mismatch", {"G5", "edition"})
    assert any("matches only the edition of 1 January 2020" in finding.message for finding in report.findings)
    assert cited(workbench, as_of="2024-12-31") == ("bound", "edition_unverified")
    assert cited(workbench, as_of="2019-12-31") == ("bound", "edition_not_yet_in_force")
    workbench.upkeep.confirm_edition(new, "Policy owner")
    assert cited(workbench, quote=DUTY.replace("fourteen", "ten")) == ("bound", None)


def test_a_restricted_edition_does_not_give_itself_away(workbench, add_text):
    add_text(ACT, name="ACT", source_id="law", restricted=True)
    add_text(ACT.replace("fourteen", "ten"), name="ACT", source_id="law")
    assert checks(workbench.validate(citing(DUTY)), "C1") == {"G5"}


DAY = date(2026, 3, 1)


@pytest.mark.parametrize(
    ("edition", "state"),
    [
        (None, "untracked"),
        (Edition(valid_from=DAY), "unverified"),
        (Edition(fetched_on=DAY - timedelta(30)), "verified"),
        (Edition(fetched_on=DAY - timedelta(31)), "unverified"),
        (Edition(fetched_on=DAY, valid_to=DAY), "verified"),
        (Edition(confirmed_by="Legal", valid_to=DAY - timedelta(1)), "superseded"),
        (Edition(fetched_on=DAY, act_in_force=False), "repealed"),
        (Edition(fetched_on=DAY, act_in_force=False, act_in_force_from=DAY + timedelta(1)), "not_yet_in_force"),
    ],
)
def test_an_editions_standing_on_a_day(edition, state):
    assert standing(edition, DAY, timedelta(30)).state == state
