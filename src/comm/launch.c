#include "comm/launch.h"

#include "base/numbers.h"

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

/* These give a rank and no size. */
static const char *const rank_variables[] = {"PMIX_RANK", "PMI_RANK", "PALS_RANKID", "ALPS_APP_PE"};

int launch_count(const char *variable) {
  const char *text = getenv(variable);
  const long value = text == NULL ? 0 : strtol(text, NULL, 10);
  return value > 0 && value <= INT_MAX ? (int)value : 0;
}

launch launch_find(void) {
  for (int i = 0; i < COUNT_OF(launchers); i++) {
    const int size = launch_count(launchers[i].size);
    if (size > 0) return (launch){size > 1 ? launch_count(launchers[i].rank) : 0, size, launchers[i].size};
  }
  for (int i = 0; i < COUNT_OF(rank_variables); i++) {
    if (getenv(rank_variables[i]) != NULL) return (launch){launch_count(rank_variables[i]), 0, rank_variables[i]};
  }
  return (launch){.size = 1};
}
