/* Makes of a record what the receivers give: velocity or stress in SI units, with the sources' low-pass. A
 * displacement stays one if displacements are compared. */
#pragma once

#include "inverse/observed.h"

/* The run whose results the data are. */
typedef struct data_run {
  low_pass filter; /* Its frequency is NAN if they are no run's. */
  double delay;    /* Of its sources, under the defaults of version 1. */
} data_run;

typedef struct conversion {
  const model *model;
  const node *quantity, *scale, *filtered; /* The keys data_quantity, data_scale and data_filtered, or NULL. */
  bool keeps_displacement;
  data_run run;
} conversion;

/* Collective. `keys` is the config's `adjoint`, and `folder` has the data's files. */
conversion conversion_create(const model *m, const node *keys, bool keeps_displacement, const char *folder);

/* By how much a record's times are late against the sources of this run. */
double conversion_delay_of(const conversion *c, const observed *o);

/* Gives a motion whose record does not say what it holds the quantity of the key, or else velocity. */
status conversion_settle_quantity(const conversion *c, observed *o, error *err);

/* What a conversion did, and what it had to assume. */
typedef struct conversion_notes {
  bool is_filtered;
  bool is_filter_assumed; /* Neither the record nor a key says whether it had the low-pass. */
  bool starts_in_motion;  /* It is to be integrated, and does not start from rest. */
} conversion_notes;

/* As much of the record as the run needs. Free out->values after a failure too. Messages do not name the file. */
status conversion_apply(const conversion *c, const observed *o, samples *out, conversion_notes *notes, error *err);
