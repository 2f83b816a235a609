/* The .param files of the USGS's finite faults. Slips are in cm, and moments in dyne cm. */
#include "points/fault_table.h"

#include <math.h>

static void read_note(fault_table *t, const char *line) {
  double along = 0, down = 0;
  fault_note_has(line, "fault_segments", &t->segments);
  if (!fault_note_has(line, "nx(Along-strike)", &along)) return;
  fault_note_has(line, "ny(downdip)", &down);
  t->next_rows = along * down;
  t->is_open = false; /* The segment's corners come first. */
}

static status read_row(fault_table *t, const fault_row *row) {
  const double *v = row->values;
  for (int c = 0; c <= COLUMN_MOMENT; c++) {
    if (!isnan(v[c])) continue;
    return refuse_row(t, "the columns rake, strike, dip, t_rup, t_ris, t_fal and mo are not all there; for a fault "
                         "without times, give its FSP file");
  }
  if (v[COLUMN_MOMENT] == 0) return OK;
  subfault p = fault_row_subfault(t, row);
  subfault_set_moment(&p, DYNE_CM * v[COLUMN_MOMENT]);
  p.rise = v[COLUMN_RISE];
  p.fall = v[COLUMN_FALL];
  return fault_add(t->fault, &p, t->err);
}

status param_read(const char *path, fault_timing timing, finite_fault *out, error *err) {
  *out = (finite_fault){.path = path, .shape = RATE_COSINES, .counts_from_sea = true};
  fault_table table = {.fault = out, .err = err, .read_note = read_note, .read_row = read_row};
  TRY(fault_table_read(&table));
  return fault_fill_durations(out, timing.rise_time, err);
}
