"""Writes version 6 of the nettrace format, by NetTraceFormat.md and UniversalProviders.md in microsoft/perfview."""

import io
import struct
from collections.abc import Iterator, Sequence

END, TRACE, EVENTS, METADATA, SEQUENCE_POINT, STACKS, THREADS, REMOVED_THREADS, LABELS = range(9)
VARUINT, UTF8 = b"\x15", b"\x17"
START_TICKS = 5_000_000_000

Fields = Sequence[tuple[str, bytes]]


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def text(value: str) -> bytes:
    return varint(len(value.encode())) + value.encode()


def sized(content: bytes) -> bytes:
    return struct.pack("<H", len(content)) + content


def block(kind: int, content: bytes = b"") -> bytes:
    return struct.pack("<I", kind << 24 | len(content)) + content


def header(properties: dict[str, int], clock: bytes = b"") -> bytes:
    clock = clock or struct.pack("<8HqqI", 2025, 11, 2, 4, 12, 0, 0, 0, START_TICKS, 10**9, 8)
    pairs = b"".join(text(key) + text(str(value)) for key, value in properties.items())
    return b"Nettrace" + struct.pack("<III", 0, 6, 0) + block(TRACE, clock + struct.pack("<I", len(properties)) + pairs)


def describe(fields: Fields) -> bytes:
    return struct.pack("<H", len(fields)) + b"".join(sized(text(name) + kind) for name, kind in fields)


def metadata(number: int, provider: str, event_id: int, name: str, fields: Fields, options: bytes = b"") -> bytes:
    row = varint(number) + text(provider) + varint(event_id) + text(name) + describe(fields) + sized(options)
    return block(METADATA, sized(b"") + sized(row))


def thread(index: int, pid: int, tid: int, name: str = "") -> bytes:
    named = b"\1" + text(name) if name else b""
    return block(THREADS, sized(varint(index) + b"\2" + varint(pid) + b"\3" + varint(tid) + named))


def stack(number: int, addresses: Sequence[int]) -> bytes:
    return block(STACKS, struct.pack(f"<III{len(addresses)}Q", number, 1, 8 * len(addresses), *addresses))


def event(kind: int, sequence: int, thread_index: int, ticks: int, payload: bytes, *, writer: int = 0,
          stack_id: int = 0, labels: int = 0, compressed: bool = True) -> bytes:
    if compressed:
        numbers = kind, sequence - 1, writer, 0, thread_index, stack_id, ticks, labels, len(payload)
        row = b"\x9f" + b"".join(map(varint, numbers)) + payload
    else:
        row = struct.pack("<IIIQQIIQII", 48 + len(payload), kind, sequence, thread_index, writer, 0, stack_id, ticks,
                          labels, len(payload)) + payload
    return block(EVENTS, struct.pack("<HHQQ", 20, compressed, ticks, ticks) + row)


class Universal:
    """A recording of the whole machine, laid out as `dotnet-trace collect-linux` lays it out."""

    KINDS = {
        "cpu": (1, "Value"), "cswitch": (2, "Value"),
        "ExistingProcess": (0, "NamespaceId Name NamespaceName"),
        "ProcessCreate": (1, "NamespaceId Name NamespaceName"),
        "ProcessMapping": (3, "Id StartAddress EndAddress FileOffset FileName MetadataId"),
        "ProcessSymbol": (4, "Id MappingId StartAddress EndAddress Name"),
        "ProcessMappingUnload": (6, "Id StartAddress EndAddress"),
    }

    def __init__(self, period_ns: int) -> None:
        self.content = header({"HardwareThreadCount": 4, "ExpectedCPUSamplingRate": period_ns}) + thread(0, 0, 0)
        self.count = 0
        for number, (name, (event_id, fields)) in enumerate(self.KINDS.items(), 1):
            provider = "Universal.Events" if name.islower() else "Universal.System"
            self.content += metadata(number, provider, event_id, name,
                                     [(field, UTF8 if field.endswith("Name") else VARUINT) for field in fields.split()])

    def add(self, name: str, pid: int, tid: int, ms: float, *values: int | str, frames: Sequence[int] = ()) -> None:
        self.count += 1
        payload = b"".join(varint(value) if isinstance(value, int) else sized(value.encode()) for value in values)
        self.content += thread(self.count, pid, tid) + stack(self.count, frames) + event(
            list(self.KINDS).index(name) + 1, self.count, self.count, START_TICKS + round(ms * 1e6), payload,
            stack_id=self.count if frames else 0)

    def finish(self) -> bytes:
        return self.content + block(END)


class Reader(io.BytesIO):
    def number(self, size: int) -> int:
        return int.from_bytes(self.read(size), "little")

    def varint(self) -> int:
        byte = self.number(1)
        return byte if byte < 128 else byte & 127 | self.varint() << 7

    def utf16(self) -> str:
        return b"".join(iter(lambda: self.read(2), b"\0\0")).decode("utf-16-le")

    def has_more(self) -> bool:
        return self.tell() < self.getbuffer().nbytes

    def fields(self) -> Fields:
        found = []
        for _ in range(self.number(4)):
            kind = self.number(4)
            members = describe(self.fields()) if kind == 1 else b""
            found.append((self.utf16(), bytes([kind]) + members))
        return found

    def tagged_fields(self) -> Fields:
        found = []
        for _ in range(self.number(4)):
            field = Reader(self.read(self.number(4) - 4))
            name, kinds = field.utf16(), [field.number(4)]
            kinds += [field.number(4)] if kinds == [19] else []
            found.append((name, bytes(kinds) + (describe(field.tagged_fields()) if kinds[-1] == 1 else b"")))
        return found

    def rows(self) -> Iterator[tuple[int, int, int, int, int, int, bytes, bytes, bytes]]:
        self.seek(self.number(2))
        kind = sequence = writer = subject = stack_id = ticks = size = 0
        activity = related = bytes(16)
        while self.has_more():
            flags = self.number(1)
            kind = self.varint() if flags & 1 else kind
            if flags & 2:
                sequence, writer, _ = (sequence + self.varint()) % 2**32, self.varint(), self.varint()
            sequence += kind != 0
            subject = self.varint() if flags & 4 else subject
            stack_id = self.varint() if flags & 8 else stack_id
            ticks = (ticks + self.varint()) % 2**64
            activity = self.read(16) if flags & 16 else activity
            related = self.read(16) if flags & 32 else related
            size = self.varint() if flags & 128 else size
            yield kind, sequence % 2**32, writer, subject, stack_id, ticks, activity, related, self.read(size)


def convert_metadata(row: Reader) -> bytes:
    number, provider, event_id, name = row.number(4), row.utf16(), row.number(4), row.utf16()
    options = b"\3" + row.read(8) + b"\x09" + row.read(4)[:1] + b"\x08" + row.read(4)[:1]
    fields = row.fields()
    while row.has_more():
        size, tag = row.number(4), row.number(1)
        content = Reader(row.read(size))
        fields = content.tagged_fields() if tag == 2 else fields
        options += b"\1" + content.read() if tag == 1 else b""
    return metadata(number, provider, event_id, name, fields, options)


def convert(original: bytes) -> bytes:
    """Returns the same trace in version 6. The index of a thread is its id plus one."""
    old = Reader(original)
    old.seek(original.index(b"Trace\6") + 6)
    clock, pid, processors, period = old.read(36), old.number(4), old.number(4), old.number(4)
    parts = [header({"ProcessId": pid, "HardwareThreadCount": processors, "ExpectedCPUSamplingRate": period}, clock)]
    known: set[int] = set()

    def index(tid: int) -> int:
        if tid not in known:
            known.add(tid)
            parts.append(thread(tid + 1, pid, tid))
        return tid + 1

    while old.read(2) == b"\6\5":
        old.read(10)
        name, _, size = old.read(old.number(4)), old.read(1), old.number(4)
        old.read(-old.tell() % 4)
        content = Reader(old.read(size))
        if name == b"StackBlock":
            parts.append(block(STACKS, content.read()))
        elif name == b"MetadataBlock":
            parts += [convert_metadata(Reader(row[-1])) for row in content.rows()]
        elif name == b"SPBlock":
            time, count = content.read(8), content.number(4)
            entries = b"".join(varint(index(content.number(8))) + varint(content.number(4)) for _ in range(count))
            parts.append(block(SEQUENCE_POINT, time + struct.pack("<II", 0, count) + entries))
        for kind, sequence, writer, subject, stack_id, ticks, activity, related, payload in (
                content.rows() if name == b"EventBlock" else ()):
            labels = len(parts) if any(activity) or any(related) else 0
            if labels:
                parts.append(block(LABELS, struct.pack("<II", labels, 1) + b"\1" + activity + b"\x82" + related))
            parts.append(event(kind, sequence, index(subject), ticks, payload, writer=index(writer), stack_id=stack_id,
                               labels=labels, compressed=sequence % 2 == 1))
    return b"".join(parts) + block(END)
