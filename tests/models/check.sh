#!/usr/bin/env bash
# Checks the given models, or all. SPIN must search each one completely and find no error, and must
# find one in each variant: a WITHOUT_ macro that the model or a file that it includes tests.
set -euo pipefail
models=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$models"/*.pml "$models"/*.inc .

# search MODEL OPTIMISATION [MACRO]
search() {
  spin ${3:+"-D$3"} -a "$1"
  gcc "$2" -w -DSAFETY -DMEMLIM=3000 -o pan pan.c
  ./pan -n -m1000000 -w24 >verdict || true
}

fail() {
  cat verdict >&2
  echo "$1" >&2
  exit 1
}

[ $# -gt 0 ] || set -- *.pml
for model; do
  model=$(basename "$model" .pml).pml
  search "$model" -O1
  grep -q 'errors: 0$' verdict || fail "$model: SPIN found an error"
  if grep -qiE 'not completed|depth too small|out of memory|MEMLIM' verdict; then
    fail "$model: the search was not complete"
  fi
  echo "$model: no error in all $(awk '/states, stored/ {print $1}' verdict) states"

  mapfile -t included < <(sed -n 's/^#include "\(.*\)"/\1/p' "$model")
  mapfile -t variants < <(grep -ohE 'WITHOUT_\w+' "$model" "${included[@]}" | sort -u)
  [ ${#variants[@]} -gt 0 ] || fail "$model: it has no faulty variant"
  for variant in "${variants[@]}"; do
    search "$model" -O0 "$variant"
    error=$(grep -m1 -oP '^pan:1: \K(assertion violated|invalid end state)' verdict) ||
      fail "$model: SPIN accepts it $variant"
    echo "  $variant: $error"
  done
done
