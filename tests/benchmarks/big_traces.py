"""Real captures of the shop that are too large to keep. Each is recorded when it is first wanted."""

from pathlib import Path

from measuring import tools

CROWD = "--clients 64 --min-threads 64"
RECIPES = {
    "A": ("full", f"exceptions --requests 33000 --seconds 34 {CROWD}"),
    "B": ("firehose", f"nplus1 --requests 7600 --seconds 60 {CROWD}"),
    "10A": ("full", f"exceptions --requests 330000 --seconds 340 {CROWD}"),
    "hour": ("full", "mixed --requests 18000 --seconds 3600 --min-threads 6"),
}


def make_trace(name: str) -> Path:
    trace = tools.TOOLS / f"big-{name}.nettrace"
    if not trace.exists():
        profile, arguments = RECIPES[name]
        draft = trace.with_suffix(".draft")
        tools.run(tools.WORKLOADS / "capture.py", "--profile", profile, "--buffer-mb", "1024", draft,
                  tools.build("shop"), *arguments.split(), timeout=None)
        draft.rename(trace)
    return trace
