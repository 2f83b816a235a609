# shellcheck shell=bash disable=SC2154
# scripts/gpu-check rest: the other orders, adjoint runs, and the sanitizers.

# The adjoint kernels take longest to compile. They get a folder of their own, and are built while the others are checked.
start_adjoint_build() {
  local build=$builds_folder/adjoints orders
  orders=$(cmake_list "${adjoint_orders[@]}")
  configure -DSEISSOLC_ORDERS="$orders" -DSEISSOLC_ADJOINT_ORDERS="$orders" -DSEISSOLC_LEAVE_OUT="$no_single" &&
    start_build all nice
}

finish_adjoint_build() {
  local build=$builds_folder/adjoints
  finish_build
  judge 'the build of the adjoint kernels'
}

test_adjoints() {
  local build=$builds_folder/adjoints order
  heading 'Adjoint runs of rock under water, against forward runs'
  for order in "${adjoint_orders[@]}"; do
    test_kernels "$order" double
    check "the adjoint run at order $order" 150 "$build/tests/check_adjoint$suffix" "$backend" "$order" &&
      say '  order %d: %s' "$order" "${output##*$'\n'}"
  done
}

test_examples() {
  local label=$backend
  [[ $size != stand-in ]] || label=standin
  check "tensorgen's examples" 90 ctest --test-dir "$build/tests/cuda" -R "_$label\$" -E '^(waves|agree|check|random|adjoints)_' \
    --no-tests=error --output-on-failure || return 1
  [[ $output != *Skipped* ]] || fail "tensorgen's examples, which were skipped" || return 1
  say "  tensorgen's examples: %s" "$(grep 'tests passed' <<<"$output")"
}

# sanitize KIND WHAT COMMAND...
sanitize() {
  check "$1 of $2" 120 "$tool" --tool "$1" --error-exitcode 1 "${@:3}" && say '  %s of %s: clean' "$1" "$2"
}

command_rest() {
  local order kind
  prepare -DSEISSOLC_ORDERS="$(printf '%s\n' "${other_orders[@]}" "$main_order" | sort -u | paste -sd ';')" \
    -DSEISSOLC_ADJOINT_ORDERS= || return
  if $builds; then
    start_adjoint_build
    compile all
  fi
  if $runs; then
    heading 'Against the CPU'
    for order in "${other_orders[@]}"; do
      test_kernels "$order" double single
      agree "$backend" "$order"
    done
    test_examples
    time_orders "${other_orders[@]}"
  fi
  if $builds; then finish_adjoint_build; fi
  $runs || return

  test_adjoints
  heading "compute-sanitizer at order $main_order"
  find_tool compute-sanitizer || return
  kernel_test "$main_order" double
  for kind in memcheck racecheck initcheck synccheck; do
    sanitize $kind 'the kernels' "$test"
    sanitize $kind 'a run' "$build/tests/agree$suffix" "$backend" "$main_order" 1 16
  done
}
