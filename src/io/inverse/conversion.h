/* Makes of a record what the receivers give: velocity or stress in SI units, with the sources' low-pass. */
#pragma once

#include "inverse/observed.h"

typedef struct conversion {
  const model *model;
  const node *quantity, *scale, *filtered; /* The keys data_quantity, data_scale and data_filtered, or NULL. */
  low_pass of_folder;                      /* That of the run whose results the data are. */
} conversion;

/* Collective. `keys` is the config's `adjoint`, and `folder` has the data's files. */
conversion conversion_create(const model *m, const node *keys, const char *folder);

/* Gives a motion whose record does not say what it holds the quantity of the key, or else velocity. */
status conversion_settle_quantity(const conversion *c, observed *o, error *err);

/* What a conversion did, and what it had to assume. */
typedef struct conversion_notes {
  bool is_filtered;
  bool is_filter_assumed; /* Neither the record nor a key says whether it had the low-pass. */
  bool starts_in_motion;  /* It is an acceleration that does not start from rest. */
} conversion_notes;

/* As much of the record as the run needs. Free out->values after a failure too. Messages do not name the file. */
status conversion_apply(const conversion *c, const observed *o, samples *out, conversion_notes *notes, error *err);
