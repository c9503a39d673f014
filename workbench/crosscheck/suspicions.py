"""What code makes of a pair before any model reads it: how the two might conflict, or that one might meet the other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from workbench.crosscheck.candidates import Pair
from workbench.crosscheck.entries import LONGEST_READ, Authority, Entry, is_reference, replaced, terms, with_bound
from workbench.crosscheck.figures import Match, Standing, clause_of, in_words, matches, period_of
from workbench.crosscheck.fulfilment import as_done, falls_short, may_show
from workbench.crosscheck.parties import Naming
from workbench.crosscheck.places import Named, breach, languages_in
from workbench.crosscheck.scope import is_excepted, speak_of_themselves
from workbench.crosscheck.verdicts import either_way
from workbench.documents import Range
from workbench.results.crosscheck import Basis, Channel
from workbench.text.modality import Modality, modal_cues, negations
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import words

# In statements, before or after.
NEARBY = 3
# Past this a pair is plainly about one thing. More must not make up for a judge that hardly sees a breach.
CLEAR_LEAD = 0.22
# Below this, another statement is about as likely to be the counterpart.
NO_LEAD = 0.04
# A duty and a permission stand side by side in most contracts, so they must be nearly the same words to conflict.
SAME_WORDS = 0.7

# "Deleted after a year" and "kept for a year" say the same, and a model takes them for opposites.
_ENDS = re.compile(r"\b(?:delet|eras|destr[ou]|wip(?:e|ing)|purg|overwrit|shred|dispos|discard|anonymi[sz]|stop|ceas)")
_CITATION = re.compile(r"(?i)(?:\b(?:articles?|clauses?|sections?|paragraphs?) \d[\w.]*|\(\w{1,4}\))(?:,| and| or)?")
_REFERS_BACK = re.compile(r"^(?:It|They|Nothing in)\b|\b(?:it|them)\.$")
_ONE_PARTYS = re.compile(
    r"""
    \b (?: pa(?:y|ys|id) | b(?:ear|ears|orne) | costs? | expenses? | account \s of | bill | funded
         | owns? | owned | belongs? | property | title | vests? ) \b
    """,
    re.VERBOSE,
)


class Topic(StrEnum):
    VALUES = "values"
    RULE = "rule"
    """One side requires or forbids something, and the other may go against it."""
    PLACE = "place"
    """One side requires a place or a language, and the other names another."""
    FORCE = "force"
    """One side requires what the other leaves optional."""
    FACTS = "facts"
    SUPPORT = "support"


@dataclass(frozen=True)
class Suspicion:
    topic: Topic
    channels: frozenset[Channel]
    first: Entry
    """The rule, where there is one."""
    second: Entry
    texts: tuple[str, str]
    """As the model reads them: with the same names for the same parties, and with any figures made equal."""
    basis: Basis
    explanation: str
    marked: tuple[Sequence[str], Sequence[str]] = ((), ())
    signals: dict[str, float] = field(default_factory=dict)


def suspicions(pair: Pair) -> list[Suspicion]:
    """None at all where code has settled that the two have nothing to do with one another, or agree."""
    a, b = pair.a, pair.b
    apart = not pair.among.are_editions and speak_of_themselves(a, b)
    if apart or is_excepted(a, b) or is_excepted(b, a):
        return []
    if a.is_row and b.is_row and not len(a.figures) == len(b.figures) == 1:
        return []
    matched = [each for each in matches(a, b) if _is_meant(a, each.mine, b) and _is_meant(b, each.theirs, a)]
    if clash := next((each for each in matched if each.standing is Standing.CLASH), None):
        return [_of_values(pair, clash, matched)]
    if loosened := _of_force(pair, a, b) or _of_force(pair, b, a):
        return [loosened]
    return [] if a.is_row and b.is_row else list(filter(None, (_of_words(pair, matched), _of_support(pair, matched))))


def spoken(pair: Pair, entry: Entry, changes: Sequence[tuple[Range, str]] = ()) -> str:
    other = pair.b if entry is pair.a else pair.a
    references = [
        (Range(start=cell.start - len(cell.column) - 2, end=cell.end + 2), "")
        for cell in entry.said.values[:1]
        if cell.column and is_reference(cell.slice(entry.text))
    ]
    text = replaced(entry.text, [*changes, *references, *pair.among.cast.renamings(entry, other)])
    return (entry.caption * entry.is_row + text)[:LONGEST_READ]


def _of_values(pair: Pair, clash: Match, matched: Sequence[Match]) -> Suspicion:
    a, b = pair.a, pair.b
    explanation = either_way(a, in_words(a, clash.mine), b, in_words(b, clash.theirs))
    modalities = {a.said.modality, b.said.modality}
    signals = _nearness(pair, clash.mine.kind if clash.mine.kind is clash.theirs.kind else None) | {
        "date": clash.mine.kind is QuantityKind.DATE,
        "same figure too": any(each.standing is Standing.SAME for each in matched),
        "agreed nearby": _is_agreed(pair, a, clash.mine, b) or _is_agreed(pair, b, clash.theirs, a),
        "other subjects": _covers_other_things(a, b) or _covers_other_things(b, a),
        "other period": period_of(a, clash.mine) != period_of(b, clash.theirs),
        "from both ends": bool(_ENDS.search(a.text)) != bool(_ENDS.search(b.text))
        or (Modality.MAY in modalities and any(each.is_ban or each.is_exclusive for each in (a, b))),
    }
    marked = [clash.mine.text], [clash.theirs.text]
    return Suspicion(
        Topic.VALUES,
        frozenset(pair.channels),
        a,
        b,
        _equalled(pair, matched),
        Basis.VALUES,
        explanation,
        marked,
        signals,
    )


def _of_force(pair: Pair, duty: Entry, other: Entry) -> Suspicion | None:
    """A "must" meets a "may" that stands above it, so only the reverse is suspect, or the two between equals."""
    cues = modal_cues(duty.text), modal_cues(other.text)
    if duty.said.modality is not Modality.MUST or other.said.modality is not Modality.MAY or not all(cues):
        return None
    outranks = other.source.authority > duty.source.authority
    if pair.overlap < SAME_WORDS or outranks or duty.asks_a_right or duty.is_exclusive or other.is_exclusive:
        return None
    if bool(duty.said.conditions) != bool(other.said.conditions):
        return None
    must, may = cues[0][0].slice(duty.text), cues[1][0].slice(other.text)
    texts = spoken(pair, duty), spoken(pair, other, [(cues[1][0], must)])
    explanation = either_way(duty, f"“{must}”", other, f"only “{may}”")
    marked, channels = ([must], [may]), frozenset(pair.channels)
    return Suspicion(Topic.FORCE, channels, duty, other, texts, Basis.RULE, explanation, marked, _nearness(pair))


def _of_place(pair: Pair, rule: Entry, other: Entry) -> Suspicion | None:
    if (named := elsewhere(rule, other)) is None:
        return None
    required, found = [each.words for each in named[0]], named[1]
    listed = " or ".join(required)
    explanation = either_way(rule, listed, other, found.words)
    # The model knows little geography, so it is told what code has found.
    aside = [(found.at, f"{found.words} (outside {listed})")] if found.is_local and not named[0][0].is_local else []
    texts = spoken(pair, rule), spoken(pair, other, aside)
    signals = _nearness(pair) | {"forbids": rule.is_ban or rule.is_exclusive}
    marked = required, [found.words]
    return Suspicion(
        Topic.PLACE, frozenset(pair.channels), rule, other, texts, Basis.RULE, explanation, marked, signals
    )


def _of_words(pair: Pair, matched: Sequence[Match]) -> Suspicion | None:
    a, b = pair.a, pair.b
    rule, other = sorted((a, b), key=lambda each: (not each.is_ban, not each.is_exclusive, not each.is_duty))
    if place := _of_place(pair, rule, other) or _of_place(pair, other, rule):
        return place
    if _differ_only_in_references(a, b):
        return None
    parties = _other_party(pair, rule, other)
    forbids = rule.is_ban or rule.is_exclusive
    topic = Topic.RULE if parties else _topic(rule, other, agreed=bool(matched))
    if topic is None:
        return None
    marked, explanation = ([_ruling_words(rule)], [_ruling_words(other)]), _opposition(rule, other)
    signals = _nearness(pair) | {
        "forbids": forbids,
        "permits": rule.is_ban and other.said.modality is Modality.MAY,
        "happened": forbids and other.is_past,
        "falls short": rule.is_duty and other.is_reported and falls_short(other),
        "one party's": bool(parties),
        # The same date shows the same event, and not that both tell it alike.
        "agreed figures": any(each.mine.kind is not QuantityKind.DATE for each in matched),
        "stray figures": bool(a.figures and b.figures),
        "no lead": min(pair.among.leads(pair)) < NO_LEAD,
        "two duties": a.is_duty and b.is_duty,
    }
    if topic is Topic.RULE:
        signals |= {name: min(signals[name], CLEAR_LEAD) for name in ("lesser lead", "greater lead")}
    if parties:
        explanation = f"Another party: {either_way(rule, parties[0].firm, other, parties[1].firm)}"
        marked = [parties[0].at.slice(rule.text)], [parties[1].at.slice(other.text)]
        signals |= {"other actor": 0, "other firms": 0}
    first, second = _equalled(pair, matched)[:: 1 if rule is a else -1]
    # To a model, "shall patch" is still to come, and nothing that happened goes against it.
    texts = as_done(first) if signals["falls short"] else first, second
    return Suspicion(topic, frozenset(pair.channels), rule, other, texts, Basis.NLI, explanation, marked, signals)


def _topic(rule: Entry, other: Entry, *, agreed: bool) -> Topic | None:
    """None where the one cannot go against the other."""
    modalities = {rule.said.modality, other.said.modality}
    denied = any(negations(each.text) for each in (rule, other))
    # In a record, "only" describes, and sets no rule.
    binding = rule.is_exclusive and (rule.source.authority > Authority.RECORD or modalities != {Modality.STATEMENT})
    # So does "never", and two records can only differ on the facts.
    told = modalities == {Modality.STATEMENT} and rule.source.authority is other.source.authority is Authority.RECORD
    if (rule.is_ban and not told) or binding:
        return None if _cannot_break(rule, other) else Topic.RULE
    if rule.is_duty:
        return None if (agreed and not denied) or _cannot_break(rule, other) else Topic.RULE
    if rule.is_row or other.is_row or (Modality.MAY in modalities and not denied):
        return None
    return Topic.FACTS


def _differ_only_in_references(a: Entry, b: Entry) -> bool:
    """A model takes "Articles 5 and 6" and "Article 5" for opposites, and so a comma more or less."""
    mine, theirs = (_CITATION.sub(" ", each.text) for each in (a, b))
    return words(mine) == words(theirs) and [each.text for each in a.figures] == [each.text for each in b.figures]


def _is_agreed(pair: Pair, entry: Entry, figure: Quantity, other: Entry) -> bool:
    """Whether the other document has this very figure close by, in what is likelier the real counterpart."""
    near = [each for each in pair.among.rivals(entry, figure.kind) if 0 < abs(each.position - other.position) <= NEARBY]
    return any(figure.same_value(theirs) for each in near if not each.is_row for theirs in each.figures)


def _covers_other_things(rule: Entry, other: Entry) -> bool:
    """A limit on each package says nothing of a whole shipment."""
    subject = terms(rule.said.subject or "")
    return bool(subject) and rule.text.startswith(("No ", "Each ", "Every ")) and subject.isdisjoint(terms(other.text))


def _cannot_break(rule: Entry, other: Entry) -> bool:
    """Pairs in which an NLI model sees a contradiction for no better reason than a "not"."""
    if any(_REFERS_BACK.search(each.text) for each in (rule, other)) or (other.is_row and len(other.figures) > 1):
        return True
    if not (rule.is_ban or rule.is_exclusive):
        return False
    # Code has found no breach of "no more than 5 kg" or "never outside France".
    if rule.said.limits != rule.said.quantities or (rule.places and re.search(r"\b(?:outside|leaves?)\b", rule.text)):
        return True
    denials = [each for each in negations(other.text) if each.slice(other.text).lower() != "without"]
    return rule.is_ban and (other.is_ban or bool(denials and denials[0].start < len(other.text) / 2))


def _of_support(pair: Pair, matched: Sequence[Match]) -> Suspicion | None:
    duty, fact = (pair.a, pair.b) if pair.a.is_duty else (pair.b, pair.a)
    if not duty.is_duty or fact.is_duty or fact.said.modality not in (Modality.STATEMENT, Modality.MAY):
        return None
    if pair.among.are_editions or fact.source.authority is Authority.LAW or (fact.is_row and len(fact.figures) > 1):
        return None
    met = {each.mine: each.theirs for each in matched} if duty is pair.a else {m.theirs: m.mine for m in matched}
    if not may_show(duty, fact, met) or elsewhere(duty, fact):
        return None
    # A figure in a document that sets the standard is a further requirement, however it is put.
    if met and not fact.is_past and fact.source.authority >= max(duty.source.authority, Authority.CONTRACT):
        return None
    explanation = f"What {duty.source.name} requires seems to be shown in {fact.source.name}"
    compared = [f"{in_words(fact, found)} against {in_words(duty, limit)}" for limit, found in met.items()]
    explanation += f": {'; '.join(compared)}." if met else "."
    if any(each.kind is QuantityKind.FREQUENCY and each not in met for each in duty.figures):
        explanation += " It does not show that this is done as often as required."
    signals = _nearness(pair) | {
        "figures met": bool(met),
        "happened": fact.is_past,
        "permits": fact.said.modality is Modality.MAY,
        "outranks": fact.source.authority > duty.source.authority,
        "shared token": bool(duty.tokens & fact.tokens),
    }
    done = as_done(spoken(pair, duty, _without(duty, met)))
    marked = [each.text for each in met], [each.text for each in met.values()]
    basis = Basis.VALUES if met else Basis.NLI
    return Suspicion(
        Topic.SUPPORT,
        frozenset(pair.channels),
        duty,
        fact,
        (done, spoken(pair, fact)),
        basis,
        explanation,
        marked,
        signals,
    )


def _nearness(pair: Pair, kind: QuantityKind | None = None) -> dict[str, float]:
    cast, leads = pair.among.cast, pair.among.leads(pair, kind)
    return {
        "meaning": pair.cosine,
        "words": pair.overlap,
        "lesser lead": min(leads),
        "greater lead": max(leads),
        "same provision": pair.among.are_editions * (1 if pair.a.provision == pair.b.provision else -1),
        # An exception may cover the other statement in words that code did not recognise.
        "an exception": bool(pair.a.said.exceptions) != bool(pair.b.said.exceptions) and not pair.among.are_editions,
        "other actor": cast.other_actor(pair.a, pair.b),
        "other firms": cast.other_firms(pair.a, pair.b),
    }


def _equalled(pair: Pair, matched: Sequence[Match]) -> tuple[str, str]:
    """Code has compared the figures. With them out of the way, a model reads only the rest."""
    a, b = pair.a, pair.b
    twins = {each.theirs: each.mine for each in matched}
    for theirs in b.figures:
        unsure = (mine for mine in a.figures if mine.comparable(theirs) and mine.compare(theirs) is None)
        if theirs not in twins and (mine := next(unsure, None)):
            twins[theirs] = mine
    return spoken(pair, a), spoken(pair, b, [(theirs, mine.text) for theirs, mine in twins.items()])


def _without(duty: Entry, met: dict[Quantity, Quantity]) -> list[tuple[Range, str]]:
    """One report of a yearly test does not say "every year"."""
    return [(with_bound(each), "") for each in duty.figures if each.kind is QuantityKind.FREQUENCY or each in met]


def _is_meant(row: Entry, figure: Quantity, other: Entry) -> bool:
    """Of a row's several dates or sums, a sentence is about the one whose column it names."""
    alike = [each for each in row.figures if each.comparable(figure)]
    return not row.is_row or len(alike) == 1 or bool(terms(clause_of(row, figure)) & other.terms)


def elsewhere(rule: Entry, other: Entry) -> tuple[list[Named], Named] | None:
    """A place or a language that a rule does not allow."""
    if not (rule.is_duty or rule.is_ban or rule.is_exclusive) or other.is_ban:
        return None
    for required, found in ((rule.places, other.places), (languages_in(rule.text), languages_in(other.text))):
        if required and (outside := breach(rule.text, required, found)):
            return required, outside
    return None


def _other_party(pair: Pair, rule: Entry, other: Entry) -> tuple[Naming, Naming] | None:
    """Two firms can each train their staff, but only one owns a thing, pays a cost, or alone may decide."""
    cast = pair.among.cast
    if not (rule.is_exclusive or all(_ONE_PARTYS.search(each.text) for each in (rule, other))):
        return None
    mine, theirs = (cast.actor(each) or cast.bearer(each) for each in (rule, other))
    if not mine or not theirs or mine.firm == theirs.firm or (rule.figures and other.figures):
        return None
    return mine, theirs


def _ruling_words(entry: Entry) -> str:
    cues = [*modal_cues(entry.text), *negations(entry.text)]
    return cues[0].slice(entry.text) if cues and entry.said.modality is not Modality.STATEMENT else ""


def _opposition(rule: Entry, other: Entry) -> str:
    one, two = rule.source.name, other.source.name
    if rule.is_ban:
        does = {Modality.MAY: "allows", Modality.MUST: "requires"}.get(other.said.modality, "describes")
        return f"What {two} {does} seems to be ruled out by {one}."
    if rule.is_duty or rule.is_exclusive:
        return f"What {two} says seems to go against what {one} requires."
    return f"What {one} says and what {two} says seem to exclude one another."
