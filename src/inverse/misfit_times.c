/* The misfit of travel times: for each trace and each window, weight / 2 times the square of the delay between the
 * synthetic and the data, once both are filtered and windowed. */
#include "inverse/misfit_parts.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/csv.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "inverse/travel_time.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Below this correlation a delay says little. */
static const double ALIKE = 0.7;

static const int64_t MOST_ROWS_OF_STATION = INT64_C(1) << 32;

typedef struct delay_row {
  int64_t index; /* Its station's, and then its place among the rows. */
  char name[MAX_STATION_NAME + 1];
  int column;
  double span[2];
  travel_time measured;
} delay_row;

/* A filtered pair of traces, and room for what one window leaves of them. */
typedef struct trace_pair {
  const samples *synthetic;
  const double *observed;
  double *derivative; /* Of the misfit, by the filtered synthetic. */
  double *window, *own, *theirs, *slope;
} trace_pair;

static status measure_window(const misfit *f, const trace_pair *p, double weight, delay_row *row, error *err) {
  const samples *all = p->synthetic;
  int64_t first = 0, count = 0;
  for (int64_t i = 0; i < all->count; i++) {
    const double window = misfit_span_at(f, row->span, all->start + (double)i * all->interval);
    if (window == 0) continue;
    if (count == 0) first = i;
    p->window[count] = window;
    p->own[count] = window * all->values[i];
    p->theirs[count++] = window * p->observed[i];
  }
  TRY(travel_time_measure(&(samples){0, all->interval, count, p->own}, p->theirs, &row->measured, p->slope, err));
  for (int64_t i = 0; i < count && !isnan(row->measured.delay); i++)
    p->derivative[first + i] += weight * row->measured.delay * p->window[i] * p->slope[i];
  return OK;
}

/* The key of `weights` that weighs most on it. */
static int column_of(const channel *c) {
  int most = VX;
  for (int u = VY; u <= VZ; u++) most = fabs(c->of[u]) > fabs(c->of[most]) ? u : most;
  return c->of[most] != 0 ? most : PRESSURE;
}

static status measure_windows(misfit *f, int64_t receiver, const channel *c, const trace_pair *p, double *value,
                              error *err) {
  const station *s = &f->model->points.stations.items[receiver];
  const node *windows = misfit_windows(f, &f->comparisons[receiver]);
  const node *window = windows != NULL ? windows->first : NULL;
  do {
    delay_row *rows = alloc_grow(f->delays, &f->delay_capacity, f->delay_count + 1, sizeof *rows);
    if (rows == NULL) return fail_memory(err);
    f->delays = rows;
    delay_row *row = memset(&rows[f->delay_count], 0, sizeof *row);
    row->index = s->index * MOST_ROWS_OF_STATION + f->delay_count++;
    row->column = column_of(c);
    snprintf(row->name, sizeof row->name, "%s", s->name);
    misfit_span_of(f, window, row->span);
    TRY(measure_window(f, p, c->weight, row, err));
    if (!isnan(row->measured.delay)) *value += c->weight * row->measured.delay * row->measured.delay / 2;
    window = window != NULL ? window->next : NULL;
  } while (window != NULL);
  return OK;
}

status misfit_compare_times(misfit *f, int64_t receiver, const channel *c, const samples *synthetic, double *value,
                            error *err) {
  const int64_t n = synthetic->count;
  double *room = alloc_array(5 * n, sizeof *room);
  if (room == NULL) return fail_memory(err);
  const trace_pair pair = {synthetic, c->data.values, room, room + n, room + 2 * n, room + 3 * n, room + 4 * n};
  band_pass_apply(&f->filter, synthetic);
  band_pass_apply(&f->filter, &c->data);
  const status st = measure_windows(f, receiver, c, &pair, value, err);
  memcpy(synthetic->values, pair.derivative, (size_t)n * sizeof *room);
  band_pass_apply(&f->filter, synthetic);
  free(room);
  return st;
}

status misfit_gather_times(misfit *f, error *err) {
  const comm *ranks = f->model->problem.ranks;
  const delay_row none = {0};
  TRY(gather_in_order(ranks, f->delay_count > 0 ? f->delays : &none, f->delay_count, sizeof none, &f->all_delays, err));
  bool has_any = false;
  for (int64_t i = 0; i < f->delay_count; i++) has_any |= !isnan(f->delays[i].measured.delay);
  if (comm_reduce_integer(ranks, COMM_MAX, has_any)) return OK;
  return fail(err, FAILED,
              "no travel time can be measured, as the synthetics or the data are silent in every window; give the "
              "sources a strength, and put adjoint.windows around arrivals");
}

void misfit_describe_doubts(const misfit *f, char *text, size_t size) {
  const delay_row *rows = f->all_delays.items;
  int64_t silent = 0, unlike = 0;
  for (int64_t i = 0; i < f->all_delays.count; i++) {
    silent += isnan(rows[i].measured.delay) != 0;
    unlike += rows[i].measured.correlation < ALIKE;
  }
  text[0] = '\0';
  if (silent + unlike == 0) return;
  snprintf(text, size,
           "of %" PRId64 " travel times, %" PRId64 " have a correlation under %g, and %" PRId64
           " have no part in the misfit as a trace is silent; find them in " TRAVEL_TIME_FILE
           ", and change their windows or weights, or the band",
           f->all_delays.count, unlike, ALIKE, silent);
}

static void print_delays(FILE *file, const void *context) {
  const comm_received *all = context;
  fputs("name,component,start,end,delay,correlation\n", file);
  for (const delay_row *r = all->items, *end = r + all->count; r < end; r++) {
    csv_print_name(file, r->name);
    fprintf(file, ",%s,%.10g,%.10g,%.17g,%.6g\n", column_names[r->column], r->span[0], r->span[1], r->measured.delay,
            r->measured.correlation);
  }
}

status misfit_write_times(const misfit *f, const char *directory, error *err) {
  return output_replace(f->model->problem.ranks, directory, TRAVEL_TIME_FILE, print_delays, &f->all_delays, err);
}
