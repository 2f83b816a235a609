/* For a trace with the residual r, the filter F, the window W and the weights q of the trapezoidal rule, the misfit is
 * weight / 2 times the sum of q (W F r)^2. F is symmetric, so the derivative is weight F (q W^2 F r). The misfit of
 * travel times is in misfit_times.c. */
#include "inverse/misfit_parts.h"

#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct station_part {
  int64_t index, traces;
  double misfit, at_rest; /* The second is the misfit of a receiver that does not move. */
  char name[MAX_STATION_NAME + 1];
} station_part;

status misfit_create(const node *config, misfit_data data, model *m, misfit **out, error *err) {
  const problem *p = &m->problem;
  misfit *f = *out = calloc(1, sizeof *f);
  if (f != NULL) {
    *f = (misfit){
        .keys = node_find(config, "adjoint"), .model = m, .has_sources = data.are_sources, .motion = QUANTITY_VELOCITY};
    f->sample_count = model_sample_count(m);
    f->comparisons = alloc_array(m->receivers.count, sizeof *f->comparisons);
    f->values = alloc_array(m->receivers.count * f->sample_count, COMPONENTS * sizeof *f->values);
  }
  status st = comm_agree(p->ranks, f != NULL && f->comparisons && f->values ? OK : fail_memory(err), err);
  if (st == OK && f->sample_count < 2) {
    return fail_at(err, BAD_INPUT, config->origin, 0,
                   "an adjoint run needs `receivers` with two samples or more; add the stations that have data");
  }
  if (st == OK && !f->has_sources) st = misfit_read_keys(f, err);
  return st == OK ? misfit_load_data(f, data.directory, err) : st;
}

void misfit_describe(const misfit *f, char *text, size_t size) {
  snprintf(text, size, "%" PRId64 " %s at %" PRId64 " station%s", f->trace_count,
           f->has_sources ? "adjoint source(s)" : "trace(s)", f->station_count, f->station_count == 1 ? "" : "s");
  if (f->has_sources) text_append(text, size, ", with no window, filter or weight");
  if (f->has_travel_times) text_append(text, size, ", for travel times");
  for (quantity q = QUANTITY_VELOCITY; q <= QUANTITY_ACCELERATION; q++) {
    if (f->traces_of[q] == 0 || q == f->motion) continue;
    text_append(text, size, ", %" PRId64 " turned from %s to %s", f->traces_of[q], quantity_table[q].name,
                quantity_table[f->motion].name);
  }
  if (f->filtered_count > 0) text_append(text, size, ", %" PRId64 " given the sources' low_pass", f->filtered_count);
  if (f->filter.high > 0) text_append(text, size, ", filtered to %g-%g Hz", f->filter.low, f->filter.high);
}

static double *record_of(const misfit *f, int64_t receiver) {
  return f->values + receiver * f->sample_count * COMPONENTS;
}

void misfit_take(misfit *f, int64_t receiver, int64_t sample, const double values[COMPONENTS]) {
  memcpy(record_of(f, receiver) + sample * COMPONENTS, values, COMPONENTS * sizeof *values);
}

static double time_share(const samples *s, int64_t i) { return s->interval / (i == 0 || i == s->count - 1 ? 2 : 1); }

/* Returns a residual's misfit, and leaves the derivative in its place. */
static double measure(const misfit *f, const comparison *with, double weight, const samples *residual) {
  band_pass_apply(&f->filter, residual);
  const node *windows = misfit_windows(f, with);
  double sum = 0;
  for (int64_t i = 0; i < residual->count; i++) {
    const double window = misfit_window_at(f, windows, residual->start + (double)i * residual->interval);
    const double filtered = residual->values[i];
    residual->values[i] *= weight * time_share(residual, i) * window * window;
    sum += filtered * residual->values[i] / 2;
  }
  band_pass_apply(&f->filter, residual);
  return sum;
}

/* Adds a channel's misfit to its station's, and turns the synthetic into the derivative. Spoils the data. */
static status compare(misfit *f, int64_t receiver, const channel *c, const samples *synthetic, station_part *part,
                      error *err) {
  const samples *data = &c->data;
  if (f->has_sources) {
    for (int64_t i = 0; i < data->count; i++) synthetic->values[i] = data->values[i] * time_share(data, i);
    return OK;
  }
  if (f->has_travel_times) return misfit_compare_times(f, receiver, c, synthetic, &part->misfit, err);
  for (int64_t i = 0; i < data->count; i++) synthetic->values[i] -= data->values[i];
  part->at_rest += measure(f, &f->comparisons[receiver], c->weight, data);
  part->misfit += measure(f, &f->comparisons[receiver], c->weight, synthetic);
  return OK;
}

/* Room for one receiver. */
typedef struct scratch {
  samples trace;
  double (*seeds)[COMPONENTS];
} scratch;

static status evaluate_channel(misfit *f, int64_t receiver, const channel *c, const scratch *room, station_part *part,
                               error *err) {
  const double *record = record_of(f, receiver);
  double *trace = room->trace.values;
  for (int64_t i = 0; i < f->sample_count; i++) {
    trace[i] = 0;
    for (int u = 0; u < COMPONENTS; u++) trace[i] += c->of[u] * record[i * COMPONENTS + u];
  }
  if (c->is_displacement) TRY(integrate(&room->trace, err));
  TRY(compare(f, receiver, c, &(samples){c->data.start, c->data.interval, c->data.count, trace + c->first}, part, err));
  for (int64_t i = 0; i < f->sample_count; i++) {
    if (i < c->first || i >= c->first + c->data.count) trace[i] = 0;
  }
  if (c->is_displacement) TRY(integrate_transposed(&room->trace, err));
  for (int64_t i = 0; i < f->sample_count; i++) {
    for (int u = 0; u < COMPONENTS; u++) room->seeds[i][u] += c->of[u] * trace[i];
  }
  return OK;
}

static status evaluate_station(misfit *f, int64_t receiver, const scratch *room, station_part *part, error *err) {
  const station *s = &f->model->points.stations.items[receiver];
  const comparison *with = &f->comparisons[receiver];
  const size_t bytes = (size_t)f->sample_count * sizeof *room->seeds;
  part->index = s->index;
  part->traces = with->count;
  part->at_rest = f->has_travel_times ? NAN : 0;
  snprintf(part->name, sizeof part->name, "%s", s->name);
  memset(room->seeds, 0, bytes);
  for (int k = 0; k < with->count; k++) TRY(evaluate_channel(f, receiver, &with->channels[k], room, part, err));
  memcpy(record_of(f, receiver), room->seeds, bytes);
  return OK;
}

status misfit_evaluate(misfit *f, double *value, const double **seeds, error *err) {
  const problem *p = &f->model->problem;
  station_part *own = alloc_array(f->model->receivers.count, sizeof *own);
  const scratch room = {
      {0, f->model->receivers.interval, f->sample_count, alloc_array(f->sample_count, sizeof(double))},
      alloc_array(f->sample_count, sizeof *room.seeds)};
  status st = own != NULL && room.trace.values != NULL && room.seeds != NULL ? OK : fail_memory(err);
  for (int64_t r = 0; r < f->model->receivers.count && st == OK; r++) st = evaluate_station(f, r, &room, &own[r], err);
  st = comm_agree(p->ranks, st, err);
  if (st == OK) st = gather_in_order(p->ranks, own, f->model->receivers.count, sizeof *own, &f->parts, err);
  free(own);
  free(room.trace.values);
  free(room.seeds);
  if (st != OK) return st;
  if (f->has_travel_times) TRY(misfit_gather_times(f, err));
  const station_part *all = f->parts.items;
  *value = f->has_sources ? NAN : 0;
  for (int64_t i = 0; i < f->parts.count; i++) *value += all[i].misfit;
  comm_broadcast(p->ranks, 0, value, sizeof *value);
  *seeds = f->values;
  if (f->has_sources || isfinite(*value)) return OK;
  return fail(err, FAILED, "the misfit overflows; check the units of the data, and the weights");
}

static void print_parts(FILE *file, const void *context) {
  const comm_received *parts = context;
  fputs("name,traces,misfit,misfit_at_rest\n", file);
  for (const station_part *s = parts->items, *end = s + parts->count; s < end; s++) {
    csv_print_name(file, s->name);
    fprintf(file, ",%" PRId64 ",%.17g,%.17g\n", s->traces, s->misfit, s->at_rest);
  }
}

status misfit_write(const misfit *f, const char *directory, error *err) {
  if (f->has_sources) return OK;
  if (f->has_travel_times) TRY(misfit_write_times(f, directory, err));
  return output_replace(f->model->problem.ranks, directory, MISFIT_FILE, print_parts, &f->parts, err);
}

void misfit_destroy(misfit *f) {
  if (f == NULL) return;
  for (int64_t r = 0; r < f->model->receivers.count && f->comparisons != NULL; r++) {
    for (int k = 0; k < f->comparisons[r].count; k++) free(f->comparisons[r].channels[k].data.values);
    free(f->comparisons[r].channels);
  }
  comm_received_free(&f->parts);
  comm_received_free(&f->all_delays);
  free(f->delays);
  free(f->comparisons);
  free(f->values);
  free(f);
}
