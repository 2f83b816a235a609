/* Writes report.html: one page, which needs no other file and no network, about the run in a folder. */
#pragma once

#include "report/data.h"

typedef struct report_parts {
  inventory unlisted;                      /* What counts as the run's, if it left no list of its files. */
  status (*add)(page_data *d, error *err); /* Adds the data of all outputs. */
} report_parts;

/* Not collective. Reads nothing but the folder, whose run need not have finished. The page appears whole or not at
 * all. Fails with BAD_INPUT if the folder has no results, or damaged ones. For a study, see study_page.h. */
status report_write(const char *directory, const report_parts *parts, error *err);

#define REPORT_TITLE "<title>seissolc report</title>" /* By which a page is known as ours. */

enum { REPORT_BYTES = 300000 }; /* About, with maps and without seismograms. */
