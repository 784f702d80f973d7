"""Download the publishers' current files, and list them in a DATASET.toml."""

import datetime
import json
import os
import re
import tomllib
from collections.abc import Iterable
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
import tomli_w
from filelock import FileLock

from kg.downloads import download
from kg.errors import KgError
from kg.home import replacing, sha256
from kg.loaders.formats.registry import is_obo, open_table
from kg.loaders.inputs.cohorts import is_collection, phenopacket_files
from kg.loaders.readers.ontology import read_ontology
from kg.loaders.reading.cells import date_in
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from kg.names import listed
from kg.progress import log, step

KEY_VARIABLE = "OMIM_API_KEY"


def addresses() -> dict[str, Any]:
    """The files of each source, with how they are loaded."""
    return tomllib.loads(Path(__file__).with_name("publishers.toml").read_text(encoding="utf-8"))


def fetch(
    folder: str | os.PathLike[str] = "kg-data", sources: Iterable[str] = (), mirror: str | None = None
) -> pd.DataFrame:
    """Bring `folder` up to date, and return a row per file. OMIM's files need the user's key in OMIM_API_KEY.

    With `mirror`, https://HOST/PATH is asked for as MIRROR/HOST/PATH.
    """
    publishers = addresses()
    key = os.environ.get(KEY_VARIABLE, "").strip()
    wanted = [name.lower() for name in listed(sources)]
    if unknown := set(wanted) - set(publishers):
        raise KgError(f"There is no source {min(unknown)!r}: choose from {', '.join(publishers)}.")
    if "omim" in wanted and not key:
        raise KgError(f"OMIM's files need your own key: set {KEY_VARIABLE}.")
    folder = Path(folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    record_file, rows, failures = folder / "fetched.json", [], []
    with FileLock(folder / ".lock"):
        records = json.loads(record_file.read_text(encoding="utf-8")) if record_file.exists() else {}
        for name in wanted or [name for name in publishers if key or name != "omim"]:
            try:
                # A source's files belong together, so the list takes all of them or none.
                known = {record["url"]: record for record in records.get(name, [])}
                records[name] = [_get(folder, file, known.get(file["url"]), key, mirror) for file in publishers[name]]
                rows += [{"source": name, **record} for record in records[name]]
            except KgError as error:
                failures.append(str(error))
                log.warning("%s", error)
        _write(record_file, json.dumps(records, indent=1))
        if records:
            _write(folder / "DATASET.toml", tomli_w.dumps(_dataset(publishers, records)))
    if failures:
        raise KgError(f"{len(failures)} of the sources failed, and keep their earlier files: run `kg fetch` again.")
    return pd.DataFrame(rows)[["source", "file", "date", "fetched", "sha256"]]


def _write(file: Path, text: str) -> None:
    with replacing(file) as temporary:
        temporary.write_text(text, encoding="utf-8")


def _dataset(publishers: dict[str, Any], records: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    tables: dict[str, list[dict[str, Any]]] = {}
    for name, files in publishers.items():
        fetched = {record["url"]: record for record in records.get(name, [])}
        for file, record in ((file, fetched[file["url"]]) for file in files if file["url"] in fetched):
            for kind, options in file["load"].items():
                dated = (
                    {"release": options["release"].format(date=records[name][0]["date"])}
                    if "release" in options
                    else {}
                )
                origin = {key: record[key] for key in ("file", "sha256", "url", "fetched")}
                tables.setdefault(kind, []).append({**origin, **options, **dated})
    return tables


def _get(
    folder: Path, file: dict[str, Any], known: dict[str, str] | None, key: str, mirror: str | None
) -> dict[str, str]:
    """The record of the current file, which is downloaded unless the server says that ours is still it."""
    name = file["url"].rpartition("/")[2]
    url = file["url"].replace("{key}", quote(key, safe=""))
    url = f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url
    is_whole = (
        known is not None and (folder / known["file"]).exists() and sha256(folder / known["file"]) == known["sha256"]
    )
    conditions = {"If-None-Match": known["etag"], "If-Modified-Since": known["modified"]} if known and is_whole else {}
    partial = folder / ".partial" / name
    partial.parent.mkdir(exist_ok=True)
    try:
        with step(f"Fetching {name}"):
            headers = download(url, {header: value for header, value in conditions.items() if value}, partial)
        if known and is_whole and (headers is None or sha256(partial) == known["sha256"]):
            return known
        assert headers is not None
        today, checksum = datetime.date.today().isoformat(), sha256(partial)
        date = _checked_date(Source(partial), next(iter(file["load"]))) or _day(headers["modified"]) or today
        # Earlier releases keep their files, so that an earlier list still builds.
        target = Path(f"{date}-{checksum[:8]}", name)
        (folder / target.parent).mkdir(exist_ok=True)
        partial.replace(folder / target)
        return {
            "url": file["url"],
            "file": target.as_posix(),
            "sha256": checksum,
            "date": date,
            "fetched": today,
            **headers,
        }
    except InputError as error:
        raise KgError(str(error)) from None
    finally:
        partial.unlink(missing_ok=True)


def _checked_date(source: Source, kind: str) -> str | None:
    """Read the file through, so that an error page or a cut-off archive is never kept. Return its date."""
    if is_obo(source) or kind == "ontology":
        return read_ontology(source).date
    if kind == "cases":
        if not is_collection(source) or not sum(1 for _ in phenopacket_files(source)):
            raise InputError(f"{source.name} is no archive of phenopackets: the download probably failed.")
        return None
    table = open_table(source, kind)
    for _ in source.blocks():
        pass
    return table.stated_date()


def _day(http_date: str) -> str | None:
    return (
        date_in(parsedate_to_datetime(http_date).isoformat())
        if re.search(r"\d\d \w{3} \d{4} \d\d:", http_date)
        else None
    )
