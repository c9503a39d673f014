import zipfile
from io import BytesIO

import pytest

from workbench import WorkbenchError
from workbench.checklists.suppliers import packed, supplier_files, unpacked
from workbench.library.intake import Upload
from workbench.settings.reading import ReadingSettings


def zipped(files):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def sorted_out(files, **limits):
    return supplier_files([Upload(file_name="all.zip", data=zipped(files))], ReadingSettings(**limits))


@pytest.mark.parametrize(
    ("names", "suppliers"),
    [
        (["North/terms.md", "North/annexes/a.md", "South\\terms.md", "West.md"], ["North", "North", "South", "West"]),
        (["2026/North/terms.md", "2026/South/terms.md", "2026/West.md"], ["North", "South", "West"]),
        (["2026/North/terms.md", "2026/South/terms.md", "West.md"], ["North", "South", "West"]),
        (["North/terms.md", "North/annexes/a.md", "West.md"], ["North", "North", "West"]),
        (["North/terms.md", "__MACOSX/North/._terms.md", "North/~$terms.docx", "North/Thumbs.db"], ["North"]),
    ],
)
def test_a_folder_is_a_supplier(names, suppliers):
    files = sorted_out(dict.fromkeys(names, "Text."))
    assert [each.supplier for each in files] == suppliers
    assert unpacked(packed(files)) == files


def test_folders_of_one_name_in_two_zip_files_are_two_suppliers():
    sent = [Upload(file_name=f"{name}.zip", data=zipped({"contracts/terms.md": name})) for name in ("North", "South")]
    assert [each.supplier for each in supplier_files(sent, ReadingSettings())] == [
        "North - contracts",
        "South - contracts",
    ]


def test_two_zip_files_of_one_name_are_two_suppliers(no_models, workbench, tmp_path):
    for name in ("North", "South"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "contracts.zip").write_bytes(zipped({"contracts/terms.md": f"{name} charges fees."}))
    added = workbench.add_suppliers(sorted(tmp_path.glob("*/contracts.zip")))
    assert list(added.suppliers) == ["contracts - contracts", "contracts (2) - contracts"]


def test_a_later_batchs_folder_of_the_same_name_is_another_supplier(no_models, workbench, tmp_path):
    def send(text):
        (tmp_path / "contracts.zip").write_bytes(zipped({"contracts/terms.md": text, "contracts/x.pdf": "%PDF"}))
        return workbench.add_suppliers([tmp_path / "contracts.zip"], case="acme").suppliers

    north, south = send("North keeps backups for a year."), send("South keeps backups for a year.")
    assert (list(north), list(south)) == (["contracts"], ["contracts (2)"])
    assert len({document.series_id for document in workbench.documents(case="acme")}) == 2
    assert (send("North keeps backups for a year."), send("South keeps backups for a year.")) == (north, south)


def test_a_zip_that_is_too_large_or_damaged_is_refused():
    with pytest.raises(WorkbenchError, match="unpacks to more than 1 MB"):
        sorted_out({"a.txt": " " * 600_000, "b.txt": " " * 600_000}, max_unpacked_bytes=1024**2)
    with pytest.raises(WorkbenchError, match="more than 1,000 files"):
        sorted_out({f"{number}.txt": "" for number in range(1001)})
    with pytest.raises(WorkbenchError, match="damaged"):
        supplier_files([Upload(file_name="all.zip", data=b"PK\x03\x04")], ReadingSettings())


def test_namesakes_stay_apart_a_bad_file_fails_alone_and_a_second_batch_brings_versions(no_models, workbench, tmp_path):
    for name, text in {
        "North/terms.md": "Fees are due.",
        "South/terms.md": "Fees are late.",
        "South/x.pdf": "%PDF",
    }.items():
        (path := tmp_path / "batch" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    first = workbench.add_suppliers([tmp_path / "batch"], case="acme")
    assert [workbench.lookups.document(id_).name for [id_] in first.suppliers.values()] == [
        "North - terms",
        "South - terms",
    ]
    assert len(first.left_out) == 1 and "x.pdf" in first.left_out[0]
    (tmp_path / "more.zip").write_bytes(zipped({"North/terms.md": "Fees are waived."}))
    [later] = workbench.add_suppliers([tmp_path / "more.zip"], case="acme", same_suppliers=True).suppliers["North"]
    assert (
        workbench.lookups.document(later).series_id == workbench.lookups.document(first.suppliers["North"][0]).series_id
    )


@pytest.mark.parametrize("written", ["Mu\u0308ller".encode(), "Müller".encode("cp850")])
def test_a_name_that_finder_or_explorer_packed_keeps_its_letters(written):
    stand_in = "X" * len(written)
    data = zipped({f"{stand_in}/terms.md": "Text."}).replace(stand_in.encode(), written)
    assert supplier_files([Upload(file_name="all.zip", data=data)], ReadingSettings())[0].supplier == "Müller"


def test_a_supplier_with_no_readable_file_is_named_first(no_models, workbench):
    added = workbench.add_suppliers(
        sorted_out({"North/x.pdf": "%PDF", "North/terms.md": "Due.", "South/x.pdf": "%PDF"})
    )
    assert list(added.suppliers) == ["North"]
    assert [said[:11] for said in added.left_out] == ["South: none", "North: a fi", "South: a fi"]
