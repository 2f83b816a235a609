/* What is in the results' folder before a run: the results of the last one, which move, and the user's own files, which
 * stay. Nothing here is collective. */
#pragma once

#include "folder/inventory.h"

typedef struct run_files {
  inventory own;      /* What the new run may write. */
  inventory unlisted; /* What a run that left no list is taken to have written. */
} run_files;

/* Refuses a file that `own` would replace, unless the last run wrote it. A run that `resumes` is that run. */
status earlier_check(const char *directory, const run_files *files, bool resumes, error *err);

/* Refuses a file or a folder that is read, if it is among the results of either run. */
status earlier_check_inputs(const char *directory, const run_files *files, char *const *inputs, int64_t count,
                            error *err);

/* Moves the last run's results to previous/N, with the next free N. That path goes into `kept`, which is left empty if
 * there were none. */
status earlier_set_aside(const char *directory, const run_files *files, char *kept, size_t size, error *err);
