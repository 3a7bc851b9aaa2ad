"""Installs Microsoft's dotnet-trace, builds the workloads and records them, all within one cache folder."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "tests" / "workloads"
TOOLS = Path(os.environ.get("EMBERLINE_TEST_TOOLS", ROOT / "_build-tools")).resolve()
DOTNET_TRACE_VERSION = "10.0.750501"
DOTNET_8_VERSION = "8.0.15"
SDK_MAJOR = 10
TIMEOUT = 600


def has_sdk() -> bool:
    return shutil.which("dotnet") is not None and any(
        line.startswith(f"{SDK_MAJOR}.") for line in run("dotnet", "--list-sdks").splitlines())


def require(condition: bool, reason: str) -> None:
    """Skips the test, except in CI."""
    if not condition:
        raise AssertionError(reason) if os.environ.get("CI") == "true" else unittest.SkipTest(reason)


def require_sdk() -> None:
    require(has_sdk(), f"there is no .NET {SDK_MAJOR} SDK on PATH")


@contextlib.contextmanager
def exclusively(name: str) -> Iterator[None]:
    """Tests that run side by side may want the same thing built."""
    TOOLS.mkdir(parents=True, exist_ok=True)
    with open(TOOLS / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def environment(temporary: str) -> dict[str, str]:
    """The runtime puts its diagnostics socket into TMPDIR, so with a private one only our processes are found."""
    host = Path(shutil.which("dotnet") or "dotnet").resolve()
    return {"DOTNET_ROOT": str(host.parent), **os.environ, "TMPDIR": temporary, "LC_ALL": "C.UTF-8",
            "DOTNET_NOLOGO": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
            "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}


def run(*command: str | Path, timeout: float | None = TIMEOUT) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        result = subprocess.run(command, env=environment(temporary), text=True, timeout=timeout,
                                stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def dotnet_trace() -> Path:
    program = TOOLS / f"dotnet-trace-{DOTNET_TRACE_VERSION}" / "dotnet-trace"
    if not program.exists():
        run("dotnet", "tool", "install", "dotnet-trace", "--version", DOTNET_TRACE_VERSION,
            "--tool-path", program.parent)
    return program


def is_fresh(product: Path, workload: str) -> bool:
    sources = [WORKLOADS / workload, *(WORKLOADS / workload).iterdir()]
    return product.exists() and all(source.stat().st_mtime < product.stat().st_mtime for source in sources)


def build(workload: str) -> Path:
    """Returns the workload's DLL. It builds a copy, as MSBuild writes beside the sources."""
    folder = TOOLS / workload
    program = folder / "bin" / f"{next((WORKLOADS / workload).glob('*.csproj')).stem}.dll"
    with exclusively(workload):
        if not is_fresh(program, workload):
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(WORKLOADS / workload, folder)
            run("dotnet", "build", folder, "--configuration", "Release", "--output", program.parent,
                "--disable-build-servers", "-p:UseAppHost=false")
    return program


def shop_on_dotnet_8() -> tuple[Path, Path]:
    """Returns a host of .NET 8, from conda-forge, and a shop that is built for it."""
    host = TOOLS / "dotnet-8" / "lib" / "dotnet" / "dotnet"
    program = TOOLS / "shop-8" / "shop.dll"
    with exclusively("dotnet-8"):
        if not host.exists():
            require(shutil.which("micromamba") is not None, "there is no micromamba on PATH to install .NET 8 with")
            run("micromamba", "create", "--yes", "--prefix", TOOLS / "dotnet-8", "--channel", "conda-forge",
                f"dotnet-aspnetcore={DOTNET_8_VERSION}")
        if not is_fresh(program, "shop"):
            run(WORKLOADS / "shop" / "build.sh", "8", program.parent, host)
    return host, program


def expect(app: subprocess.Popen[str], word: str) -> str:
    for line in app.stdout or ():
        if line.startswith(word):
            return line.removeprefix(word).strip()
    raise RuntimeError(f"The workload ended before it said {word}.")


def wait_until_recording(collector: subprocess.Popen[str], trace: Path) -> None:
    """dotnet-trace creates its file once the runtime has switched the events on."""
    deadline = time.monotonic() + TIMEOUT
    while not trace.exists():
        if collector.poll() is not None or time.monotonic() > deadline:
            collector.kill()
            raise RuntimeError(f"dotnet-trace did not start:\n{collector.communicate()[0]}")
        time.sleep(0.05)


def collect(trace: Path, options: list[str], *workload: str | Path) -> str:
    """Attaches `dotnet-trace collect` to a warmed-up workload until that exits. Returns the workload's tallies."""
    program = dotnet_trace()
    with tempfile.TemporaryDirectory() as temporary:
        # Idle pool threads spin before they sleep, which on a busy machine buries the planted method.
        env = {**environment(temporary), "DOTNET_ThreadPool_UnfairSemaphoreSpinLimit": "0"}
        with subprocess.Popen(["dotnet", *workload, "--wait"], env=env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
            try:
                expect(app, "READY")
                collector = subprocess.Popen(
                    [program, "collect", "--process-id", str(app.pid), "--output", trace, *options], env=env,
                    text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                wait_until_recording(collector, trace)
                print("go", file=app.stdin, flush=True)
                tallies = expect(app, "DONE")
                app.communicate("quit\n", timeout=TIMEOUT)
            finally:
                app.kill()
        output = collector.communicate(timeout=TIMEOUT)[0]
    if collector.returncode != 0:
        raise RuntimeError(f"dotnet-trace failed:\n{output}")
    return tallies


@contextlib.contextmanager
def started(*command: str | Path, ready: str = "READY", **variables: str) -> Iterator[subprocess.Popen[str]]:
    """Runs a workload, with a TMPDIR of its own, from when it says that it is ready."""
    with tempfile.TemporaryDirectory() as temporary:
        env = {**environment(temporary), "DOTNET_ThreadPool_UnfairSemaphoreSpinLimit": "0", **variables}
        with subprocess.Popen(command, env=env, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
            try:
                expect(app, ready)
                yield app
            finally:
                app.kill()


def tell(app: subprocess.Popen[str], line: str) -> None:
    print(line, file=app.stdin, flush=True)
