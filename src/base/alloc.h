/* Allocation that checks its sizes. Everything here returns NULL only on failure, even for a count of 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

/* A zeroed array, released with free(). */
void *alloc_array(int64_t count, size_t size);

/* Makes room for `count` items in an array that holds *capacity, at least doubling it. New items are not zeroed.
 * On failure the old array is still the caller's. */
void *alloc_grow(void *array, int64_t *capacity, int64_t count, size_t size);

/* Zeroed memory for the solution, aligned for vectors and on huge pages where the system has them. No page is
 * touched, so each lands near the thread that first writes it. */
void *alloc_pages(size_t bytes);
void alloc_pages_free(void *pages, size_t bytes); /* Accepts NULL. */

/* The most memory that this process has held at once. */
int64_t alloc_peak_bytes(void);

/* The machine's memory, or the limit of this process's control group (Slurm, a container) if that is less. */
int64_t alloc_machine_bytes(void);

/* How much more this process may allocate under its own limits (ulimit -v and -d), or INFINITY. Unlike the machine's
 * memory, this is not shared with other ranks. */
double alloc_process_room(void);
