# shellcheck shell=bash disable=SC2154,SC2034
# The sizes of scripts/gpu-check's runs, and the checks and timings that its commands share.

suffix=''
main_order=6 baseline_orders=(6 4) other_orders=(5 7 3 2) adjoint_orders=(6 4 5 7 3 2)
bricks=8 ticks=256                         # Of the run of rock under water.
cells=262144 sizes=(512 4096 32768 262144) # Of the proxy.
ladder_cells=(233000 1865000)              # An eighth of configs/helsinki-gpu.yaml, and all of it.
timing=(--seconds 1) wave_error=0.1 copy=(1024 1) variant_run=(28 0.25)
default_search=kernels/tuning/search.txt
if [[ $size != full ]]; then
  main_order=3 bricks=1 ticks=16
  cells=384 sizes=(162 384) ladder_cells=(384 750)
  timing=() wave_error=0.8 copy=(1 0) variant_run=(3 0)
  default_search=tests/cuda/tuning/search.txt
fi
if [[ $size == stand-in ]]; then
  # So few cells do not resolve the waves, and only growth counts as wrong.
  suffix=_standin main_order=2 cells=48 sizes=(48) ladder_cells=(48 162) wave_error=2.5
fi
if [[ $size != full ]]; then baseline_orders=("$main_order") other_orders=("$main_order") adjoint_orders=("$main_order"); fi

no_single='_single_(cuda|hip)' # For SEISSOLC_LEAVE_OUT.
proxy_limit=60 # Seconds.
GOAL=150 # Millions of updates a second, for an H100 at order 6 in double.

# Sets `test` to the program that compares the kernels of an order and a precision with the reference back end's.
kernel_test() {
  test=$build/kernels/waves_o$1_$2_${backend}_test
  # A build for several cards names the programs of all but one.
  if [[ -x ${test%_test}_${architecture}_test ]]; then test=${test%_test}_${architecture}_test; fi
  [[ $size != stand-in ]] || test=$build/tests/cuda/waves_o$1_$2_standin_test
}

# test_kernels ORDER [PRECISION]...
test_kernels() {
  local precision
  for precision in "${@:2}"; do
    kernel_test "$1" "$precision"
    check "the kernels at order $1 in $precision" 60 "$test" &&
      say '  kernels at order %d in %s: %s' "$1" "$precision" "${output##*$'\n'}"
  done
}

# agree BACKEND ORDER: rock under water with local time stepping, against the CPU, and resumed half way.
agree() {
  check "rock under water on $1 at order $2" 90 "$build/tests/agree$suffix" "$1" "$2" "$bricks" "$ticks" &&
    say '  %s' "$output"
}

# calculate FORMAT EXPRESSION
calculate() { awk "BEGIN { printf \"$1\", $2 }"; }

# Of the JSON in `output`.
field() { sed -nE "s/.*\"$1\": ([^,}]*).*/\1/p" <<<"$output"; }

# Sets `proxy` to its command line. Later options replace earlier ones.
proxy_command() {
  proxy=("$build/bin/seissolc$suffix" proxy --json --backend "$backend" --order "$main_order" --elements "$cells" "$@")
}

# time_proxy OPTION...: sets `rate` to millions of updates a second, if the waves came out right, and otherwise to -.
time_proxy() {
  local label="the proxy${*:+ with $*}" error
  rate=-
  proxy_command "${timing[@]}" "$@"
  check "$label" "$proxy_limit" "${proxy[@]}" || return 1
  error=$(field error)
  if [[ $error != [0-9]* || $(calculate %d "($error <= $wave_error)") == 0 ]]; then
    fail "$label, whose waves are wrong by $error"
    return 1
  fi
  rate=$(calculate %.4g "1 / $(field us_per_update)")
}

# time_row LABEL COMMON_OPTIONS OPTIONS...: a row of a table, with a timing for each of the OPTIONS.
time_row() {
  local row options words
  printf -v row '  %-22s' "$1"
  for options in "${@:3}"; do
    read -ra words <<<"$2 $options"
    time_proxy "${words[@]}"
    printf -v row '%s %16s' "$row" "$rate"
  done
  say '%s' "$row"
}

table_head() { say '  %-22s%s' "$1" "$(printf ' %16s' "${@:2}")"; }

time_orders() {
  local order fluid='--medium acoustic' single='--precision single'
  heading "Millions of updates a second on $cells cells"
  table_head order 'solid, double' 'solid, single' 'fluid, double' 'fluid, single'
  for order; do time_row "$order" "--order $order" '' "$single" "$fluid" "$fluid $single"; done
}

# Sets `bandwidth`, in GB/s, or empties it.
time_copies() {
  bandwidth=
  check 'the copies' 30 "$build/tests/bandwidth$suffix" "${copy[@]}" || return 1
  bandwidth=$output
  say '  copies on the card: %s GB/s, read plus written' "$bandwidth"
}

# against_goal ORDER: the solid's rate in double, against the goal and against what the copies' bandwidth allows.
against_goal() {
  local bytes allowed
  time_copies
  time_proxy --order "$1" || return 1
  say '  order %d in double on %d cells: %s million updates a second' "$1" "$(field elements)" "$rate"
  if (($1 == 6)); then say '  that is %s%% of the goal for an H100, %d' "$(calculate %.1f "100 * $rate / $GOAL")" $GOAL; fi
  [[ -n $bandwidth ]] || return 1
  check "the update's bytes" 30 "$build/bin/tensorgen" kernels/waves.tg -Dorder="$1" --report || return 1
  bytes=$(awk '$1 == "elastic_update" { print $4; exit }' <<<"$output")
  allowed=$(calculate %.4g "1000 * $bandwidth / $bytes")
  say '  and %s%% of the %s that this bandwidth allows at %d bytes an update' \
    "$(calculate %.1f "100 * $rate / $allowed")" "$allowed" "$bytes"
}
