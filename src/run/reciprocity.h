/* Green's functions by reciprocity, and seismograms from them. */
#pragma once

#include "run/study.h"

/* Three runs for each receiver of a config, in DIR/runs, and then DIR/greens.h5. */
study_kind greens_study(void);

typedef struct greens_store greens_store;

/* Collective. `path` is such a file, or its folder. Release `out` with reciprocity_close, after a failure too. */
status reciprocity_open(const run_options *options, const char *path, greens_store **out, error *err);

/* For a config with `event: each`: the seismograms of every event. It needs as many groups as there are ranks. */
study_kind reciprocity_study(greens_store *store);

/* Collective. For any other config: writes the seismograms of its sources, unless it `only_checks`. *folder gets the
 * name of the results' folder. */
status reciprocity_run(greens_store *store, const run_options *options, file_path *folder, error *err);

void reciprocity_close(greens_store *store); /* Accepts NULL. */
