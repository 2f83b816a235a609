# Sums up the raw page of Nsight Compute, as the mean of its launches. `cells` is the number that a launch updates.
$NF ~ /^[0-9][0-9,.]*$/ {
  gsub(",", "", $NF)
  sum[$1] += $NF
  count[$1]++
}

function show(label, metric, scale) {
  if (metric in count) printf "  %-44s %10.1f\n", label, scale * sum[metric] / count[metric]
  else printf "  %-44s %10s\n", label, "-"
}

END {
  if (!("gpu__time_duration.sum" in count)) exit 1
  show("picoseconds a cell", "gpu__time_duration.sum", 1000 / cells)
  show("bytes read from device memory, a cell", "dram__bytes_read.sum", 1 / cells)
  show("bytes written to it, a cell", "dram__bytes_write.sum", 1 / cells)
  show("L1 and shared passes, a cell", "l1tex__data_pipe_lsu_wavefronts.sum", 1 / cells)
  show("shared passes, a cell", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", 1 / cells)
  show("of them from bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", 1 / cells)
  show("lanes in use, %", "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio", 100 / 32)
  show("registers", "launch__registers_per_thread", 1)
  show("warps on a multiprocessor", "sm__warps_active.avg.per_cycle_active", 1)

  stall = "^smsp__average_warps_issue_stalled_|_per_issue_active[.]ratio$"
  for (metric in count) {
    reason = metric
    if (gsub(stall, "", reason) == 2) all += stalls[reason] = sum[metric]
  }
  fflush()
  for (reason in stalls) {
    if (stalls[reason] >= all / 100) printf "  %-44s %10.1f\n", "warps' time, %: " reason, 100 * stalls[reason] / all | "sort -k5nr"
  }
}
