/* Point sources in the CMTSOLUTION format of the Global CMT project and SPECFEM. All is in SI here. */
#pragma once

#include "points/mechanism.h"
#include "text/warnings.h"

enum { CMT_MAX_MIB = 256, CMT_MAX_NAME = 63 };

typedef struct cmt_event {
  char name[CMT_MAX_NAME + 1];
  double origin_time;          /* In UTC, from the hypocentre's line; NAN if that has no date. */
  double shift, half_duration; /* The centre of the moment rate is `shift` after the origin time. */
  double longitude, latitude;  /* Of the centroid. They may be x and y in metres. */
  double depth, moment[STRESSES];
  int64_t line;
} cmt_event;

typedef struct cmt {
  int64_t count, capacity;
  cmt_event *events;
} cmt;

/* Release `out` with cmt_free, after a failure too. */
status cmt_read(const char *path, cmt *out, warnings *notes, error *err);

void cmt_free(cmt *list); /* Accepts a zeroed value. */
