/* Copies to shared memory in the background. Here the target holds NaN until its thread has waited for the copy. */
#pragma once

#include <stddef.h>

void standin_copy_later(void *to, const void *from, size_t bytes);
void standin_commit_copies(void);
void standin_finish_copies(int groups_left); /* Only 0 may be left. */

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA chose these names.
#define __pipeline_memcpy_async(to, from, bytes) standin_copy_later(to, from, bytes)
#define __pipeline_commit() standin_commit_copies()
#define __pipeline_wait_prior(groups_left) standin_finish_copies(groups_left)
// NOLINTEND(bugprone-reserved-identifier)
