/* The part of a fingerprint that snapshots and maps share: checkpoints of version 1 have one sum for the three. */
#pragma once

#include "checkpoint/fingerprint.h"
#include "submesh/selection.h"

extern const fingerprint_part of_selections;

/* Signs this rank's cells or sides as those of the output with that key. */
void sign_selection(signature *into, const mesh *m, const selection *chosen, const char *key);
