#!/usr/bin/env python3
"""Starts a workload in a clean environment and records it over the diagnostics socket.

Unlike dotnet-trace, it can stall or kill the workload to make a damaged trace. It prints the workload's tallies.
"""

import argparse
import math
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple


class Provider(NamedTuple):
    name: str
    keywords: int = 0xFFFFFFFFFFFFFFFF
    level: int = 4
    arguments: str = ""


COMMON, CONTENTION, WAIT_HANDLE = 0x100003801D, 0x4000, 0x40000000000
FULL = [
    Provider("Microsoft-Windows-DotNETRuntime", COMMON | CONTENTION | WAIT_HANDLE, 5),
    Provider("Microsoft-DotNETCore-SampleProfiler", 0xF00000000000),
    Provider("Microsoft.AspNetCore.Hosting", arguments="EventCounterIntervalSec=1"),
    Provider("System.Net.Http"),
    Provider("System.Net.Sockets"),
    Provider("System.Threading.Tasks.TplEventSource", 0x80),
    Provider("System.Runtime", 0, arguments="EventCounterIntervalSec=1"),
]
COMMAND = "Microsoft.EntityFrameworkCore/Microsoft.EntityFrameworkCore.Database.Command.Command"
REQUEST = "Microsoft.AspNetCore/Microsoft.AspNetCore.Hosting.HttpRequestIn"
RULES = "\n".join([
    f"{COMMAND}Executing:-CommandId;Command.CommandText",
    f"{COMMAND}Executed:-CommandId",
    f"{COMMAND}Error:-CommandId",
    # ASP.NET Core writes the Stop event only if the other two are wanted as well.
    f"{REQUEST}:-",
    f"{REQUEST}.Start:-",
    f"{REQUEST}.Stop:-Response.StatusCode",
    "[AS]Library.Catalogue/Stop:-Duration.Ticks;Tags.*Enumerate",
])
LIBRARY = [
    Provider("Microsoft-Diagnostics-DiagnosticSource", 0x2, arguments=f'FilterAndPayloadSpecs="{RULES}"'),
    Provider("System.Diagnostics.Metrics", 0x2, arguments="SessionId=library;Metrics=Library.Stock;RefreshInterval=1"),
    Provider("Library-Imports"),
]
TASKS = [Provider("System.Threading.Tasks.TplEventSource", 0x1FF, 5),
         Provider("Microsoft-AspNetCore-Server-Kestrel", level=5)]
PROFILES = {"full": FULL, "library": FULL + LIBRARY,
            "firehose": [provider for provider in FULL if provider.name != TASKS[0].name] + TASKS}

EVENT_PIPE_COMMANDS = 2
STOP_TRACING, COLLECT_TRACING_2 = 1, 3
NETTRACE_FORMAT = 1
HEADER = struct.Struct("<14sHBBH")


def pack_string(text: str) -> bytes:
    data = (text + "\0").encode("utf-16-le") if text else b""
    return struct.pack("<I", len(data) // 2) + data


def pack_request(providers: list[Provider], buffer_mb: int) -> bytes:
    wants_rundown = True
    return struct.pack("<II?I", buffer_mb, NETTRACE_FORMAT, wants_rundown, len(providers)) + b"".join(
        struct.pack("<QI", keywords, level) + pack_string(name) + pack_string(arguments)
        for name, keywords, level, arguments in providers)


def receive(connection: socket.socket, size: int) -> bytes:
    data = connection.recv(size, socket.MSG_WAITALL)
    if len(data) < size:
        sys.exit("The runtime closed the connection.")
    return data


def send_command(address: Path, command: int, payload: bytes) -> tuple[socket.socket, bytes]:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(address))
    connection.sendall(
        HEADER.pack(b"DOTNET_IPC_V1", HEADER.size + len(payload), EVENT_PIPE_COMMANDS, command, 0) + payload)
    _, size, _, status, _ = HEADER.unpack(receive(connection, HEADER.size))
    reply = receive(connection, size - HEADER.size)
    if status != 0:
        sys.exit(f"The runtime refused the command: {int.from_bytes(reply, 'little'):#010x}")
    return connection, reply


def drain(stream: socket.socket, path: Path, stall: float) -> None:
    stall_at = time.monotonic() + 1
    with stream, path.open("wb") as out:
        while data := stream.recv(1 << 20):
            out.write(data)
            if time.monotonic() > stall_at:
                time.sleep(stall)
                stall_at = math.inf


def expect(app: subprocess.Popen[str], word: str) -> str:
    for line in app.stdout or ():
        if line.startswith(word):
            return line.removeprefix(word).strip()
    sys.exit(f"The workload ended before it said {word}.")


def record(app: subprocess.Popen[str], folder: Path, options: argparse.Namespace) -> None:
    expect(app, "READY")
    address = next(folder.glob(f"dotnet-diagnostic-{app.pid}-*-socket"))
    stream, trace_id = send_command(address, COLLECT_TRACING_2,
                                    pack_request(PROFILES[options.profile], options.buffer_mb))
    reader = threading.Thread(target=drain, args=(stream, options.out, options.stall))
    reader.start()
    time.sleep(0.1)
    print("go", file=app.stdin, flush=True)
    if options.kill_after:
        time.sleep(options.kill_after)
        return
    print(expect(app, "DONE"))
    send_command(address, STOP_TRACING, trace_id)[0].close()
    reader.join()
    app.communicate("quit\n", timeout=30)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", choices=PROFILES, default="full")
    parser.add_argument("--buffer-mb", type=int, default=256)
    parser.add_argument("--dotnet", default=shutil.which("dotnet"), help="the host that runs the workload")
    parser.add_argument("--env", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--kill-after", type=float, metavar="SECONDS", help="kill the workload during the capture")
    parser.add_argument("--stall", type=float, default=0, metavar="SECONDS", help="stop reading, to lose events")
    parser.add_argument("out", type=Path)
    parser.add_argument("workload", nargs=argparse.REMAINDER, help="its DLL and arguments")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        env = {"TMPDIR": folder, "HOME": folder, **dict(pair.split("=", 1) for pair in options.env)}
        with subprocess.Popen([options.dotnet, *options.workload, "--wait"], env=env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
            try:
                record(app, Path(folder), options)
            finally:
                app.kill()


if __name__ == "__main__":
    main()
