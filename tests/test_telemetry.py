import os
import subprocess
import sys

from PIL import Image, ImageDraw

# Stands in for onnxruntime, so that it cannot call out even when the order is wrong.
READ_A_SCAN = """
import os, sys

class Watch:
    def find_spec(self, name, path=None, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
from workbench import Workbench
Workbench().add(sys.argv[1])
"""


def test_onnxruntime_is_told_to_send_nothing_before_a_scan_loads_it(tmp_path):
    page = Image.new("RGB", (600, 800), "white")
    ImageDraw.Draw(page).text((50, 50), "The Supplier shall keep records.", fill="black", font_size=24)
    page.save(tmp_path / "scan.pdf")
    command = [sys.executable, "-c", READ_A_SCAN, tmp_path / "scan.pdf"]
    ran = subprocess.run(command, env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"}, capture_output=True, text=True)
    assert ran.stdout.strip() == "1", ran.stderr


def test_hugging_faces_client_and_its_native_downloader_are_told_to_send_nothing():
    switches = ("HF_HUB_DISABLE_TELEMETRY", "HF_XET_TELEMETRY_ENABLED")
    asking = (
        "import os, workbench; from huggingface_hub import constants;"
        f"print(constants.{switches[0]}, os.environ['{switches[1]}'])"
    )
    environment = {name: value for name, value in os.environ.items() if name not in switches}
    ran = subprocess.run([sys.executable, "-c", asking], env=environment, capture_output=True, text=True)
    assert ran.stdout.split() == ["True", "false"], ran.stderr
