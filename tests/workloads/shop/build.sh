#!/bin/sh
# usage: build.sh MAJOR OUTDIR [DOTNET]
# Compiles against the runtime of that major version which the host DOTNET has installed, so no
# targeting pack or restore is needed. The compiler is that of the SDK on PATH.
set -eu
major=$1 out=$2 host=${3:-dotnet}
here=$(cd "$(dirname "$0")" && pwd)

root_of() { dirname "$(readlink -f "$(command -v "$1")")"; }
newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }

mkdir -p "$out"
for framework in Microsoft.NETCore.App Microsoft.AspNetCore.App; do
  printf -- '-r:"%s"\n' "$(newest "$(root_of "$host")/shared/$framework/$major".*)"/*.dll
done > "$out/references.rsp"
dotnet "$(newest "$(root_of dotnet)"/sdk/*/Roslyn/bincore/csc.dll)" -nologo -optimize -debug:portable \
  -nullable:enable -deterministic "@$out/references.rsp" "-out:$out/shop.dll" "$here"/*.cs
cat > "$out/shop.runtimeconfig.json" <<JSON
{ "runtimeOptions": {
    "framework": { "name": "Microsoft.AspNetCore.App", "version": "$major.0.0" },
    "configProperties": { "System.Globalization.Invariant": true } } }
JSON
