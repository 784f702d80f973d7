"""A file's text, however it is compressed or encoded."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from kg.loaders.reading.cells import plain
from kg.loaders.reading.report import InputError

MAX_TEXT_BYTES = 16 * 2**30  # NCBI's gene2go for all species is the largest file that users bring
MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_LINE_BYTES = 4 * 2**20
BLOCK = 16 * 2**20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
NOTES_SHEET = re.compile(r"(?i)read.?me|notes?|legends?|about|info(rmation)?|contents|index|cover|description|metadata")


@dataclass(frozen=True)
class Source:
    """A file on disk, or the `content` of one that was pasted or uploaded."""

    path: Path
    content: bytes | None = None

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.path.name

    @cached_property
    def notes(self) -> set[str]:
        """The choices made in reading the file, which its user should hear of."""
        return set()

    def blocks(self) -> Iterator[str]:
        """The text in pieces that end at line ends, every kind of which becomes a newline."""
        try:
            with ExitStack() as stack:
                yield from self._blocks(stack)
        except FileNotFoundError:
            raise InputError(f"There is no file {self.path}.") from None
        except (IsADirectoryError, PermissionError) as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        except UnicodeError:
            raise InputError(f"{self.name} mixes text encodings: save it as UTF-8.") from None
        except InputError:
            raise
        except Exception as error:  # each decompressor that xopen may choose has errors of its own
            raise InputError(f"{self.name} is damaged or cut short ({error}): get a new copy.") from None

    def text(self) -> str:
        """The whole of a file that is not streamed."""
        pieces, size = [], 0
        for block in self.blocks():
            size += len(block)
            if size > MAX_DOCUMENT_BYTES:
                raise self._too_large(MAX_DOCUMENT_BYTES)
            pieces.append(block)
        return "".join(pieces)

    @cached_property
    def _held(self) -> bytes | None:
        """A pipe is kept in memory, as recognising a file reads it more than once."""
        if self.content is not None or self.path.is_file():
            return self.content
        with self.path.open("rb") as pipe:
            content = pipe.read(MAX_DOCUMENT_BYTES + 1)
        if len(content) > MAX_DOCUMENT_BYTES:
            raise self._too_large(MAX_DOCUMENT_BYTES)
        return content

    def _blocks(self, stack: ExitStack) -> Iterator[str]:
        import charset_normalizer

        raw: IO[bytes] = self.path.open("rb") if self._held is None else io.BytesIO(self._held)
        stack.enter_context(raw)
        packed_size = raw.seek(0, io.SEEK_END)
        if packed_size > MAX_TEXT_BYTES:
            raise self._too_large(MAX_TEXT_BYTES)
        head = self._unpacked(raw, stack).read(BLOCK)
        # How far one block took us into the file tells its unpacked size, before the rest is unpacked.
        # Decompressors read ahead, so the estimate errs low.
        if len(head) == BLOCK and BLOCK * packed_size / max(raw.tell(), 1) > MAX_TEXT_BYTES:
            raise self._too_large(MAX_TEXT_BYTES)
        if len(head) == BLOCK:
            head = head.rstrip(bytes(range(128, 256)))  # the block may end within a character
        # Nothing is sampled for "mess": tables look messy, and valid UTF-8 would lose to cp1252.
        match = charset_normalizer.from_bytes(head, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100).best()
        if match is None or "\0" in str(match):
            raise InputError(f"{self.name} is not a text file or a spreadsheet: save it as UTF-8 text or .xlsx.")
        if str(match)[:200].lstrip().lower().startswith(("<!doctype html", "<html")):
            raise InputError(f"{self.name} is a web page, not data: the download probably failed.")
        stream = io.TextIOWrapper(self._unpacked(raw, stack), encoding=match.encoding)
        size = 0
        while block := stream.read(BLOCK):
            rest = stream.readline(MAX_LINE_BYTES)
            size += len(block) + len(rest)
            if len(rest) == MAX_LINE_BYTES:
                raise InputError(f"{self.name} has a line longer than the limit of {MAX_LINE_BYTES // 2**20} MB.")
            if size > MAX_TEXT_BYTES:
                raise self._too_large(MAX_TEXT_BYTES)
            yield plain(block + rest)

    def _unpacked(self, raw: IO[bytes], stack: ExitStack) -> Any:
        from xopen import xopen

        raw.seek(0)
        signature = raw.read(4)
        raw.seek(0)
        if signature == OLD_EXCEL_SIGNATURE:
            return self._first_sheet(raw)
        if signature != b"PK\x03\x04":
            return stack.enter_context(xopen(io.BufferedReader(_Unnamed(raw)), "rb", threads=0))
        archive = stack.enter_context(zipfile.ZipFile(raw))
        members = [entry for entry in archive.infolist() if not entry.is_dir() and "__MACOSX" not in entry.filename]
        if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            if sum(entry.file_size for entry in members) > MAX_DOCUMENT_BYTES:
                raise self._too_large(MAX_DOCUMENT_BYTES)
            return self._first_sheet(raw)
        members = [entry for entry in members if "Homo_sapiens" in entry.filename] or members
        if len(members) != 1:
            raise InputError(f"{self.name} holds {len(members)} files: unpack it and give the one that you mean.")
        if members[0].file_size > MAX_TEXT_BYTES:
            raise self._too_large(MAX_TEXT_BYTES)
        return stack.enter_context(archive.open(members[0]))

    def _first_sheet(self, raw: IO[bytes]) -> io.BytesIO:
        """The first sheet that has cells, as tab-separated text. Sheets named as notes come last."""
        from python_calamine import CalamineError, CalamineWorkbook

        raw.seek(0)
        try:
            workbook = CalamineWorkbook.from_filelike(raw)
            names = sorted(workbook.sheet_names, key=lambda name: bool(NOTES_SHEET.fullmatch(name.strip())))
            sheets = ((name, workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()) for name in names)
            name, rows = next((sheet for sheet in sheets if sheet[1]), ("", []))
        except CalamineError as error:
            raise InputError(f"{self.name} is not a readable spreadsheet ({error}).") from None
        if len(names) > 1:
            self.notes.add(f"of the workbook's {len(names)} sheets, only {name!r} is read")
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows(
            [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row] for row in rows
        )
        return io.BytesIO(text.getvalue().encode())

    def _too_large(self, limit: int) -> InputError:
        return InputError(f"{self.name} is larger than the limit of {limit / 2**30:g} GB, unpacked.")


class _Unnamed(io.RawIOBase):
    """A view of a stream without its name, so that xopen goes by content: browsers unpack a file and keep `.gz`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
