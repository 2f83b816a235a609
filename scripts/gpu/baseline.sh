# shellcheck shell=bash disable=SC2154
# scripts/gpu-check baseline: whether the main orders are right on this card, how fast they are, and why.

# Two launches in a row, since the slots change places between them. It leaves the card's clocks alone.
profile() {
  local profiled
  heading "Nsight Compute on the solid's update at order $main_order in double"
  find_tool ncu || return 0
  proxy_command --no-graphs
  rm -f "$out/update.ncu-rep"
  attempt 90 "$tool" --clock-control none --set full --metrics l1tex__data_pipe_lsu_wavefronts.sum \
    --kernel-name regex:elastic_update --launch-skip 8 --launch-count 2 --export "$out/update" "${proxy[@]}"
  if [[ $output =~ ERR_NVGPUCTRPERM|Failed\ to\ initialize\ the\ profiler ]]; then
    absent+=("ncu: it cannot read the card's counters (${BASH_REMATCH[0]})")
    return 0
  fi
  judge 'the profile' || return 1
  profiled=$(field elements)
  check "the profile's figures" 30 "$tool" --import "$out/update.ncu-rep" --page raw --print-units base || return 1
  output=$(awk -v cells="$profiled" -f scripts/gpu/profile.awk <<<"$output") || fail 'the profile, which has no launch' ||
    return 1
  say '%s' "$output"
}

has_nccl() {
  proxy_command --elements "${sizes[0]}" --steps 1 --self-exchange nccl
  attempt 40 "${proxy[@]}"
  if [[ $result == 2 && $output == *'NCCL cannot be loaded'* ]]; then
    absent+=('the exchange by NCCL: its library must be on LD_LIBRARY_PATH')
    return 1
  fi
  judge 'the exchange by NCCL'
}

time_ladders() {
  local part="--elements ${ladder_cells[0]}" columns=(--ladder '--ladder --precision single' '')
  heading "Millions of updates a second at order $main_order, with Helsinki's ladder of clusters and with global steps"
  table_head "${ladder_cells[0]} cells" 'ladder, double' 'ladder, single' 'global, double'
  time_row graphs "$part" "${columns[@]}"
  time_row 'plain launches' "$part --no-graphs" "${columns[@]}"
  time_row 'self-exchange, host' "$part --self-exchange host" "${columns[@]}"
  if has_nccl; then time_row 'self-exchange, NCCL' "$part --self-exchange nccl" "${columns[@]}"; fi
}

time_launches() {
  local count unfused="--backend $backend-unfused"
  heading "Millions of updates a second at order $main_order in double"
  table_head cells 'fused, graphs' 'fused, plain' 'unfused, graphs' 'unfused, plain'
  for count in "${sizes[@]}"; do time_row "$count" "--elements $count" '' --no-graphs "$unfused" "$unfused --no-graphs"; done
}

command_baseline() {
  local order
  prepare -DSEISSOLC_ORDERS="$(cmake_list "${baseline_orders[@]}")" -DSEISSOLC_ADJOINT_ORDERS= \
    -DSEISSOLC_UNFUSED_ORDERS="$main_order" || return
  if $builds; then compile all; fi
  $runs || return

  heading 'Against the CPU'
  for order in "${baseline_orders[@]}"; do
    test_kernels "$order" double single
    agree "$backend" "$order"
  done
  heading 'Against the goal'
  against_goal "$main_order"
  profile
  time_orders "${baseline_orders[@]}"
  time_launches
  time_ladders
  heading 'The unfused kernels against the CPU, and the ladder at its full size'
  agree "$backend-unfused" "$main_order"
  proxy_limit=150 time_proxy --elements "${ladder_cells[1]}" --ladder --precision single &&
    say '  the ladder on %d cells in single: %s million updates a second' "$(field elements)" "$rate"
}
