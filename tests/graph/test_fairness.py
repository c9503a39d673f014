import pytest

from tests.graphs import checks, citing, node
from workbench.claims.qualifiers import qualifiers
from workbench.results.graph import Check, State

RENT = "The Tenant shall pay the rent monthly."
LOCKED = "The archive is locked at night."
MAIL = "From: a@example.org\nTo: b@example.org\nSubject: Re: Rent\n\n{}\n\n> " + RENT


@pytest.fixture
def check(workbench, add_text):
    def checked(text, quote, ending="md"):
        add_text(text, f"terms.{ending}", source_id="law")
        return workbench.validate(citing(quote, "terms"))

    return checked


@pytest.mark.parametrize(
    ("text", "quote", "shown"),
    [
        (f"{RENT} However, no rent is due in August.", RENT, "no rent is due in August"),
        (f"{RENT} That duty does not apply while the lift is broken.", RENT, "while the lift is broken"),
        (f"{RENT} Months of repair are excluded.", RENT, "Months of repair"),
        (f"1. {RENT}\n\n2. Keys are handed over.\n\n3. Notwithstanding clause 1, May is free.", RENT, "May is free"),
        (f"1. Keys are lent.\n\n2. {RENT}\n\n3. It is aired.\n\n4. Clauses 1 to 3 do not apply in May.", RENT, "May"),
        (f"1. {RENT}\n\n2. {'Keys are lent. ' * 40}\n\n3. Clause 1 does not apply in May.", RENT, "May"),
        (f"1. {RENT}\n\n2. {'Keys are lent. ' * 40}\n\n3. Clauses 1 to 2 do not apply in May.", RENT, "May"),
        (f"1. {RENT} {'Keys are lent. ' * 40}\n\n2. Notwithstanding clause 1, May is free.", RENT, "May is free"),
        (f"1. Keys are lent.\n\n2. {RENT}\n\n3. Clauses 1 and 2 do not apply to guests.", RENT, "guests"),
        (f"1. {RENT}\n\n2. Clause 1 does not apply to:\n\n(a) a shed;\n\n(b) a barn.", RENT, "to: (a) a shed; (b) a"),
        (f"{RENT}[^a] Keys are handed over.\n\n[^a]: Only after the works.", RENT, "Only after the works"),
        (f"{RENT}†\n\nKeys are handed over.\n\n† Excludes August.", RENT, "Excludes August"),
        ("## What tenants may not do\n\n### Indoors\n\n- Keep a dog.", "Keep a dog.", "may not do"),
        ("## Exclusions\n\nDamage by frost.", "Damage by frost.", "Exclusions"),
        (f"## Superseded terms\n\n{RENT}", RENT, "Superseded terms"),
        ("These are out of scope:\n\n- the cellar\n- the roof", "the roof", "out of scope"),
        (f"☒ Doors shut.\n\n☐ {LOCKED}", LOCKED, "not ticked"),
        (f"- [x] Doors shut.\n- [ ] {LOCKED}", LOCKED, "not ticked"),
        (f"☒ Doors shut. ☐ {LOCKED}", LOCKED, "not ticked"),
        (f"{LOCKED} ☐ Yes ☒ No", LOCKED, "☒ No"),
        (f"{LOCKED} Yes ☐ No ☒", LOCKED, "No ☒"),
        (f"☐ Yes ☒ No {LOCKED}", LOCKED, "☒ No"),
        (f"Choose one [ ] Doors shut. {LOCKED} [x] Neither is so.", LOCKED, "not ticked"),
        (f"{LOCKED}\n\nAnswer: Not yet.", LOCKED, "Not yet"),
        (
            f"| Item | Met |\n|-|-|\n| Doors shut. | Yes |\n| {LOCKED} | No, from June |",
            LOCKED,
            "(Met): “No, from June",
        ),
        (f"| Item | Yes | No |\n|-|-|-|\n| Doors shut. | X | |\n| {LOCKED} | | X |", LOCKED, "(No)"),
        (f"| Item | Done |\n|-|-|\n| Doors shut. | ☒ |\n| {LOCKED} | ☐ |", LOCKED, "not ticked"),
        ("| Allowed | Forbidden |\n|-|-|\n| Keep a cat | Keep a dog |", "Keep a dog", "Forbidden"),
        (f"| Old wording | New wording |\n|-|-|\n| {RENT} | It pays yearly. |", RENT, "Old wording"),
        (f"In clause 4, the words “{RENT}” are replaced by “It pays yearly.”", RENT, "are replaced by"),
        (f"These paragraphs are struck out:\n\n(a) Keys are lent.\n\n(b) {RENT}", RENT, "struck out"),
        (f"Clause 4, which reads:\n\n“{RENT}”\n\nis deleted.", RENT, "is deleted"),
        ("Contents\n\nFree parking .... 2\n\nRent .... 3\n\n# Rent\n\nIt is due.", "Free parking …", "contents"),
        ("We shall use reasonable efforts to mend the roof.", "We shall … mend the roof.", "reasonable efforts"),
        ("The hall seats at least 40 people.", "The hall seats … 40 people.", "at least"),
        ("The Landlord shall heat it and the Tenant shall clean it.", "The Landlord shall … clean it.", "the Tenant"),
        ("The Landlord heats it and the Tenant cleans it.", "The Landlord … cleans it.", "the Tenant"),
        ("The Tenant shall clean it and may sublet it.", "The Tenant shall … sublet it.", "and may"),
        ("The rent is EUR 90 for a room and EUR 20 for a shed.", "The rent is … EUR 20 …", "EUR 90"),
        (f"{RENT} It need not do so in August.", RENT, "in August"),
        (f"{RENT} No rent is due if the lift is broken.", RENT, "the lift"),
        (f"{RENT} This duty is limited to the summer.", RENT, "the summer"),
        (f"{RENT} That is so only if a bill is sent.", RENT, "a bill"),
        (f"{RENT} Such rent shall not exceed EUR 500.", RENT, "EUR 500"),
        (f"{RENT} This duty ends on 1 May 2025.", RENT, "1 May"),
        (f"{RENT} The Tenant may withhold it if the roof leaks.", RENT, "the roof"),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. The Tenant is released from clause 1 in May.", RENT, "May"),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. Agents have no rights under clause 1.", RENT, "Agents"),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. Clauses 1 and 2 are disapplied in May.", RENT, "May"),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. The Tenant's duty in clause 1 is waived in May.", RENT, "May"),
        ("It is against house rules to:\n\n- play music\n- keep a dog", "keep a dog", "against house rules"),
        ("These will lead to dismissal:\n\n- Sleep on duty\n- Lend a key", "Lend a key", "dismissal"),
        (f"The parties agree to strike the following from the lease:\n\n> {RENT}", RENT, "strike"),
        (f"{RENT} The one exception is August.", RENT, "August"),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. The duty in clause 1 is suspended in May.", RENT, "suspended"),
        (f"## Article 2\n\n(1) {RENT}\n\n(2) It is aired.\n\n(3) Subsection (1) does not apply in May.", RENT, "May"),
        (f"## Article 2\n\n1. {RENT}\n\n2. It is aired.\n\n3. This Article does not apply to sheds.", RENT, "sheds"),
        ("**Things to avoid**\n\nPlay music.\n\nKeep a dog.", "Keep a dog.", "Things to avoid"),
        ("It is an offence to:\n\n(a) play music;\n\n(b) keep a dog.", "keep a dog", "offence"),
        (f"| Item | Met |\n|-|-|\n| Doors shut. | Yes |\n| {LOCKED} | Unknown |", LOCKED, "(Met): “Unknown"),
        (f"Doors shut. ☒ {LOCKED} ☐", LOCKED, "not ticked"),
        (f"Clause 4 is amended by deleting “{RENT}” and inserting “It pays yearly.”", RENT, "by deleting"),
        ("# Contents\n\n- Free parking\n\n# Free parking\n\nThere is none.", "Free parking", "contents"),
        ("We will consider whether to mend the roof.", "We will … mend the roof.", "consider whether to"),
        ("We will refund half of the rent.", "We will refund … the rent.", "half of"),
        ("The Tenant may leave if the roof leaks.", "The Tenant may leave …", "if the roof leaks"),
        ("The Tenant pays a non-refundable deposit.", "The Tenant pays a … deposit.", "non-refundable"),
        ("We grant a non-exclusive right to park.", "We grant a … right to park.", "non-exclusive"),
        ("The deposit is EUR 900 (unrecoverable).", "The deposit is EUR 900 …", "unrecoverable"),
        (f"{RENT} Rent is nonrefundable.", RENT, "nonrefundable"),
        (f"{RENT} This rent is not refundable.", RENT, "not refundable"),
        (f"{RENT}[^a]\n\n[^a]: Non-refundable.", RENT, "Non-refundable"),
        ("## Non-reimbursable costs\n\n- Paint\n- New keys", "New keys", "Non-reimbursable"),
        ("| Item | Terms |\n|-|-|\n| Room in May | Non-refundable |", "Room in May", "Non-refundable"),
        ("We rarely raise the rent.", "We … raise the rent.", "rarely"),
        ("It is untrue that the roof leaks.", "… the roof leaks.", "untrue"),
        ("The Tenant may sublet with the Landlord's permission.", "The Tenant may sublet …", "permission"),
    ],
)
def test_limiting_words_that_a_quote_leaves_out_are_shown_and_make_it_a_reading(check, text, quote, shown):
    report = check(text, quote)
    assert (node(report, "C1").status, node(report, "C1").evidence_ceiling) == ("bound", "INT")
    assert any(shown in found.message for found in report.findings if found.check is Check.MATERIAL_OMISSION)
    assert node(report, "C1").citation.omitted


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (f"{RENT} The Landlord shall not enter.", RENT),
        (f"## Non-disclosure\n\n{LOCKED}", LOCKED),
        (f"{RENT} If the lift is unavailable, the Landlord shall say so.", RENT),
        ("The Tenant shall give an understandable account.", "The Tenant shall give an … account."),
        (f"{RENT} This Agreement ends on 1 May 2025.", RENT),
        ("The Tenant shall remove the following from the yard:\n\nBins and old tyres.", "Bins and old tyres."),
        (f"{RENT} However, no rent is due in August.", f"{RENT} However, no rent is due in August."),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. Clause 2 does not apply to guests.", RENT),
        (f"1. {RENT}\n\n2. Clause 1 of the Building Rules does not apply.", RENT),
        ("It covers:\n\n(a) the roof;\n\n(b) the yard. However, the gate is not covered.", "the roof"),
        (f"{RENT} Keys are lent.[^a]\n\n[^a]: Only after the works.", RENT),
        (f"{RENT}[^a]\n\n[^a]: See the price list.", RENT),
        ("## Prohibited\n\n- Keep a dog.\n\n## Allowed\n\n- Keep a cat.", "Keep a cat."),
        ("## Prohibited\n\nTenants must not keep a dog.", "Tenants must not keep a dog."),
        (f"☐ Doors shut.\n\n☒ {LOCKED}\n\n☐ Lights are off.", LOCKED),
        (f"{LOCKED}\n\n☐ Lights are off.", LOCKED),
        (f"☐ {LOCKED}", f"☐ {LOCKED}"),
        (f"Keys are lent for [ ] days. {LOCKED}", LOCKED),
        (f"{LOCKED} ☒ Yes ☐ No", LOCKED),
        (f"{LOCKED} No guest has a key.", LOCKED),
        (f"| No | Item | Met |\n|-|-|-|\n| 1 | Doors shut. | No |\n| 2 | {LOCKED} | Yes |", LOCKED),
        (f"| Item | Yes | No |\n|-|-|-|\n| {LOCKED} | ☒ | ☐ |", LOCKED),
        (f"| Item | Met |\n|-|-|\n| Doors shut. | Yes |\n| {LOCKED} | No |", f"{LOCKED} | No"),
        (f"In clause 4, the words “It pays yearly.” are replaced by “{RENT}”", f"… {RENT}"),
        (f"Clause 4 is deleted and replaced with the following:\n\n“{RENT}”", RENT),
        (f"1. This sentence is deleted:\n\n“It pays yearly.”\n\n2. {RENT}", RENT),
        (f"{LOCKED} ☒ Doors shut. ☐", LOCKED),
        ("**Prohibited**\n\nKeep a dog.\n\n**Allowed**\n\nKeep a cat.", "Keep a cat."),
        (f"1. {RENT}\n\n2. Keys are lent.\n\n3. The bill that is sent under clause 1 is subject to tax.", RENT),
        ("The Tenant shall clean it and shall air it.", "The Tenant shall … air it."),
        ("The Tenant, who lives there, shall clean it.", "The Tenant … shall clean it."),
    ],
)
def test_a_fair_quote_stays_settled(check, text, quote):
    report = check(text, quote)
    assert (node(report, "C1").evidence_ceiling, report.findings) == ("DET", ())


@pytest.mark.parametrize(("quote", "ceiling"), [(LOCKED, "INT"), ("Doors shut.", "DET")])
def test_a_row_whose_answer_could_not_be_read_is_a_reading(check, quote, ceiling):
    rows = f"<tr><th>Item<th>Met<tr><td>{LOCKED}<td><img src=cross.png><tr><td>Doors shut.<td>Since May"
    assert node(check(f"<table>{rows}</table>", quote, "html"), "C1").evidence_ceiling == ceiling


def test_an_earlier_mail_is_shown_with_the_reply_that_withdraws_it(check):
    report = check(MAIL.format("Good morning to you and to all your colleagues,\n\nThat was a mistake."), RENT, "eml")
    assert node(report, "C1").evidence_ceiling == "INT"
    assert "earlier mail" in (reason := node(report, "C1").reasons[0].message) and "That was a mistake." in reason


@pytest.mark.parametrize(
    ("ending", "opening"), [("eml", "On 3 May, a@example.org wrote:"), ("txt", "-----Original Message-----")]
)
def test_an_earlier_mail_needs_no_marks_of_its_own(check, ending, opening):
    report = check(MAIL.format(f"That was a mistake.\n\n{opening}").replace("> ", ""), RENT, ending)
    assert "earlier mail" in node(report, "C1").reasons[0].message


def test_a_contracts_recital_is_named(check):
    report = check(f"## Background\n\n(A) {LOCKED}\n\n(B) It is let.\n\n## Terms\n\n1. {RENT}", LOCKED)
    assert [(found.check, "Recital A" in found.message) for found in report.findings] == [(Check.RECITAL, True)]


def test_a_recital_is_named_unless_the_reference_names_it(workbench, check):
    reason = "Rents should be fair."
    report = check(f"Whereas:\n\n(1) {reason}\n\nHAVE ADOPTED THIS REGULATION:\n\n## Article 1\n\n{RENT}", reason)
    assert [(found.check, "Recital 1" in found.message) for found in report.findings] == [(Check.RECITAL, True)]
    assert not workbench.validate(citing(reason, "terms:rct_1")).findings


@pytest.mark.parametrize(
    ("quote", "status"),
    [
        ("4 hours Cellar", "quote_mismatch"),
        ("Roof … 9 days", "quote_mismatch"),
        ("Roof | 4 hours Cellar | 9 days", "bound"),
    ],
)
def test_no_quote_runs_from_one_table_row_into_the_next(check, quote, status):
    report = check("Part,Mended in\nRoof,4 hours\nCellar,9 days\n", quote, "csv")
    assert node(report, "C1").status == status
    assert any("table row" in found.message for found in report.findings) == (status != "bound")


@pytest.mark.parametrize(("language", "opening"), [("en", "Paragraph 4 shall not apply"), ("fr", "Le paragraphe 4 ne")])
def test_the_weekend_rule_of_a_real_act_shows_the_paragraph_that_takes_it_from_banks(
    workbench, public_data, language, opening
):
    act = workbench.add(public_data / "law" / f"dora-rts-reporting.32025R0301.oj.{language}.xhtml", "law", "RTS")
    reading = workbench.read(act.id)
    [fourth] = [part for part in reading.provision("art_5").parts if part.path == ("4",)]
    report = workbench.validate(citing(fourth.slice(reading.text)[3:], "RTS:art_5", quote_language=language))
    assert (node(report, "C1").evidence_ceiling, checks(report, "C1")) == ("INT", {Check.MATERIAL_OMISSION})
    assert f"(Article 5(5)): “{opening}" in " ".join(node(report, "C1").reasons[0].message.split())


def act(exception):
    return (
        f"# Chapter I\n\n## Article 1\n\n{RENT}\n\n## Article 2\n\n{'Keys are lent. ' * 40}"
        f"\n\n## Article 3\n\n{exception}\n\n# Chapter II\n\n## Article 4\n\n{LOCKED}"
    )


@pytest.mark.parametrize("subject", ["Articles 1 to 2", "Chapter I", "This Chapter"])
def test_an_exception_to_a_whole_chapter_stands_beside_the_quote(workbench, check, subject):
    exception = f"{subject} shall not apply to charities."
    report = check(act(exception), RENT)
    quote = node(report, "C1")
    assert (quote.evidence_ceiling, report.findings) == ("DET", ())
    assert [span.slice(workbench.read(span.document_id).text) for span in quote.citation.omitted] == [exception]
    assert report.summary.conclusions[0].state is State.CAVEAT
    [because] = report.summary.conclusions[0].because
    assert f"Article 3 limits where it applies: “{exception}”" in because
    assert node(workbench.validate(citing(LOCKED, "terms")), "C1").reasons == ()


@pytest.mark.parametrize(
    "text",
    [
        act("Chapter I of the Housing Act shall not apply to charities."),
        act("Chapter I of Title II shall not apply to charities.").replace("# Chapter II", "# Title II\n\n# Chapter I"),
    ],
)
def test_an_exception_to_another_chapter_of_that_number_is_not_told(check, text):
    assert node(check(text, RENT), "C1").reasons == ()


@pytest.mark.parametrize(
    ("subject", "limited"),
    [
        ("Chapter 1", [LOCKED]),
        ("Chapter 1 of this Title", [LOCKED]),
        ("Chapter 1 of Title I", [RENT]),
        ("Title I, Chapter 1", [RENT]),
        ("Title I", [RENT]),
        ("This Title", [LOCKED]),
        ("Chapter 1 of Title I of the Housing Act", []),
        ("Chapter 2 of Title I", []),
    ],
)
def test_of_chapters_that_share_a_number_the_title_tells_which_is_meant(check, subject, limited):
    text = (
        f"# Title I\n\n## Chapter 1\n\n### Article 1\n\n{RENT}\n\n# Title II\n\n## Chapter 1\n\n### Article 2"
        f"\n\n{LOCKED}\n\n## Chapter 2\n\n### Article 3\n\n{subject} shall not apply to charities."
    )
    assert [quote for quote in (RENT, LOCKED) if node(check(text, quote), "C1").reasons] == limited


def test_an_exception_to_a_short_chapter_is_told_but_qualifies_no_single_statement(workbench, check):
    report = check(act("This Chapter shall not apply to charities.").replace("Keys are lent. " * 39, ""), RENT)
    assert report.summary.conclusions[0].state is State.CAVEAT
    assert qualifiers(workbench.read(node(report, "C1").span.document_id)) == {}
