#include "comm/comm.h"

#include <limits.h>
#include <stdlib.h>

/* The innermost launcher comes first: mpirun may run inside a Slurm step. SLURM_NTASKS is no sign of a launch, since
 * a batch script has it too. */
static const struct {
  const char *size, *rank;
} launchers[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                 {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"},
                 {"PMI_SIZE", "PMI_RANK"},
                 {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

/* 0 if the variable is unset or holds no count. */
static int count_in(const char *variable) {
  const char *text = getenv(variable);
  const long value = text == NULL ? 0 : strtol(text, NULL, 10);
  return value > 0 && value <= INT_MAX ? (int)value : 0;
}

status comm_start(comm *out, error *err) {
  *out = (comm){.rank = 0, .size = 1};
  for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
    const int size = count_in(launchers[i].size);
    if (size == 1) break;
    if (size == 0) continue;
    *out = (comm){.rank = count_in(launchers[i].rank), .size = size};
    return fail(err, BAD_INPUT,
                "started on %d ranks (%s), but this version runs on one; start one process, and set OMP_NUM_THREADS "
                "to use more cores",
                size, launchers[i].size);
  }
  return OK;
}
