"""Measures the cross-check: what it finds in labelled bundles, and what it costs.

    python -m benchmarks.cross_check --data DIR [quality|speed|editions|checklists]...

DIR holds `bundles/`, `files/` and `law/`. Times are CPU seconds, with the models already loaded.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.plain import Plain, load_plain_models
from workbench import Workbench
from workbench.results.checklist import Outcome
from workbench.results.crosscheck import Finding, FindingKind, Side
from workbench.text.stems import words

OWN_BUNDLES = Path(__file__).resolve().parents[1] / "tests" / "crosscheck" / "data"
AI_ACT = "aiact.32024R1689.oj.en.xhtml", "aiact.02024R1689-20260727.cons.en.xhtml"


@contextmanager
def opened(*files: Path) -> Iterator[tuple[Workbench, list[str]]]:
    """A new home, so that nothing is remembered from an earlier run."""
    with tempfile.TemporaryDirectory() as home, Workbench(home) as workbench:
        yield workbench, [workbench.add(file, extract_claims=False).id for file in files]


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def documents_of(bundle: Path) -> list[Path]:
    return sorted(file for file in bundle.iterdir() if file.suffix in (".md", ".csv"))


def bundles_in(folder: Path) -> list[Path]:
    return sorted(file.parent for file in folder.glob("*/findings.jsonl"))


def reports(finding: Finding, case: dict[str, Any]) -> bool:
    def at(side: Side, wanted: dict[str, Any]) -> bool:
        said = " ".join(words(side.quote.replace(",", " ")))
        return any(
            Path(place["file"]).stem == side.document_name and " ".join(words(place["quote"].replace(",", " "))) in said
            for place in (wanted, *wanted.get("also", ()))
        )

    return any(at(a, case["a"]) and at(b, case["b"]) for a, b in ((finding.a, finding.b), (finding.b, finding.a)))


def quality(data: Path) -> None:
    print("bundle       contradictions  false alarms  look-alikes flagged  support  conflicts called support")
    for bundle in [*bundles_in(data / "bundles"), *bundles_in(OWN_BUNDLES)]:
        with opened(*documents_of(bundle)) as (workbench, ids):
            findings = workbench.cross_check(ids).findings
        cases = [json.loads(line) for line in (bundle / "findings.jsonl").read_text(encoding="utf-8").splitlines()]
        total = Counter(case["kind"] for case in cases)
        hits = Counter((c["kind"], kind) for c in cases for kind in {f.kind for f in findings if reports(f, c)})
        conflict, support = FindingKind
        real = [case for case in cases if case["kind"] == conflict]
        false = sum(each.kind is conflict and not any(reports(each, case) for case in real) for each in findings)
        print(
            f"{bundle.name:12} {hits[conflict, conflict]:8} of {total[conflict]:2} {false:13} "
            f"{hits['none', conflict]:14} of {total['none']:2} {hits[support, support]:3} of {total[support]:2} "
            f"{hits[conflict, support]:25}"
        )


def speed(data: Path) -> None:
    load_plain_models()
    spent: Counter[str] = Counter()
    for bundle in bundles_in(data / "bundles"):
        files, baseline = documents_of(bundle), Plain()
        spent["plain pipeline"] += timed(baseline.cross_check, [baseline.add(file).id for file in files])[1]
        with opened(*files) as (workbench, ids):
            spent["cross-check"] += timed(workbench.cross_check, ids)[1]
    print("; ".join(f"{name}: {seconds:.1f} s" for name, seconds in spent.items()))


def editions(data: Path) -> None:
    with opened(*(data / "law" / name for name in AI_ACT)) as (workbench, ids):
        check, seconds = timed(workbench.cross_check, ids)
        copy = workbench.add(data / "law" / AI_ACT[0], name="copy", extract_claims=False)
        print(f"a renamed copy: {workbench.cross_check([ids[0], copy.id]).summary}")
    print(f"two editions: {seconds:.1f} s. {check.summary}")
    show(check.findings)


def checklists(data: Path) -> None:
    """A row is right with a labelled quote as its evidence, or with nothing found where no evidence is plain."""
    cases = json.loads((OWN_BUNDLES / "checklists.json").read_text(encoding="utf-8"))
    files = sorted({case[side] for case in cases for side in ("act", "contract")})
    with opened(*(data / file for file in files)) as (workbench, added):
        ids = dict(zip(files, added, strict=True))
        for case in cases:
            provision = f"{Path(case['act']).stem}:{case['provision']}"
            grid, seconds = timed(workbench.checklist, provision, [ids[case["contract"]]])
            counts: Counter[str] = Counter()
            for number, row in enumerate(grid.rows, 1):
                plain, arguable = (case[kind].get(str(number), []) for kind in ("plain", "arguable"))
                if (cell := row.cells[0]).outcome is Outcome.NOTHING_FOUND:
                    counts["missed" if plain else "rightly nothing found"] += 1
                else:
                    quoted = any(each in side.quote for side in cell.quotes[:1] for each in plain + arguable)
                    counts["rightly found" if quoted and cell.outcome is Outcome.EVIDENCE_FOUND else "wrong"] += 1
            print(f"{provision} against {case['contract']}: {dict(counts)}, {seconds:.0f} s")


def show(findings: Sequence[Finding]) -> None:
    for each in findings:
        print(f"  {each.kind} {each.confidence} | {each.a.section} | {each.b.section} | {each.explanation}")


def load_models() -> None:
    with opened() as (workbench, _):
        workbench.checks.finder.scope([])
        workbench.checks.judge().nli.load()


def main() -> None:
    parts = {part.__name__: part for part in (quality, speed, editions, checklists)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    load_models()
    for name in arguments.parts or parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
