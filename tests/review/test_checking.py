import json
import zipfile
from pathlib import Path

import pytest

from tests.review.reviewing import BANK, CASE, decide, side, unzipped, zipped
from workbench import WorkbenchError
from workbench.review.pack import layout
from workbench.review.pack.checking import check_pack
from workbench.text.hashing import digest

FIRST_RELEASE = Path(__file__).with_name("data") / "pack-v1.zip"


@pytest.fixture
def files():
    """The pack of `reviewing.GRAPH` as the first release wrote it, which every later one must go on accepting."""
    return unzipped(FIRST_RELEASE.read_bytes())


@pytest.fixture
def problems(tmp_path):
    return lambda files, fingerprint=None: check_pack(zipped(tmp_path / "a.zip", files), fingerprint).problems


def resealed(files):
    """With a manifest that fits, as someone who covers their tracks would leave it."""
    rest = {name: data for name, data in files.items() if name != layout.MANIFEST}
    return rest | {layout.MANIFEST: layout.manifest({name: digest(data) for name, data in rest.items()})}


def replaced(files, named, old, new):
    [name] = [name for name in files if named in name and old in files[name]]
    return files | {name: files[name].replace(old, new)}


def test_a_pack_of_the_first_release_passes():
    check = check_pack(FIRST_RELEASE)
    assert (check.problems, check.case, check.signed_by, check.quotes) == ((), CASE, "Reviewer B", 3)


def test_altering_or_removing_each_file_of_a_new_pack_in_turn_is_named(workbench, reviews, act, problems):
    decide(workbench, "F1", "confirm", "See the act.", evidence=side(workbench, act, BANK).span)
    reviews.sign(CASE, "Reviewer B")
    pack = reviews.export(CASE)
    files = unzipped(pack.data)
    assert (len(files), problems(files, pack.fingerprint.upper())) == (12, ())
    for name, data in files.items():
        middle = len(data) // 2
        flipped = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
        for altered in (data + b"\n", b""):
            assert any(found.startswith(f"{name} was changed") for found in problems(files | {name: altered})), name
        assert problems(files | {name: flipped}), name
        assert f"{name} was removed." in problems({other: files[other] for other in files if other != name})
    assert problems(files | {"../extra.txt": b"x"}) == ("../extra.txt was added.",)


@pytest.mark.parametrize(
    ("named", "old", "new", "message"),
    [
        ("history.json", b'"reject"', b'"accept"', "History entry 4 was changed"),
        ("history.json", b"Wrong period.", b"Right period.", "note of history entry 4"),
        ("history.json", b'"signed"', b'"exported"', "disagree on whether it is signed"),
        ("results/", b"We have a month", b"We have a week", "not the one that history"),
        (".txt", b"within fourteen", b"within nineteen", "is not in “ACT” at characters"),
        (".txt", b"Small firms", b"Large firms", "is not the text that was checked"),
        ("original.md", b"Small firms", b"Large firms", "file of “ACT” is not the one"),
        ("case.json", b'"undecided": [', b'"undecided": ["x", ', "case.json is not what was signed"),
        ("case.json", b'"documents"', b'"papers"', "not in the form"),
    ],
)
def test_a_change_to_the_record_shows_even_under_a_mended_manifest(files, problems, named, old, new, message):
    assert message in " ".join(problems(resealed(replaced(files, named, old, new))))


def test_a_result_or_a_source_that_is_dropped_under_a_mended_manifest_shows(files, problems):
    without_results = {name: data for name, data in files.items() if not name.startswith("results/")}
    assert "of history entry 3 is missing" in " ".join(problems(resealed(without_results)))
    case = json.dumps(json.loads(files["case.json"]) | {"sources": []}).encode()
    assert problems(resealed({n: data for n, data in files.items() if n != "report.pdf"})) == (
        "report.pdf was removed.",
    )
    assert "The source “ACT” is missing." in problems(resealed(files | {"case.json": case}))


@pytest.mark.parametrize("name", layout.REPORTS)
def test_a_report_that_is_edited_under_a_mended_manifest_shows(reviews, problems, tmp_path, name):
    files = unzipped(reviews.export(CASE).data)
    forged = files | {name: files[name] + b" "}
    assert "is not as it was sealed" in problems(resealed(forged))[0]
    unsealed = json.dumps(json.loads(files["history.json"]) | {"seal": None}).encode()
    check = check_pack(zipped(tmp_path / "b.zip", resealed(forged | {"history.json": unsealed})))
    assert check.headline.startswith("The reports were not checked.")


def test_the_reports_of_a_first_release_pack_are_named_as_not_checked_without_its_fingerprint(
    files, problems, tmp_path
):
    forged = resealed(replaced(files, "report.html", b"Rejected by", b"Accepted by"))
    assert check_pack(zipped(tmp_path / "b.zip", forged)).headline.startswith("The reports were not checked.")
    assert "fingerprint is not the one" in problems(forged, digest(files[layout.MANIFEST]))[0]
    with pytest.raises(WorkbenchError, match="fingerprint: "):
        problems(files, "")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_second_file_of_the_same_name_shows(files, tmp_path):
    path = zipped(tmp_path / "a.zip", {"report.html": b"Forged"})
    with zipfile.ZipFile(path, "a") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    assert check_pack(path).problems == ("report.html was added a second time.",)


def test_a_pack_that_was_unpacked_or_zipped_again_in_a_folder_is_the_same_pack(files, problems, tmp_path):
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        archive.extractall(tmp_path / "unpacked")
    assert check_pack(tmp_path / "unpacked") == check_pack(FIRST_RELEASE)
    assert problems({f"pack/{name}": data for name, data in files.items()} | {"__MACOSX/pack/._a": b"x"}) == ()


def test_nothing_is_added_unseen_as_a_file_managers_litter(files, problems, tmp_path):
    assert problems(files | {"__MACOSX/report.html": b"Forged"}) == ("__MACOSX/report.html was added.",)
    check = check_pack(zipped(tmp_path / "b.zip", files | {"results/.DS_Store": b"x"}))
    assert (check.intact, "results/.DS_Store" in check.unchecked[-1]) == (True, True)


def test_a_damaged_archive_is_refused_or_fails_wherever_the_damage_is(tmp_path):
    data, path = FIRST_RELEASE.read_bytes(), tmp_path / "a.zip"
    for damaged in (b"", b"Not a ZIP", data[: len(data) // 2], data[:1000] + bytes(50) + data[1050:]):
        path.write_bytes(damaged)
        with pytest.raises(WorkbenchError, match="damaged"):
            check_pack(path)
    directory, same = data.index(b"PK\x01\x02"), check_pack(FIRST_RELEASE)
    for at in [*range(directory, directory + 56), *range(len(data) - 22, len(data))]:
        path.write_bytes(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :])
        try:
            check = check_pack(path)
        except WorkbenchError:
            continue
        assert check.problems or check == same


def test_what_is_no_pack_of_this_release_is_refused(files, tmp_path):
    newer = replaced(files, "manifest.json", b"manifest.v1", b"manifest.v2")
    for path, message in (
        (tmp_path / "absent.zip", "cannot be opened"),
        (zipped(tmp_path / "other.zip", {"manifest.json": b"{}"}), "no audit pack"),
        (zipped(tmp_path / "newer.zip", newer), "newer release"),
        (zipped(tmp_path / "bzip.zip", files, zipfile.ZIP_BZIP2), "packed in another way"),
    ):
        with pytest.raises(WorkbenchError, match=message):
            check_pack(path)


@pytest.mark.parametrize(
    ("sizes", "message"), [([300], "a file of more than 256 MB"), ([250] * 9, "more than 2 GB"), ([0] * 40, "30 files")]
)
def test_an_oversized_archive_is_refused_by_what_it_declares(tmp_path, monkeypatch, sizes, message):
    monkeypatch.setattr(layout, "MOST_FILES", 30)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for number, megabytes in enumerate(sizes):
            archive.writestr(str(number), b"")
            archive.getinfo(str(number)).file_size = megabytes * 1024**2
    with pytest.raises(WorkbenchError, match=message):
        check_pack(tmp_path / "a.zip")
