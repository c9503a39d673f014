from PIL import Image, ImageDraw

from workbench.reading.pdf import ocr


def test_a_scan_is_read_without_the_engines_downloader(monkeypatch):
    asked = []
    monkeypatch.setattr("rapidocr.utils.download_file.DownloadFile.run", asked.append)
    picture = Image.new("RGB", (400, 200), "white")
    ImageDraw.Draw(picture).text((20, 80), "Invoice 118", fill="black", font_size=40)
    ocr._engine.cache_clear()
    assert [line.text for line in ocr.read_picture(picture, 1).lines] == ["Invoice 118"]
    assert asked == []
