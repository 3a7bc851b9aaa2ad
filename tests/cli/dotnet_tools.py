"""Installs Microsoft's dotnet-trace, builds the workloads and records them, all within one cache folder."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "tests" / "workloads"
TOOLS = Path(os.environ.get("EMBERLINE_TEST_TOOLS", ROOT / "_build-tools")).resolve()
DOTNET_TRACE_VERSION = "10.0.750501"
SDK_MAJOR = 10
TIMEOUT = 600


def has_sdk() -> bool:
    return shutil.which("dotnet") is not None and any(
        line.startswith(f"{SDK_MAJOR}.") for line in run("dotnet", "--list-sdks").splitlines())


def environment(temporary: str) -> dict[str, str]:
    """The runtime puts its diagnostics socket into TMPDIR, so with a private one only our processes are found."""
    host = Path(shutil.which("dotnet") or "dotnet").resolve()
    return {"DOTNET_ROOT": str(host.parent), **os.environ, "TMPDIR": temporary, "LC_ALL": "C.UTF-8",
            "DOTNET_NOLOGO": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
            "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}


def run(*command: str | Path) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        result = subprocess.run(command, env=environment(temporary), text=True, timeout=TIMEOUT,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{result.stdout}")
    return result.stdout


def dotnet_trace() -> Path:
    program = TOOLS / f"dotnet-trace-{DOTNET_TRACE_VERSION}" / "dotnet-trace"
    if not program.exists():
        run("dotnet", "tool", "install", "dotnet-trace", "--version", DOTNET_TRACE_VERSION,
            "--tool-path", program.parent)
    return program


def build(workload: str) -> Path:
    """Returns the workload's DLL. It builds a copy, as MSBuild writes beside the sources."""
    folder = TOOLS / workload
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.cs"):
        stale.unlink()
    shutil.copytree(WORKLOADS / workload, folder, dirs_exist_ok=True)
    run("dotnet", "build", folder, "--configuration", "Release", "--output", folder / "bin",
        "--disable-build-servers", "-p:UseAppHost=false")
    return folder / "bin" / f"{workload}.dll"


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
