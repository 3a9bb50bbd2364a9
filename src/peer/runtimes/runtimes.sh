# shellcheck shell=bash disable=SC2034
# What install-peers and grayset-peer agree on.

runtimes=${GRAYSET_RUNTIMES:-${XDG_DATA_HOME:-${HOME:-}/.local/share}/grayset/runtimes}
[[ $runtimes = /* ]] || runtimes=$PWD/$runtimes

# The releases that the peers' settings were chosen for. An older one would not stand for the best
# that its collector can do: Go's Green Tea marker, for one, became the default in 1.26.
oldest_go=1.26
oldest_java=25
oldest_ocaml=5.3
