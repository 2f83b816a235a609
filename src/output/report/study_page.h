/* The page at the top of a study's folder: the table of its members, with a link to the report of each. */
#pragma once

#include "report/report.h"

/* The word for a study's members, such as "events", by which its table and their folder are named. */
typedef struct study_noun {
  char text[INVENTORY_PATTERN_SIZE];
} study_noun;

/* From the list of a folder's files. It is empty unless they are a study's. */
study_noun study_noun_of(const inventory *files);

/* Writes the report of each member that is done, and then the page. */
status study_page_write(const char *directory, const char *noun, const report_parts *parts, error *err);
