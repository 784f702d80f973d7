"""Download one file politely: say who asks, back off when told to, and go on from where a transfer broke."""

import logging
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from kg.errors import KgError
from kg.version import VERSION

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 300
MAX_DOWNLOAD_BYTES = 8 * 2**30
RETRY = Retry(
    total=ATTEMPTS - 1,
    backoff_factor=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    retry_after_max=LONGEST_WAIT_SECONDS,
    raise_on_status=False,
)


def download(url: str, conditions: dict[str, str], target: Path) -> dict[str, str] | None:
    """Write the file, and return its `etag` and when it was `modified`; or None if `conditions` say that we have it."""
    # The address may hold the user's key, so nothing that quotes it may reach a log or an error.
    for chatty in ("urllib3.connectionpool", "urllib3.connection", "urllib3.util.retry", "urllib3.poolmanager"):
        logging.getLogger(chatty).disabled = True
    target.unlink(missing_ok=True)
    validators = {"etag": "", "modified": ""}
    with requests.Session() as session:
        session.headers.update({"User-Agent": f"genekg/{VERSION}", "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        for _ in range(ATTEMPTS):
            validator = validators["etag"] or validators["modified"]
            can_resume = validator and target.exists()
            headers = {"Range": f"bytes={target.stat().st_size}-", "If-Range": validator} if can_resume else conditions
            try:
                response = session.get(url, headers=headers, stream=True, timeout=60)
            except requests.RequestException as error:
                raise _failure(target, type(error).__name__) from None
            with response:
                if response.status_code == 304 and conditions:
                    return None
                if response.status_code not in (200, 206):
                    raise _failure(target, f"HTTP {response.status_code}")
                validators = {
                    "etag": response.headers.get("ETag", ""),
                    "modified": response.headers.get("Last-Modified", ""),
                }
                if _received_whole(response, target):
                    return validators
    raise _failure(target, "the transfer keeps breaking")


def _received_whole(response: requests.Response, target: Path) -> bool:
    with target.open("ab" if response.status_code == 206 else "wb") as output:
        try:
            for chunk in response.iter_content(2**16):
                output.write(chunk)
                if output.tell() > MAX_DOWNLOAD_BYTES:
                    raise KgError(f"{target.name} is larger than the limit of {MAX_DOWNLOAD_BYTES // 2**30} GB.")
        except requests.RequestException:
            return False
    return True


def _failure(target: Path, problem: str) -> KgError:
    return KgError(f"Could not download {target.name} ({problem}).")
