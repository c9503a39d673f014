import pytest
from typer.testing import CliRunner

from tests.crosscheck.sources import DATA
from tests.scripted_chat import Fail, ScriptedChat
from workbench import Workbench, WorkbenchError
from workbench.cli import app
from workbench.settings import Settings
from workbench.settings.crosscheck import CrossCheckSettings

CONTRACT = """# Cleaning Contract

Between Orvale Cleaning Ltd (the "Contractor") and Tellmark Hotels Ltd (the "Client").

1. The Client shall pay each invoice within 30 days.

2. The Contractor shall clean the kitchen extractor ducts by 31 March 2026.

3. The Contractor shall not use bleach in guest rooms.

4. The Contractor shall train its staff in first aid every year.

5. Lost property is kept for 12 weeks.

6. The Contractor may hang a sign on the gate.
"""
REPORT = """# Site report

Orvale Cleaning Ltd works for Tellmark Hotels Ltd.

Tellmark pays each invoice after 45 days.

The kitchen extractor ducts were cleaned on 9 March 2026.

Orvale's cleaners used bleach in the guest rooms.

Tellmark trains its staff in first aid every three years.

Lost property is kept for 84 days.

A sign now hangs on the gate.
"""
NOTHING = {"findings": []}


@pytest.fixture
def ids(add_text):
    return [add_text(CONTRACT, "contract.md").id, add_text(REPORT, "report.md").id]


def said(findings):
    """Each finding by its kind and a word of its subject."""
    subjects = ("invoice", "ducts", "bleach", "first aid", "property")
    return [(each.kind, next((word for word in subjects if word in each.a.quote), each.a.quote)) for each in findings]


def script(pair=None, scan=NOTHING):
    unsure = {"verdict": "none", "confidence": 0.9, "explanation": "Other things."}
    return lambda request: scan if "each after its id" in request.prompt else pair or unsure


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """One cross-check of the contract and the report, with its workbench."""
    home = tmp_path_factory.mktemp("checked")
    with Workbench(home, settings=Settings()) as workbench:
        for name, text in (("contract", CONTRACT), ("report", REPORT)):
            (home / f"{name}.md").write_text(text, encoding="utf-8")
        yield workbench, workbench.cross_check([workbench.add(file).id for file in sorted(home.glob("*.md"))])


@pytest.mark.models
def test_conflicts_come_first_and_look_alikes_are_left_out(checked):
    _, check = checked
    assert sorted(said(check.findings[:2])) == [("contradiction", "bleach"), ("contradiction", "invoice")]
    assert ("support", "ducts") in said(check.findings[2:])
    assert all(each.kind == "support" for each in check.findings[2:])


@pytest.mark.models
def test_a_finding_names_its_subject_and_marks_the_words_that_differ(checked):
    workbench, check = checked
    late = next(each for each in check.findings if "invoice" in each.a.quote)
    assert (late.basis, "invoice" in late.subject.lower()) == ("values", True)
    assert late.explanation == f"{late.subject}: “within 30 days” in contract, “45 days” in report."
    marked = [place.slice(side.quote) for side in (late.a, late.b) for place in side.differing]
    assert marked == ["within 30 days", "45 days"]
    for side in (side for each in check.findings for side in (each.a, each.b)):
        assert side.span.slice(workbench.read(side.document_id).text) == side.quote


@pytest.mark.models
def test_the_stats_count_each_channel_and_each_pair_once(checked):
    _, check = checked
    stats = check.stats
    assert stats.claims == sum(document.statements for document in check.documents) == 14
    assert stats.judged == stats.candidates >= stats.embedding_candidates
    assert min(stats.embedding_candidates, stats.entity_candidates) > 0
    assert (stats.not_judged, stats.llm_candidates, stats.llm_judged) == (0, 0, 0)


@pytest.mark.models
def test_a_finding_opens_as_a_graph_that_rests_on_an_assumption(checked):
    workbench, check = checked
    report = workbench.as_graph(check.id, check.findings[0].id)
    assert [node.status for node in report.nodes if node.id.startswith("C")] == ["bound", "bound"]
    assert next(node for node in report.nodes if node.id == "K1").conditional_on


@pytest.mark.models
def test_three_documents_that_disagree_get_one_subject_in_either_order(workbench, add_text):
    ids = [
        add_text(f"# {title}\n\n## Incident notice\n\nThe Supplier {said}.", f"{title.split()[1].lower()}.md").id
        for title, said in (
            ("Supplier Policy", "must report a security incident within 24 hours"),
            ("Hosting Agreement", "shall report a security incident within 72 hours"),
            ("Audit Report", "reported the security incident after 9 days"),
        )
    ]
    check = workbench.cross_check(ids)
    assert [(each.kind, each.subject) for each in check.findings] == [("contradiction", "Incident notice")] * 3
    assert [each.id for each in workbench.cross_check(ids[::-1]).findings] == [each.id for each in check.findings]


@pytest.mark.models
def test_a_summary_may_not_change_a_figure_even_to_a_stricter_one(workbench, add_text):
    summary = "# Summary of the cleaning contract\n\nTellmark must pay each invoice within 14 days.\n\n"
    summary += "Lost property is held for 12 weeks."
    ids = [add_text(CONTRACT, "contract.md").id, add_text(summary, "summary.md").id]
    [found] = workbench.cross_check(ids).findings
    assert found.explanation.endswith("“within 14 days” in summary, “within 30 days” in contract.")


@pytest.mark.models
def test_a_register_row_must_repeat_its_contract(workbench, add_text):
    contract = add_text(CONTRACT + "\n7. This contract expires on 30 June 2028.\n", "contract.md")
    rows = (
        "Vendor,Start,Contract end\nOrvale Cleaning Ltd,2025-07-01,2027-06-30\nBirch Linen Ltd,2024-01-01,2026-12-31\n"
    )
    [finding] = workbench.cross_check([contract.id, add_text(rows, "vendors.csv").id]).findings
    assert ("30 June 2028" in finding.a.quote, "2027-06-30" in finding.b.quote) == (True, True)


@pytest.mark.models
def test_two_editions_give_what_changed(workbench, add_text):
    old = (DATA / "clinic" / "lab-contract.md").read_text(encoding="utf-8")
    new = old.replace("ten years", "eight years").replace("1.2 Either side", "1.2 Under clause 5, either side")
    check = workbench.cross_check([add_text(old, "old.md").id, add_text(new, "new.md").id])
    [found] = check.findings
    assert ("ten years" in found.a.quote, "eight years" in found.b.quote) == (True, True)


@pytest.mark.models
def test_a_renamed_copy_gives_nothing_and_says_how_much_was_compared(workbench):
    file = DATA / "clinic" / "lab-contract.md"
    check = workbench.cross_check([workbench.add(file).id, workbench.add(file, name="copy").id])
    assert (check.status, check.findings, check.leads) == ("completed", (), ())
    assert check.stats.repeated == check.documents[0].statements > 20
    assert f"{check.stats.repeated} statements are word for word the same" in check.summary


@pytest.mark.models
def test_a_spent_budget_is_reported(tmp_path, ids):
    settings = Settings(crosscheck=CrossCheckSettings(max_pairs=1, max_statements=10))
    with Workbench(tmp_path / "home", settings=settings) as workbench:
        check = workbench.cross_check(ids)
    assert [document.examined for document in check.documents] == [5, 5]
    assert (check.stats.judged, check.stats.not_judged > 0) == (1, True)
    assert sum("WORKBENCH_CROSSCHECK_MAX_" in notice for notice in check.not_examined) == 3


@pytest.mark.models
def test_raising_in_progress_cancels(workbench, ids):
    def cancel(stage, done, total):
        if stage == "Comparing statements" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workbench.cross_check(ids, progress=cancel)


def test_a_missing_model_is_a_result_with_its_reason(no_models, workbench, ids):
    for result in (workbench.cross_check(ids), workbench.checklist(["Rooms must be cleaned daily."], ids)):
        assert result.status == "unavailable"
        assert "nobody/absent-model" in result.summary


def test_one_document_is_refused(workbench, ids):
    with pytest.raises(WorkbenchError, match="two or more"):
        workbench.cross_check([ids[0], ids[0]])


@pytest.mark.models
def test_a_document_in_another_language_is_left_out_with_the_reason(workbench, add_text):
    french = add_text("Le client paie chaque facture sous 60 jours.", "contrat.md", language="fr")
    check = workbench.cross_check([add_text(CONTRACT).id, french.id])
    assert (check.status, "contrat was left out. It is not in English" in check.reason) == ("unavailable", True)


@pytest.fixture
def late(add_text):
    texts = ("Invoices must be paid within 30 days.", "Invoices were paid after 45 days.")
    return [add_text(text, f"{number}.md").id for number, text in enumerate(texts)]


@pytest.mark.models
@pytest.mark.parametrize(("asked", "default"), [("de-AT", "fr"), (None, "de"), ("zz", "de")])
def test_an_llm_names_ids_and_the_quotes_stay_ours(workbench, add_text, asked, default):
    workbench.cases.prefer(lang=default)

    def pair(a, b):
        return {"kind": "contradiction", "a": a, "b": b, "confidence": 0.8, "explanation": "Es passt nicht."}

    texts = ("The canteen opens at noon. Guests wear a badge.", "The archive was shipped to Lima.")
    ids = [add_text(text, f"{number}.md").id for number, text in enumerate(texts)]
    with ScriptedChat(script(scan={"findings": [pair("A2", "[b1]"), pair("A2", "B99"), pair("A1", "A2")]})) as server:
        workbench.llm.connect(server.url, "scripted")
        check = workbench.cross_check(ids, lang=asked)
    [found] = [each for each in check.findings if each.basis == "llm"]
    assert (found.explanation, found.channels) == ("Guests wear a badge: Es passt nicht.", ("llm",))
    assert (found.a.quote, found.b.quote) == ("Guests wear a badge.", texts[1])
    assert "A2 and B99; A1 and A2" in check.not_examined[0]
    assert all('code "de"' in request.prompt for request in server.requests)
    assert "scripted" in check.models


@pytest.mark.models
def test_a_finding_that_the_llm_doubts_stays_in_sight_as_a_lead(workbench, late, monkeypatch):
    monkeypatch.setattr("workbench.crosscheck.checker.SURE_FROM", 1.1)
    with ScriptedChat(script()) as server:
        workbench.llm.connect(server.url, "scripted")
        check = workbench.cross_check(late)
    [lead] = check.leads
    assert (check.findings, check.stats.llm_judged) == ((), 1)
    assert lead.explanation.endswith("The LLM disagrees: Other things.")


@pytest.mark.models
def test_a_failing_llm_leaves_the_local_findings(workbench, late):
    with ScriptedChat(Fail(400, "no such model")) as server:
        workbench.llm.connect(server.url, "scripted")
        check = workbench.cross_check(late)
    assert [(each.kind, each.basis) for each in check.findings] == [("contradiction", "values")]
    assert "The LLM gave no usable opinion" in check.not_examined[-1]


@pytest.mark.models
def test_the_command_takes_files(tmp_path, late):
    output = CliRunner().invoke(app, ["cross-check", str(tmp_path / "0.md"), str(tmp_path / "1.md")]).output
    assert "“45 days” in 1" in " ".join(output.split())


@pytest.mark.models
def test_a_contract_that_makes_a_policys_duty_optional_conflicts_but_a_stricter_one_does_not(workbench, add_text):
    policy = """# Supplier Policy

1. The Supplier must encrypt all backup tapes.

2. The Supplier may publish a yearly energy report.

3. The Supplier must insure the leased vehicles.
"""
    contract = """# Hosting Agreement

1. The Supplier may encrypt all backup tapes.

2. The Supplier shall publish a yearly energy report.

3. The Customer may insure the leased vehicles.
"""
    check = workbench.cross_check([add_text(policy, "policy.md").id, add_text(contract, "agreement.md").id])
    [found] = [each for each in check.findings if each.kind == "contradiction"]
    assert (found.a.document_name, "backup tapes" in found.a.quote) == ("policy", True)


@pytest.mark.models
@pytest.mark.parametrize(
    ("titles", "said", "found"),
    [
        (("Travel Policy", "Password Policy"), "This policy was last reviewed on {}.", 0),
        (("Hosting Agreement", "Catering Agreement"), "This agreement starts on {}.", 0),
        (("Audit report", "Fire drill report"), "Signed on {}.", 0),
        (("Hosting Agreement", "Hosting Agreement"), "This agreement starts on {}.", 1),
        (("Audit report", "Board minutes"), "The warehouse audit took place on {}.", 1),
    ],
)
def test_two_dates_conflict_only_if_they_are_of_one_thing(workbench, add_text, titles, said, found):
    days = ("4 June 2025", "9 July 2025")
    ids = [add_text(f"# {titles[at]}\n\n{said.format(days[at])}", f"{at}.md").id for at in (0, 1)]
    assert len(workbench.cross_check(ids).findings) == found


@pytest.mark.models
@pytest.mark.parametrize(("hours", "found"), [(12, 0), (48, 1)])
def test_a_contract_may_be_stricter_than_a_policy_whatever_their_files_are_called(workbench, add_text, hours, found):
    policy = "Supplier Policy\n\nSuppliers must report a security incident within 24 hours."
    contract = (
        f"Hosting Agreement\n\nThe Supplier shall notify the Customer of a security incident within {hours} hours."
    )
    assert len(workbench.cross_check([add_text(policy, "a.txt").id, add_text(contract, "b.txt").id]).findings) == found


@pytest.mark.models
@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("In March the team encrypted all backup tapes.", ["support"]),
        ("Encryption of all backup tapes", []),
        ("“Tape encryption” means that all backup tapes are encrypted.", []),
    ],
)
def test_a_deed_meets_a_duty_and_a_title_or_a_definition_does_not(workbench, add_text, said, found):
    policy = add_text("# Backup Policy\n\nAll backup tapes must be encrypted.", "policy.md")
    report = add_text(f"# Audit report\n\nThe audit took two days.\n\n{said}\n\nThe canteen was closed.", "report.md")
    assert [each.kind for each in workbench.cross_check([policy.id, report.id]).findings] == found


@pytest.mark.models
def test_a_conflict_is_found_though_the_two_share_no_word(workbench, add_text):
    texts = ("Records stay in Norway. Guests wear a badge.", "The archive was shipped to Lima.")
    [found] = workbench.cross_check([add_text(text, f"{at}.md").id for at, text in enumerate(texts)]).findings
    assert (found.kind, found.a.quote) == ("contradiction", "Records stay in Norway.")


@pytest.mark.models
def test_two_long_clauses_in_conflict_are_still_read(workbench, add_text):
    padding = (
        "whether it is held on the Supplier's own systems, on those of an affiliate or on those of any subcontractor "
        "that the Supplier has engaged for the storage, transport, indexing or recovery of the Customer's records"
    )
    rule = f"The Supplier shall erase every backup within 30 days after the contract ends, {padding}."
    term = f"The Supplier keeps each backup for two years once the contract is over, {padding}."
    ids = [add_text(f"{rule}\n\nInvoices are sent by post.", "a.md").id, add_text(term, "b.md").id]
    [found] = workbench.cross_check(ids).findings
    assert (found.kind, found.a.quote, found.b.quote) == ("contradiction", rule, term)
