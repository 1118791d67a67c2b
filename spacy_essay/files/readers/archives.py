"""Zips, including those that Word and Excel files are, opened only as far as is safe."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...errors import EssayError
from .guards import MAX_STREAM_BYTES, MAX_ZIP_FILES, MAX_ZIP_RATIO, MB, check_size, head_of, parsing, size_of

_HARMLESS = 10 * MB
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Allowance:
    """The bytes that one zip, with all the zips inside it, may unpack to."""

    def __init__(self, packed: int) -> None:
        self.left = min(MAX_STREAM_BYTES, 2 * _HARMLESS + MAX_ZIP_RATIO * packed)

    def spend(self, members: list[ZipInfo]) -> None:
        # A member that is a bomb by itself is refused by itself, so that the others are still read.
        size = sum(member.file_size for member in members if not _is_bomb(member))
        check_size(size, MAX_STREAM_BYTES, "The zip", "Unpack it and name the folder.")
        if size > self.left:
            raise _bomb(size)
        self.left -= size


def list_members(archive: ZipFile) -> dict[ZipInfo, str]:
    """The files in a zip with their names, in order."""
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    if len(members) > MAX_ZIP_FILES:
        raise EssayError(f"The zip holds {len(members):,} files; the limit is {MAX_ZIP_FILES:,}.")
    return dict(sorted(((member, _name(member)) for member in members), key=lambda pair: pair[1].split("/")))


@contextmanager
def unpacked(archive: ZipFile, member: ZipInfo, limit: int) -> Iterator[IO[bytes]]:
    """A nameless copy, so that no name in the zip is ever used as a path."""
    check_member(member)
    check_size(member.file_size, limit)
    with SpooledTemporaryFile(_HARMLESS) as copy:
        with parsing("what its zip says it is"), archive.open(member) as packed:
            copyfileobj(packed, copy)
        copy.seek(0)
        yield copy


def check_office_file(file: IO[bytes], limit: int, xml_limit: int) -> None:
    """Refuse what a library, which unpacks whole parts into memory, should not be given."""
    if head_of(file).startswith(_OLD_OFFICE):
        raise EssayError("The file has a password, or is in an old Office format. Save it again without either.")
    packed = size_of(file)
    check_size(packed, limit)
    with ZipFile(file) as archive:
        members = list(list_members(archive))
        for member in members:
            check_member(member)
        Allowance(packed).spend(members)
        check_size(sum(member.file_size for member in members), limit, "Unpacked, the file")
        xml = sum(member.file_size for member in members if member.filename.lower().endswith((".xml", ".rels")))
        check_size(xml, xml_limit, "Without its pictures, the unpacked file")
        # This reads in small steps, and so safely finds a part that is larger than it claims.
        if corrupt := archive.testzip():
            raise BadZipFile(corrupt)


def check_member(member: ZipInfo) -> None:
    if member.flag_bits & _ENCRYPTED:
        raise EssayError("The zip has a password. Unpack it and name the folder.")
    # zipfile puts no bound on what one step of the other methods unpacks.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise EssayError("The zip is packed by an unusual method. Unpack it and name the folder.")
    if _is_bomb(member):
        raise _bomb(member.file_size)


def _is_bomb(member: ZipInfo) -> bool:
    return member.file_size > max(_HARMLESS, MAX_ZIP_RATIO * member.compress_size)


def _bomb(size: int) -> EssayError:
    return EssayError(
        f"This looks like a zip bomb: it would unpack to {size / MB:,.0f} MB, "
        f"beyond the limit of {MAX_ZIP_RATIO} times its size."
    )


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part.strip("."))
