"""Zipped checkpoint folders. The whole listing is checked before a byte is written."""

import lzma
import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE
from nlp.core.runs import STATE

_MOST_FILES = 5_000
# Weights hardly shrink, and text to a fifth. Only filler shrinks a hundredfold.
_MOST_SHRINKING, _ALWAYS_FINE_BYTES = 100, 20 * MEGABYTE
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def unpack(archive: Path, folder: Path, megabytes: int | None) -> None:
    """Fill the empty `folder`. zipfile stops at each file's declared size, so the listing cannot lie."""
    try:
        with zipfile.ZipFile(archive) as opened:
            _check_sizes(archive, opened.infolist(), megabytes)
            wanted = [(entry, parts) for entry in opened.infolist() if (parts := _parts(archive, entry))]
            for entry, parts in wanted:
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with opened.open(entry) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
    except _DAMAGE:
        raise UserError("{name} is a damaged or incomplete archive.", name=archive.name) from None


def check_torch_file(path: Path, megabytes: int | None) -> None:
    """torch's files are zips too, and torch unpacks whatever they hold."""
    try:
        with zipfile.ZipFile(path) as opened:
            _check_sizes(path, opened.infolist(), megabytes)
    except _DAMAGE:
        return  # torch's older format is no zip. What is neither, the task's reader refuses.


def _check_sizes(archive: Path, entries: list[zipfile.ZipInfo], megabytes: int | None) -> None:
    size = sum(entry.file_size for entry in entries)
    limit = max(_MOST_SHRINKING * archive.stat().st_size, _ALWAYS_FINE_BYTES)
    if megabytes is not None:
        limit = min(limit, megabytes * MEGABYTE)
    if size > limit or len(entries) > _MOST_FILES:
        raise UserError(
            "{name} would unpack to {size:,} MB in {count:,} files, which is too much for a checkpoint.",
            name=archive.name,
            size=size // MEGABYTE,
            count=len(entries),
        )


def _parts(archive: Path, entry: zipfile.ZipInfo) -> tuple[str, ...]:
    """Where an entry goes, or nothing for one that is of no use. Some Windows tools write backslashes."""
    name = entry.filename.replace("\\", "/")
    parts = PurePosixPath(name).parts
    escapes = name.startswith("/") or ".." in parts or any(PureWindowsPath(part).drive for part in parts)
    if escapes or stat.S_ISLNK(entry.external_attr >> 16):
        raise UserError(
            "{name} holds a path that leads outside its folder: {path}", name=archive.name, path=name[:100]
        )
    useless = any(part.startswith(".") or part in ("__MACOSX", STATE) for part in parts)
    return () if useless or name.endswith("/") else parts
