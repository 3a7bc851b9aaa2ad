#!/usr/bin/env python3
"""Usage: localise_manifest.py MANIFEST RUNTIME SOURCES   Prints the manifest for a build that downloads nothing.

An archive keeps its hash, which flatpak-builder then checks against Debian's copy of it in the folder SOURCES.
"""

import json
import sys
from pathlib import Path


def main() -> None:
    path, runtime, sources = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    manifest = json.loads(path.read_text())
    manifest.update({"runtime": runtime, "sdk": runtime, "runtime-version": "1", "appstream-compose": False})
    for module in manifest["modules"]:
        source = module["sources"][0]
        if "path" in source:
            source["path"] = str((path.parent / source["path"]).resolve())
            continue
        archive, = sources.glob(f"{module['name']}_*.orig.tar.?z")
        hashes = {"sha256": source["sha256"]} if "sha256" in source else {}
        module["sources"][0] = {"type": "archive", "path": str(archive.resolve()), **hashes}
    json.dump(manifest, sys.stdout, indent=2)


if __name__ == "__main__":
    main()
