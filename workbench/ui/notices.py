"""The plain pages for someone who is not let in. They load nothing else, since all else is behind the gate."""

from html import escape
from pathlib import Path

from starlette.responses import HTMLResponse

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title} · Claim Workbench</title>
<style>
  html {{ color-scheme: light dark; font: 15px/1.6 sans-serif }}
  main {{ max-width: 32rem; margin: 15vh auto; padding: 1rem 2rem 2rem; border: 1px solid #8886; border-radius: 8px }}
  h1 {{ font: 600 1.6rem serif }}
  code {{ overflow-wrap: anywhere }}
  input, button {{ font: inherit; padding: .3rem .6rem }}
</style>
<main><p>Claim Workbench</p><h1>{title}</h1>{body}</main>
</html>"""


def token_needed(file: Path, parameters: dict[str, str]) -> HTMLResponse:
    """`parameters` are those of the link that the visitor came by, which the form keeps."""
    kept = "".join(f'<input type="hidden" name="{escape(n)}" value="{escape(v)}">' for n, v in parameters.items())
    body = (
        "<p>Open the link that Claim Workbench printed in the terminal when it started. This browser then remembers "
        f"it.</p><p>Or paste the token from the file <code>{escape(str(file))}</code>:</p>"
        f'<form>{kept}<input name="token" type="password" aria-label="Token" required> <button>Open</button></form>'
    )
    return _page("This app needs its token", body, 401)


def not_admitted(reason: str) -> HTMLResponse:
    return _page("You cannot get in", f'<p>{escape(reason)}</p><p><a href="/auth/logout">Sign out</a></p>', 403)


def provider_down() -> HTMLResponse:
    return _sign_in_failed("Your sign-in provider could not be reached. If that lasts, tell the operator.", 502)


def provider_refused(code: str) -> HTMLResponse:
    """Anyone can write a link that leads here, so no more of it is shown than a code."""
    named = f" ({code})" if code.isidentifier() and len(code) <= 40 else ""
    return _sign_in_failed(f"Your sign-in provider refused the sign-in{named}. Ask its administrator for access.", 403)


def sign_in_incomplete() -> HTMLResponse:
    reason = (
        "Your sign-in provider did not confirm who you are. The attempt may have expired, the provider may be down, "
        "or it may not accept this app’s client secret. If that lasts, tell the operator."
    )
    return _sign_in_failed(reason, 502)


def _sign_in_failed(reason: str, status: int) -> HTMLResponse:
    return _page("You were not signed in", f'<p>{escape(reason)}</p><p><a href="/">Try again</a></p>', status)


def _page(title: str, body: str, status: int) -> HTMLResponse:
    return HTMLResponse(_PAGE.format(title=title, body=body), status, {"Cache-Control": "no-store"})
