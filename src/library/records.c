/* The seismograms of a results folder, for callers of the library. */
#include "seismograms/records.h"
#include "base/alloc.h"
#include "library/caller.h"
#include "seismograms/sac_header.h"
#include "seismograms/traces.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

struct seissolc_records {
  char *folder;
  traces *traces;
  double *values;
};

static status open_folder(const char *folder, seissolc_records **out, error *err) {
  seissolc_records *r = *out = calloc(1, sizeof *r);
  if (r == NULL || (r->folder = strdup(folder)) == NULL) return fail_memory(err);
  const recording everything = recording_of_everything();
  inventory unlisted = {0}, own = {0};
  records_list(&everything, &unlisted);
  TRY(inventory_read_patterns(folder, &unlisted, &own, err));
  return traces_open(r->folder, &own, &r->traces, err);
}

seissolc_status seissolc_records_open(const char *folder, seissolc_records **out) {
  error err;
  const caller_settings saved = caller_enter(1);
  const status st = open_folder(folder, out, &err);
  caller_restore(saved);
  if (st != OK) {
    seissolc_records_close(*out);
    *out = NULL;
  }
  return caller_answer(st, &err);
}

void seissolc_records_close(seissolc_records *records) {
  if (records == NULL) return;
  const caller_settings saved = caller_enter(1);
  traces_close(records->traces);
  caller_restore(saved);
  free(records->values);
  free(records->folder);
  free(records);
}

static status refuse_quantity(const seissolc_records *r, const trace *t, const char *name, error *err) {
  error_set(err, r->folder, 0, "there is no record of '%.60s'; see output.seismograms.quantities, or take one of",
            name);
  const char *separator = "";
  for (quantity q = 0; q < QUANTITIES; q++) {
    if (trace_of(t, q, 0) == NULL) continue;
    text_append(err->message, sizeof err->message, "%s %s", separator, quantity_table[q].name);
    separator = ",";
  }
  return BAD_INPUT;
}

static status take_quantity(seissolc_records *r, const trace *t, const char *name, seissolc_record *out, error *err) {
  quantity q = 0;
  while (q < QUANTITIES && strcmp(quantity_table[q].name, name) != 0) q++;
  if (q == QUANTITIES) return refuse_quantity(r, t, name, err);
  const quantity_facts *facts = &quantity_table[q];
  free(r->values);
  r->values = alloc_array(facts->count * t->samples, sizeof *r->values);
  if (r->values == NULL) return fail_memory(err);
  *out = (seissolc_record){facts->count, t->samples, t->interval, facts->unit, .values = r->values};
  for (int c = 0; c < facts->count; c++) {
    if (trace_of(t, q, c) == NULL) return refuse_quantity(r, t, name, err);
    memcpy(r->values + c * t->samples, trace_of(t, q, c), (size_t)t->samples * sizeof *r->values);
    out->columns[c] = column_names[facts->first + c];
    sac_channel_code(t->interval, facts->first + c, out->channels[c]);
  }
  return OK;
}

seissolc_status seissolc_records_read(seissolc_records *records, int64_t row, const char *name, const char *wanted,
                                      seissolc_record *out) {
  error err;
  trace t;
  const caller_settings saved = caller_enter(1);
  status st = traces_read(records->traces, row, name, &t, &err);
  if (st == OK) st = take_quantity(records, &t, wanted, out, &err);
  trace_free(&t);
  caller_restore(saved);
  return caller_answer(st, &err);
}
