#include "comm/cores.h"

#include "base/alloc.h"
#include "base/cgroup.h"
#include "base/numbers.h"
#include "comm/launch.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct binding {
  int node;
  cpu_set_t mask;
} binding;

int cores_share(const cpu_set_t *masks, int count, int mine, int quota) {
  double share = 1e-6; /* So that rounding leaves three thirds no less than one. */
  for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (!CPU_ISSET(cpu, &masks[mine])) continue;
    int sharers = 0;
    for (int i = 0; i < count; i++) sharers += CPU_ISSET(cpu, &masks[i]) != 0;
    share += 1.0 / sharers;
  }
  return max_int(1, min_int((int)share, quota / count));
}

/* A container may see every CPU of its host, and have the time of a few. */
static int find_quota(void) { return (int)fmin(ceil(cgroup_cpus()), CPU_SETSIZE); }

/* With OMP_PLACES or OMP_PROC_BIND, OpenMP has bound this thread to the first place before main. */
static cpu_set_t own_mask(void) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  if (sched_getaffinity(0, sizeof mask, &mask) != 0) {
    for (size_t cpu = 0; cpu < (size_t)min_int(omp_get_num_procs(), CPU_SETSIZE); cpu++) CPU_SET(cpu, &mask);
  }
  for (int place = 0; place < omp_get_num_places(); place++) {
    int cpus[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE) continue;
    omp_get_place_proc_ids(place, cpus);
    for (int i = 0; i < count; i++) CPU_SET((size_t)cpus[i], &mask);
  }
  return mask;
}

/* The first CPU of the same core. */
static size_t core_of(size_t cpu) {
  char path[96], siblings[32];
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list", cpu);
  FILE *file = fopen(path, "r");
  if (file == NULL) return cpu;
  const bool found = fgets(siblings, sizeof siblings, file) != NULL;
  fclose(file);
  return found ? strtoul(siblings, NULL, 10) : cpu;
}

/* The CPUs that the launcher could have given out, on cores to which no rank is bound. */
static int count_idle(const cpu_set_t *masks, int count, int quota) {
  cpu_set_t offered, bound, cores;
  if (sched_getaffinity(getppid(), sizeof offered, &offered) != 0) return 0;
  CPU_ZERO(&bound);
  CPU_ZERO(&cores);
  for (int i = 0; i < count; i++) CPU_OR(&bound, &bound, &masks[i]);
  CPU_OR(&offered, &offered, &bound);
  for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (CPU_ISSET(cpu, &bound)) CPU_SET(core_of(cpu), &cores);
  }
  int used = 0;
  for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) used += CPU_ISSET(cpu, &offered) && CPU_ISSET(core_of(cpu), &cores);
  const int allocated = launch_count("SLURM_CPUS_ON_NODE");
  return min_int(min_int(CPU_COUNT(&offered), quota), allocated > 0 ? allocated : quota) - used;
}

/* Sets the number of threads and `spare_core`. Returns whether it has written advice. */
static bool claim(comm *ranks, const cpu_set_t *masks, error *advice) {
  const int quota = find_quota();
  const int share = cores_share(masks, ranks->node_size, ranks->node_rank, quota);
  const bool fixed = launch_count("OMP_NUM_THREADS") > 0;
  if (!fixed) omp_set_num_threads(share);
  const int threads = omp_get_max_threads();
  /* A new thread inherits the place of a bound one, and would not reach the spare core. */
  ranks->spare_core = share > threads && omp_get_proc_bind() == omp_proc_bind_false;
  if (launch_find().variable == NULL || (fixed && threads <= share) || ranks->node_rank != 0) return false;
  const int idle = count_idle(masks, ranks->node_size, quota);
  if (idle <= 0 && threads <= share) return false;
  if (idle <= 0) {
    error_set(advice, NULL, 0, "rank %d runs %d threads on %d CPU%s, which is slow; lower OMP_NUM_THREADS, or unset it",
              ranks->rank, threads, share, share == 1 ? "" : "s");
    return true;
  }
  error_set(advice, NULL, 0,
            "the binding leaves %d CPU%s idle, and rank %d runs %d thread%s on %d; unless it runs on a GPU, start more "
            "ranks, or use mpirun --bind-to none, mpirun --map-by slot:PE=CORES or srun --cpus-per-task=CORES",
            idle, idle == 1 ? "" : "s", ranks->rank, threads, threads == 1 ? "" : "s", share);
  return true;
}

status cores_claim(comm *ranks, error *advice, error *err) {
  binding *bindings = alloc_array(ranks->size, sizeof *bindings);
  cpu_set_t *masks = alloc_array(ranks->node_size, sizeof *masks);
  const status st = comm_agree(ranks, bindings != NULL && masks != NULL ? OK : fail_memory(err), err);
  advice->message[0] = '\0';
  if (st == OK) {
    comm_gather_all(ranks, &(binding){ranks->node, own_mask()}, sizeof *bindings, bindings);
    for (int rank = 0, count = 0; rank < ranks->size; rank++) {
      if (bindings[rank].node == ranks->node) masks[count++] = bindings[rank].mask;
    }
    /* Advice spreads as a failure would: that of the lowest rank reaches all. */
    comm_agree(ranks, claim(ranks, masks, advice) ? FAILED : OK, advice);
  }
  free(masks);
  free(bindings);
  return st;
}
