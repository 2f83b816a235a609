/* Writes report.html: one page, which needs no other file and no network, about the run in a folder. */
#pragma once

#include "base/error.h"

/* Not collective. Reads nothing but the folder, whose run need not have finished. The page appears whole or not at
 * all. Fails with BAD_INPUT if the folder has no results, or damaged ones. */
status report_write(const char *directory, error *err);

/* About how large the page of such a run is. */
struct recording;
double report_bytes(const struct recording *what, int64_t receivers, int64_t samples);
