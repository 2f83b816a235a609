/* What tells one model from another without loading it: its keys, and the bytes of the files that they name. */
#pragma once

#include "setup/foci.h"

uint64_t greens_model_digest(const node *config);

/* Collective. Lists a hash of the name and the bytes of each of those files, and of those that they name in turn. */
status greens_hash_files(const comm *ranks, const node *config, file_hashes *out, error *err);

/* Refuses such a file if it is there and not among the `known`. `store` is the path of the Green's functions. */
status greens_check_files(const node *config, const file_hashes *known, const char *store, error *err);
