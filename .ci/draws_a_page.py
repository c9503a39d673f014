"""Starts the given `workbench` command, and fails unless Chromium shows the demo's review."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import stamina
from playwright.sync_api import sync_playwright

PATIENCE_SECONDS = 120

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
address = f"http://127.0.0.1:{port}"

with subprocess.Popen([sys.argv[1], "serve", "--port", str(port), "--no-browser"]) as server:
    try:
        stamina.RetryingCaller(attempts=None, timeout=PATIENCE_SECONDS)(httpx.TransportError, httpx.get, address)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            page.goto(f"{address}/review?case=demo&token={Path(os.environ['WORKBENCH_HOME'], 'token').read_text()}")
            page.get_by_text("Of 6 conclusions").first.wait_for(timeout=PATIENCE_SECONDS * 1000)
    finally:
        server.terminate()
print("The installed app draws its Review page.")
