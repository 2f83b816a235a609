#include "base/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file holds "max", an amount, or an amount and the period that it is for. */
static double read_limit(const char *path) {
  char line[64] = "", *rest = NULL;
  FILE *file = fopen(path, "r");
  if (file != NULL && fgets(line, sizeof line, file) == NULL) line[0] = '\0';
  if (file != NULL) fclose(file);
  const double amount = strtod(line, &rest), period = strtod(rest, NULL);
  if (amount <= 0) return INFINITY;
  return period > 0 ? amount / period : amount;
}

static double least_limit(const char *name) {
  char line[512] = "", path[600];
  FILE *groups = fopen("/proc/self/cgroup", "r");
  while (groups != NULL && fgets(line, sizeof line, groups) != NULL && strncmp(line, "0::", 3) != 0) line[0] = '\0';
  if (groups != NULL) fclose(groups);
  double least = INFINITY;
  for (char *end = strchr(line, '\n'); end != NULL; end = strrchr(line, '/')) {
    *end = '\0';
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", line + 3, name);
    least = fmin(least, read_limit(path));
  }
  return least;
}

double cgroup_memory_bytes(void) { return least_limit("memory.max"); }
double cgroup_cpus(void) { return least_limit("cpu.max"); }
