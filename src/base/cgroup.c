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
  const double amount = strtod(line, &rest);
  const double period = strtod(rest, NULL);
  if (amount <= 0) return INFINITY;
  return period > 0 ? amount / period : amount;
}

/* `controller` is that of version 1, which has a tree of its own, or "" for version 2. */
static double least_limit(const char *controller, const char *name) {
  char line[512] = "", path[600], label[32];
  snprintf(label, sizeof label, ":%s:", controller);
  FILE *groups = fopen("/proc/self/cgroup", "r");
  char *group = NULL;
  while (group == NULL && groups != NULL && fgets(line, sizeof line, groups) != NULL) group = strstr(line, label);
  if (groups != NULL) fclose(groups);
  if (group == NULL) return INFINITY;
  group += strlen(label);
  double least = INFINITY;
  for (char *end = strchr(group, '\n'); end != NULL; end = strrchr(group, '/')) {
    *end = '\0';
    snprintf(path, sizeof path, "/sys/fs/cgroup%s%s%s/%s", controller[0] != '\0' ? "/" : "", controller, group, name);
    least = fmin(least, read_limit(path));
  }
  return least;
}

double cgroup_memory_bytes(void) {
  return fmin(least_limit("", "memory.max"), least_limit("memory", "memory.limit_in_bytes"));
}

double cgroup_cpus(void) { return least_limit("", "cpu.max"); }
