# shellcheck shell=bash
# Shared by the scripts: installs missing Debian or Ubuntu packages, and builds.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# shellcheck source=scripts/lib/toolchain.sh
source "$project/scripts/lib/toolchain.sh"

# What it takes to build the program and use every command.
install_program_packages() {
  install_packages binutils libc6-dev make pkg-config libhwloc-dev libjemalloc-dev libcsv-dev \
    libinih-dev libyajl-dev zlib1g-dev libgc-dev graphviz python3 python3-matplotlib python3-jinja2
  use_toolchain
}

# build FOLDER [CMAKE OPTION...]
build() {
  cmake -S "$project" -B "$project/$1" --log-level=WARNING "${@:2}" >&2
  cmake --build "$project/$1" --parallel "$(nproc)" -- --quiet >&2
}
