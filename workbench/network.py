"""The one way to call a configured address: with the system's certificates and its proxy settings."""

import os
import ssl
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore
from socksio import SOCKSError

from workbench.errors import WorkbenchError

CALL_FAULTS = (httpx.HTTPError, httpx.InvalidURL, SOCKSError)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def client_for(address: str, **options: Any) -> httpx.Client:
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if file := os.environ.get("SSL_CERT_FILE"):  # The stores of Windows and macOS would not look there.
        try:
            certificates.load_verify_locations(file)
        except OSError as error:
            raise WorkbenchError(f"SSL_CERT_FILE: {file} holds no certificate. Correct or unset it.") from error
    try:
        return httpx.Client(verify=certificates, proxy=_proxy_for(address), trust_env=False, **options)
    except (ValueError, httpx.InvalidURL):  # Its message may hold the proxy's password.
        raise WorkbenchError(
            "The system's proxy cannot be used. Set HTTPS_PROXY to an address that begins with http:// or socks5://."
        ) from None


def _proxy_for(address: str) -> str | None:
    """httpx's own choice ignores the exceptions that Windows and macOS keep, and fails on a proxy that it won't use."""
    parts = urlsplit(address)
    # A proxy would carry a local model's prompts off the machine.
    if is_loopback(parts.hostname or "") or proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
