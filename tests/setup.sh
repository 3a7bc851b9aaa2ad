# shellcheck shell=bash
# Installs missing packages and builds. Sourced by ./run, tests/run and .ci/run, from the project's root.

BUILD_PACKAGES=(
  gcc libc6-dev meson ninja-build pkgconf gettext itstool libxml2-utils
  libglib2.0-dev libpango1.0-dev libsqlite3-dev libyajl-dev libzstd-dev
  libdw-dev libiberty-dev libprotobuf-c-dev protobuf-c-compiler
  libgtk-4-dev libadwaita-1-dev adwaita-icon-theme librsvg2-common fonts-cantarell
)

# shellcheck disable=SC2034
TEST_PACKAGES=(
  python3 python3-gi gir1.2-atspi-2.0 gir1.2-gtk-4.0 at-spi2-core dbus-daemon libglib2.0-bin
  xvfb xdotool xclip openbox imagemagick poppler-utils locales zstd
  desktop-file-utils appstream shared-mime-info groff-base
)

# Usage: install_packages PACKAGE...   The packages that building needs are always included.
install_packages() {
  local wanted=("${BUILD_PACKAGES[@]}" "$@") missing=() as_root=() package

  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. Emberline needs what Debian calls:" >&2
    echo "  ${wanted[*]}" >&2
    return
  fi

  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Usage: build FOLDER [MESON_OPTION...]   The options count only the first time.
build() {
  [[ -f $1/build.ninja ]] || meson setup "$@"
  meson compile -C "$1"
}

# Usage: fetch_debian_sources PACKAGE...   Downloads source packages into this folder, and leaves apt as it is.
fetch_debian_sources() {
  local apt=(apt-get -qq -o "Dir::Etc::SourceParts=$PWD/apt/parts" -o "Dir::State::Lists=$PWD/apt/lists"
    -o Dir::Etc::SourceList=/dev/null -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)

  mkdir -p apt/parts apt/lists/partial
  sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >apt/parts/debian.sources
  "${apt[@]}" update
  "${apt[@]}" source --download-only "$@"
}
