"""Whether a claim says more than its source by leaving words out. An NLI model hardly ever notices that."""

import re
from collections.abc import Sequence

from workbench.claims.extraction import Assertion
from workbench.claims.judge.passages import terms
from workbench.results.verification import Aspect, Difference
from workbench.text.modality import Modality, modal_cues
from workbench.text.stems import stems

# A claim keeps a proviso when it has this share of the words that only the proviso has.
KEPT = 0.7
# A fact meets one with this share, since it names its own case: "our clients" for "clients of the entity".
MET = 0.4

_LIMITS_NOTHING = re.compile(
    r"""
      without \s prejudice | notwithstanding | by \s way \s of | exclusive \s of | excluding | but \s not | until
    | (?: where | if | when | whenever | to \s the \s extent ) \s
      (?: any | applicable | appropriate | relevant | available | possible | feasible | practicable | necessary ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WITHOUT_LEAVE = re.compile(
    r"\bwithout\s[^,;.]{0,60}?\b(?:consent|approval|authori[sz]ation|permission)\b", re.IGNORECASE
)
_HEDGED = re.compile(
    r"""\b (?: some | sometimes | certain | generally | normally | usually | in \s principle | as \s a \s rule
             | without (?! \s (?:undue|exception) ) | subject \s to | consent | approval ) \b""",
    re.VERBOSE | re.IGNORECASE,
)
_BINDS = re.compile(r"\b(?:will|only\s(?:if|when|where)|unless)\b")
_NEXT_CLAUSE = re.compile(r";\s(?!provided|except|unless)|,\s(?:and|but)\s(?!only)|\sand,\s")
_ONLY = re.compile(r"\b(?:(?<!not\s)only|solely|exclusively|alone)\b", re.IGNORECASE)
_EVERY = r"\b(?:all|any|each|every)\s"
_SWEEPING = re.compile(rf"{_EVERY}(?!year|quarter|month)(?P<things>[\w-]+)", re.IGNORECASE)


def dropped_proviso(claim: Assertion, source: Assertion, facts: Sequence[Assertion] = ()) -> Difference | None:
    """A condition or exception of a rule, where the claim states the rule flatly and none of the `facts` meets it."""
    if _provisos(claim) or _HEDGED.search(claim.text):
        return None
    if claim.modality is source.modality is Modality.STATEMENT and not _BINDS.search(source.text):
        return None
    left_out = provisos_left_out(claim, source, facts)
    return Difference(aspect=Aspect.CONDITION, claimed="", stated=left_out[0], opposed=False) if left_out else None


def provisos_left_out(claim: Assertion, source: Assertion, facts: Sequence[Assertion] = ()) -> list[str]:
    claimed = terms(claim.text)
    clause = max(_NEXT_CLAUSE.split(source.text), key=lambda each: len(terms(each) & claimed))
    cues = modal_cues(source.text)
    # What stands before the first "shall" governs every clause that shares it.
    lead_in = source.text[: cues[0].start] if cues and not modal_cues(clause) else ""

    def is_left_out(proviso: str) -> bool:
        wanted = terms(proviso) - terms(source.party or "")
        if not wanted:
            return clause.endswith(":")
        own = wanted - terms(source.text.replace(proviso, " ")) or wanted
        met = any(len(wanted & terms(fact.text)) >= MET * len(wanted) for fact in facts)
        return not met and len(own & claimed) < KEPT * len(own)

    return [each for each in _provisos(source) if (each in clause or each in lead_in) and is_left_out(each)]


def widened(claim: Assertion, source: Assertion) -> Difference | None:
    """ "All access" for "all privileged access", or "any contract" for "any contract that exceeds the limit"."""
    claimed = terms(claim.text)
    for sweeping in _SWEEPING.finditer(claim.text):
        things = re.escape(sweeping["things"])
        narrowed = re.search(
            rf"""{_EVERY} (?: (?P<before> [\w-]+ ) \s {things} \b
                            | {things} \s (?: that | which | with | above | over | \w{{3,}}ing ) \s
                              (?P<after> [^\s,;]+ (?: \s [^\s,;]+ ){{0,4}} ) )""",
            source.text,
            re.VERBOSE | re.IGNORECASE,
        )
        if narrowed is None:
            continue
        limit = stems(narrowed["before"] or narrowed["after"])[:2]
        if limit and claimed.isdisjoint(limit):
            return Difference(aspect=Aspect.CONDITION, claimed=sweeping[0], stated=narrowed[0], opposed=False)
    return None


def added_only(claim: Assertion, sources: Sequence[Assertion]) -> Difference | None:
    """An "only" where the sources name a thing and rule nothing else out."""
    only = _ONLY.search(claim.text)
    if only is None or any(_ONLY.search(each.text) or each.modality is Modality.MUST_NOT for each in sources):
        return None
    return Difference(aspect=Aspect.ADDITION, claimed=only[0], stated=None, opposed=False)


def _provisos(assertion: Assertion) -> list[str]:
    leave = _WITHOUT_LEAVE.findall(assertion.text) if assertion.modality is Modality.MUST_NOT else []
    return [each for each in (*assertion.exceptions, *assertion.conditions, *leave) if not _LIMITS_NOTHING.match(each)]
