#!/usr/bin/env bash
# What the one-core benchmarks share.
# shellcheck disable=SC2034

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
seissolc=${SEISSOLC:-$here/../build/bin/seissolc}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OMP_NUM_THREADS=1

# field NAME FILE: the first number of that name in a JSON file.
field() { grep -o "\"$1\": *[-+.0-9e]*" "$2" | head -n 1 | awk '{ print $2 }'; }

median() { printf '%s\n' "$@" | sort -g | awk '{ value[NR] = $0 } END { print value[int((NR + 1) / 2)] }'; }
