/* The kernel's files are stood in for: this program is linked with --wrap=fopen. */
#include "base/cgroup.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct kernel_file {
  const char *path, *text;
} kernel_file;

static const kernel_file *files; /* Ends at a NULL path. */

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker asks for this name. */
FILE *__wrap_fopen(const char *path, const char *mode) {
  for (const kernel_file *f = files; f->path != NULL; f++) {
    if (strcmp(f->path, path) == 0) return fmemopen((char *)f->text, strlen(f->text), mode);
  }
  return NULL;
}

Test(cgroup, the_least_limit_on_the_way_to_the_root_counts) {
  static const kernel_file job[] = {{"/proc/self/cgroup", "1:name=systemd:/other\n0::/job/step\n"},
                                    {"/sys/fs/cgroup/job/step/memory.max", "max\n"},
                                    {"/sys/fs/cgroup/job/memory.max", "8589934592\n"},
                                    {"/sys/fs/cgroup/memory.max", "68719476736\n"},
                                    {"/sys/fs/cgroup/job/step/cpu.max", "125000 50000\n"},
                                    {"/sys/fs/cgroup/job/cpu.max", "max 100000\n"},
                                    {"/sys/fs/cgroup/cpu.max", "400000 100000\n"},
                                    {0}};
  files = job;
  cr_expect_eq(cgroup_memory_bytes(), 8589934592.0);
  cr_expect_eq(cgroup_cpus(), 2.5);
}

Test(cgroup, a_container_has_its_limit_at_the_root) {
  static const kernel_file container[] = {{"/proc/self/cgroup", "0::/\n"},
                                          {"/sys/fs/cgroup/cpu.max", "200000 100000\n"},
                                          {"/sys/fs/cgroup/memory.max", "max\n"},
                                          {0}};
  files = container;
  cr_expect_eq(cgroup_cpus(), 2);
  cr_expect(isinf(cgroup_memory_bytes()));
}

Test(cgroup, version_1_limits_the_memory_too) {
  static const kernel_file job[] = {{"/proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job\n0::/\n"},
                                    {"/sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "4294967296\n"},
                                    {"/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                                    {0}};
  files = job;
  cr_expect_eq(cgroup_memory_bytes(), 4294967296.0);
}

Test(cgroup, there_is_no_limit_without_the_files) {
  static const kernel_file none[] = {{0}};
  files = none;
  cr_expect(isinf(cgroup_cpus()) && isinf(cgroup_memory_bytes()));
}
