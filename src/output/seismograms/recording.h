/* What receivers record, and in which formats: the key `output.seismograms`. */
#pragma once

#include "physics/receivers.h"
#include "yaml/tree.h"

typedef enum record_format { FORMAT_CSV, FORMAT_SAC, FORMAT_HDF5, FORMATS } record_format;

typedef enum quantity {
  QUANTITY_STRESS,
  QUANTITY_VELOCITY,
  QUANTITY_DISPLACEMENT,
  QUANTITY_ACCELERATION,
  QUANTITY_ROTATION,
  QUANTITY_STRAIN,
  QUANTITY_PRESSURE,
  QUANTITIES
} quantity;

/* The columns are the values of a sample, and then the pressure. */
enum { PRESSURE = SAMPLE_VALUES, RECORD_COLUMNS };

typedef struct quantity_facts {
  const char *name, *unit;
  int first, count; /* Of its columns. */
} quantity_facts;

extern const quantity_facts quantity_table[QUANTITIES];
extern const char *const column_names[RECORD_COLUMNS], *const format_names[FORMATS];

quantity quantity_of_column(int column);

/* Exact in a fluid, where the three are equal, and never -0. */
static inline double pressure_of(double sxx, double syy, double szz) {
  return sxx == syy && syy == szz ? 0 - sxx : (0 - sxx - syy - szz) / 3;
}

typedef struct recording {
  bool has_format[FORMATS], has_quantity[QUANTITIES];
  int width, columns[RECORD_COLUMNS]; /* Those of a row, rising. */
} recording;

/* From the root of a checked config. Intensity measures add the displacement, which they are made from. */
status recording_read(const node *config, recording *out, error *err);

recording recording_of_everything(void);
