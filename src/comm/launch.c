#include "comm/launch.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdbool.h>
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

int launch_local_rank(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                          "PALS_LOCAL_RANKID"};
  const launch found = launch_find();
  if (found.size == 1) return -1;
  for (int i = 0; i < COUNT_OF(variables); i++) {
    if (getenv(variables[i]) != NULL) return launch_count(variables[i]);
  }
  /* Slurm's may be those of a batch script, or of the step that started another launcher's daemons. */
  const bool is_slurms = found.size > 1 && launch_count("SLURM_STEP_NUM_TASKS") == found.size;
  return is_slurms && getenv("SLURM_LOCALID") != NULL ? launch_count("SLURM_LOCALID") : -1;
}
