"""Zips and gzipped files, unpacked within limits into a folder that is always removed."""

import gzip
import re
import stat
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.readers.refusals import as_damage, blaming, require_within
from ctc_engine.specs.dataset import Limits

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
_DAMAGE = (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_LITTER = re.compile(r"(.*/)?(__MACOSX/.*|\.DS_Store|\._[^/]*|Thumbs\.db)")
_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_ZARR_ROOTS = {"zarr.json", ".zgroup", ".zmetadata", ".zarray"}
_ZARR_METADATA = {*_ZARR_ROOTS, ".zattrs"}

_Members = dict[PurePosixPath, ZipInfo]


@contextmanager
def unpacked(sources: Sequence[Source], limits: Limits) -> Iterator[list[Source]]:
    """The sources, with each archive replaced by the data files and Zarr stores in it."""
    if not any(source.head(4).startswith((*_ZIP, _GZIP)) for source in sources):
        yield list(sources)
        return
    with TemporaryDirectory(prefix="ctc-unpacked-") as folder:
        unpacking = _Unpacking(Path(folder), limits)
        yield [found for source in sources for found in unpacking.contents(source)]


class _Unpacking:
    """Counts members and bytes over all the sources."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self._paths = (folder / str(number) for number in count())
        self._limits = limits
        self._members = self._bytes = 0

    def contents(self, source: Source, depth: int = 0) -> list[Source]:
        head = source.head(4)
        is_zip = head.startswith(_ZIP)
        if not (is_zip or head.startswith(_GZIP)):
            return [source]
        with blaming(source.name), as_damage(*_DAMAGE, what="The archive"):
            # A zip may hold zips, and those may hold gzipped files.
            if depth > (1 if is_zip else 2):
                raise _unsafe("It is an archive within an archive within another")
            inside = self._unzip(source) if is_zip else [self._gunzip(source)]
        if depth:
            source.path.unlink()
        return [found for member in inside for found in self.contents(member, depth + 1)]

    def _gunzip(self, source: Source) -> Source:
        with gzip.open(source.path) as stream:
            return Source(self._write(stream, next(self._paths)), source.name)

    def _unzip(self, source: Source) -> list[Source]:
        with ZipFile(source.path) as archive:
            self._members += len(archive.infolist())
            require_within(
                self._limits, "max_zip_members", self._members, "With it, the zips have {} members"
            )
            members = _members(archive)
            self._require_room(sum(info.file_size for info in members.values()))
            roots = {name.parent for name in members if name.name in _ZARR_ROOTS}
            places: dict[PurePosixPath, Path] = {}
            for name, info in sorted(members.items()):
                store = next((folder for folder in reversed(name.parents) if folder in roots), None)
                # Only a store's members keep their names on disk.
                whole = store or name
                place = places.setdefault(whole, next(self._paths))
                with archive.open(info) as stream:
                    self._write(stream, place / name.relative_to(whole))
        if not places:
            raise InputError("no_data", "The zip holds no data file. Check the download.")
        return [Source(place, "/".join([source.name, *name.parts])) for name, place in places.items()]

    def _write(self, stream: IO[bytes] | gzip.GzipFile, path: Path) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as out:
            while block := stream.read(2**20):
                self._require_room(len(block))
                self._bytes += out.write(block)
        return path

    def _require_room(self, more: int) -> None:
        what = "With it, the archives unpack to at least {} bytes"
        require_within(self._limits, "max_unzipped_bytes", self._bytes + more, what)


def _members(archive: ZipFile) -> _Members:
    """The zip's files, once every one is known to be safe to unpack."""
    if _WORKBOOKS.intersection(archive.namelist()):
        raise InputError("unsupported_format", "It is a spreadsheet workbook. Save the sheet as CSV.")
    members: _Members = {}
    for info in archive.infolist():
        # Windows' paths take either slash, and know drives.
        spelled = PureWindowsPath(info.filename)
        if spelled.anchor or ".." in spelled.parts:
            raise _unsafe(f"Its member {info.filename!r} points outside the zip")
        name = PurePosixPath(*spelled.parts)
        if info.filename.endswith(("/", "\\")) or _LITTER.fullmatch(str(name)):
            continue
        _require_plain(info, name)
        # Zarr cannot rewrite a member of a zip, so it appends its metadata again and reads the last.
        if name in members and name.name not in _ZARR_METADATA:
            raise _unsafe(f"It has two members named {info.filename!r}")
        members[name] = info
    if both := members.keys() & {folder for name in members for folder in name.parents}:
        raise _unsafe(f"It has both a file and a folder named {str(min(both))!r}")
    return members


def _require_plain(info: ZipInfo, name: PurePosixPath) -> None:
    lengths = [len(part.encode()) for part in name.parts]
    if not 0 < len(lengths) <= 32 or max(lengths) > 255 or len(bytes(name)) > 900:
        raise _unsafe("A member's name is empty or too long")
    if stat.S_ISLNK(info.external_attr >> 16):
        raise _unsafe(f"Its member {info.filename!r} is a link")
    if info.flag_bits & 1:
        raise _unsafe(f"Its member {info.filename!r} is encrypted")
    # Python cannot bound the memory that the other methods take.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _unsafe(f"Its member {info.filename!r} is compressed by a method other than deflate")
    if info.header_offset < 0:
        raise BadZipFile


def _unsafe(cause: str) -> InputError:
    return InputError("unsafe_archive", f"{cause}. Unpack it yourself, and give the data files.")
