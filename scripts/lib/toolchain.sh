# shellcheck shell=bash
# Finds GCC 16 and CMake 4.4. Where the system's are older, conda-forge's go into a folder of this
# user's, and come first on PATH for the calling script alone.

# shellcheck source=src/peer/runtimes/runtimes.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../src/peer/runtimes/runtimes.sh"
toolchain=${XDG_DATA_HOME:-$HOME/.local/share}/grayset/toolchain

# at_least VERSION COMMAND...: whether the first number that the command prints is that or later.
at_least() {
  local found
  found=$("${@:2}" 2>/dev/null | grep -om 1 '[0-9][0-9.]*') &&
    dpkg --compare-versions "$found" ge "$1"
}

has_toolchain() { at_least 16 "${CC:-cc}" -dumpversion && at_least 4.4 cmake --version; }

install_toolchain() {
  local installer packages=$toolchain/packages platform
  installer=$(conda_installer "grayset needs GCC 16 and CMake 4.4. Fetching them") || return
  platform=linux-$(uname -m | sed s/x86_64/64/)
  echo "Installing GCC and CMake into $toolchain" >&2
  rm -rf "$toolchain"
  "$installer" create --yes --quiet --prefix "$packages" --override-channels \
    --channel conda-forge "gcc_impl_$platform>=16" "cmake>=4.4" >&2 || return
  # Programs are to use the system's libraries, and not to name this folder.
  sed -i 's/%{!static:-rpath [^}]*}//' "$packages"/lib/gcc/*/*/specs
  mkdir "$toolchain/bin"
  ln -s ../packages/bin/{cmake,cpack,ctest} "$toolchain/bin"
  printf '#!/usr/bin/env bash\nexec %q --sysroot=/ "$@"\n' "$packages"/bin/*-linux-gnu-gcc \
    >"$toolchain/bin/gcc"
  chmod +x "$toolchain/bin/gcc"
  ln -s gcc "$toolchain/bin/cc"
}

use_toolchain() {
  has_toolchain && return
  unset CC
  PATH=$toolchain/bin:$PATH
  has_toolchain || install_toolchain || return
  hash -r
}
