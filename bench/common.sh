#!/usr/bin/env bash
# What the benchmarks share. They run on one thread unless they say otherwise.
# shellcheck disable=SC2034

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
seissolc=${SEISSOLC:-$here/../build/bin/seissolc}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OMP_NUM_THREADS=1

# Prints the comment at the top of the script, and exits.
usage() {
  sed -n '2,/^set /s/^# \?//p' "$0" >&2
  exit 2
}

# quietly COMMAND...: shows the command's messages only if it fails, and then exits.
quietly() { "$@" 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }; }

# calculate FORMAT EXPRESSIONS: printf, with awk's arithmetic.
calculate() { awk "BEGIN { printf \"$1\", $2 }"; }

# field NAME FILE: the first number of that name in a JSON file.
field() { grep -o "\"$1\": *[-+.0-9e]*" "$2" | head -n 1 | awk '{ print $2 }'; }

median() { printf '%s\n' "$@" | sort -g | awk '{ value[NR] = $0 } END { print value[int((NR + 1) / 2)] }'; }
