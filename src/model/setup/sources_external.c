/* SPECFEM's external time functions. Their samples multiply an event's force, or its moment: not the moment's rate. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "points/samples.h"

#include <math.h>
#include <stdlib.h>

/* A force that ends with this share of its peak is cut off. */
static const double CUT_OFF = 0.01;

/* The moment is 0 before its samples, and keeps the last. Each rate lies halfway between two of them. */
static time_table *table_of_moment(const time_samples *s) {
  double *rates = alloc_array(s->count + 2, sizeof *rates);
  if (rates == NULL) return NULL;
  rates[1] = s->values[0];
  for (int64_t i = 1; i < s->count; i++) rates[i + 1] = s->values[i] - s->values[i - 1];
  time_table *table = time_table_of_samples(rates, NULL, s->count + 2, s->interval, 1 / s->interval);
  free(rates);
  if (table != NULL) table->first = -1.5 * s->interval;
  return table;
}

static status check_samples(source_list *l, const source_item *item, const char *path, const time_samples *s) {
  if (s->times != NULL)
    return fail_at(l->err, BAD_INPUT, path, 0, "has times; SPECFEM's time functions have only a value on each line");
  const double peak = largest_size(s->values, s->count);
  if (peak == 0) return fail_at(l->err, BAD_INPUT, path, 0, "all the samples are 0");
  const double length = (double)(s->count - 1) * s->interval;
  const bool is_cut_off = fabs(s->values[s->count - 1]) > CUT_OFF * peak && length + s->interval < l->m->clock.end_time;
  if (item->format == FORMAT_FORCES && is_cut_off) {
    warn_with(&l->m->warnings, error_set, path, 0,
              "the force drops to 0 after its last sample, at %g s; if it goes on, give it samples up to end_time",
              length);
  }
  return OK;
}

static status tabulate(source_list *l, const source_item *item, const time_samples *samples, external_pulse *pulse) {
  TRY(check_samples(l, item, pulse->path, samples));
  time_table *table = item->format == FORMAT_FORCES
                          ? time_table_of_samples(samples->values, NULL, samples->count, samples->interval, 1)
                          : table_of_moment(samples);
  pulse->table = table;
  return table != NULL ? sources_keep_table(l, table) : fail_memory(l->err);
}

static status read_external(source_list *l, const source_item *item, external_pulse *pulse) {
  TRY(model_add_input(l->m, pulse->path, l->err));
  const double interval = config_number_or(item->keys, "interval", 0);
  time_samples samples = {0};
  status st = time_samples_read(pulse->path, interval, false, &samples, l->err);
  if (st == OK && interval > 0) time_samples_drop_interval(&samples);
  if (st == OK) st = tabulate(l, item, &samples, pulse);
  time_samples_free(&samples);
  return st;
}

status sources_read_externals(source_list *l, source_item *item) {
  event_list *list = &item->events;
  const node *interval = node_find(item->keys, "interval");
  if (interval != NULL && list->external_count == 0)
    return refuse(l->err, interval, "the file names no external time function; remove it");
  for (const point_event *e = list->events; e < list->events + list->count; e++) {
    if (e->pulse != PULSE_EXTERNAL || list->externals[e->external].table != NULL) continue;
    TRY(read_external(l, item, &list->externals[e->external]));
  }
  return OK;
}
