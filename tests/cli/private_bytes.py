"""Looks for a text anywhere in a file, however it is encoded or packed."""

import gzip
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import NamedTemporaryFile

ZSTD = b"\x28\xb5\x2f\xfd"


def blobs_of(database: bytes) -> Iterator[bytes]:
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(database)
        with closing(sqlite3.connect(file.name)) as connection:
            assert connection.execute("PRAGMA freelist_count").fetchone() == (0,), "it has free pages"
            tables = [name for name, in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            if "chunk" in tables:
                for part, in connection.execute("SELECT id FROM part").fetchall():
                    rows = connection.execute("SELECT data FROM chunk WHERE part = ? ORDER BY position", (part,))
                    yield b"".join(data for data, in rows)
                return
            connection.text_factory = bytes
            for table in tables:
                for row in connection.execute(f"SELECT * FROM {table}"):
                    yield from (value for value in row if isinstance(value, bytes))


def layers_of(content: bytes) -> Iterator[bytes]:
    yield content
    if content.startswith(b"SQLite format 3"):
        for blob in blobs_of(content):
            yield from layers_of(blob)
    elif content.startswith(b"\x1f\x8b"):
        yield from layers_of(gzip.decompress(content))
    elif content.startswith(ZSTD):
        yield from layers_of(subprocess.run(["zstd", "-dc"], input=content, check=True, capture_output=True).stdout)
    elif content.startswith(b"%PDF"):
        yield subprocess.run(["pdftotext", "-", "-"], input=content, check=True, capture_output=True).stdout


def find(path: Path, texts: list[str]) -> list[str]:
    layers = list(layers_of(path.read_bytes()))
    return [text for text in texts
            if any(text.encode(encoding) in layer for layer in layers for encoding in ("utf-8", "utf-16-le"))]
