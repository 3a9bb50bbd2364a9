# shellcheck shell=bash disable=SC2034
# Where programs from conda-forge go, and how they get there.

runtimes=${GRAYSET_RUNTIMES:-${XDG_DATA_HOME:-${HOME:-}/.local/share}/grayset/runtimes}
[[ $runtimes = /* ]] || runtimes=$PWD/$runtimes

# The releases that the peers' settings were chosen for. An older one would not stand for the best
# that its collector can do: Go's Green Tea marker, for one, became the default in 1.26.
oldest_go=1.26
oldest_java=25
oldest_ocaml=5.3

# conda_installer JOB: prints the installer's path, or says that the job needs one.
conda_installer() {
  type -P micromamba || type -P mamba || type -P conda || {
    echo "$1 needs micromamba, mamba or conda on PATH. Micromamba is one file and needs" \
      "no root: see \"Micromamba Installation\" in the Mamba manual." >&2
    return 1
  }
}
