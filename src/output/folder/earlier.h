/* What is in the results' folder before a run: the results of the last one, which move, and the user's own files, which
 * stay. Nothing here is collective. `own` is what the new run may write. */
#pragma once

#include "folder/inventory.h"

/* Refuses a file that `own` would replace, unless the last run wrote it. A run that `resumes` is that run. */
status earlier_check(const char *directory, const inventory *own, bool resumes, error *err);

/* Refuses a file or a folder that is read, if it is among the results of either run. */
status earlier_check_inputs(const char *directory, const inventory *own, char *const *inputs, int64_t count,
                            error *err);

/* Moves the last run's results to previous/N, with the next free N. That path goes into `kept`, which is left empty if
 * there were none. */
status earlier_set_aside(const char *directory, char *kept, size_t size, error *err);
