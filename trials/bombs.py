"""Input that is small to send, or within its limit of bytes, and large or slow once it is read."""

import gzip
import io
import json
import tarfile
import zipfile
from collections.abc import Mapping
from typing import Any

KIB, MIB = 1 << 10, 1 << 20
Files = Mapping[str, bytes]


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, file in files.items():
            archive.writestr(path, file)
    return content.getvalue()


def zip_that_understates(path: str, size: int) -> bytes:
    """Its directory says that the file has one byte."""
    return zipped({path: bytes(size)}).replace(size.to_bytes(4, "little"), (1).to_bytes(4, "little"))


def tarred(files: Files) -> bytes:
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path, file in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(file)
            archive.addfile(entry, io.BytesIO(file))
    return gzip.compress(content.getvalue(), compresslevel=1)


def untarred(archive: bytes) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(archive)) as entries:
        return {entry.name: file.read() for entry in entries if (file := entries.extractfile(entry))}


def nested(depth: int) -> bytes:
    return b"[" * depth + b"]" * depth


def crowd(size: int) -> bytes:
    """A JSON array of just under `size` bytes, whose values each take many times their text."""
    return b"[" + b'{"":0},' * (size // 7 - 100) + b"0]"


def padded(fields: dict[str, Any], size: int) -> bytes:
    return json.dumps(fields).encode().ljust(size)


def aliases(levels: int) -> bytes:
    """YAML that expands to 10 to the power of `levels` values."""
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else 'x'] * 10)}]\n" for n in range(levels)]
    return "".join(lines).encode()


def echoes(size: int) -> bytes:
    """YAML that repeats one text to `size` bytes."""
    return b"a: &a %s\nb: [%s]" % (b"x" * (size // 2000), b"*a, " * 2000)


def front_matter(yaml: bytes) -> bytes:
    return b"---\nname: sample\ndescription: A sample.\n" + yaml + b"\n---\n"
