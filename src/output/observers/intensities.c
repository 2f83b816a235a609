/* intensities.csv: the intensity measures at each receiver in a solid. It is made from the finished seismograms. */
#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "observers/measures.h"
#include "observers/observer.h"
#include "plan/coverage.h"
#include "seismograms/horizontal_motion.h"

#include <float.h>
#include <stdlib.h>

typedef struct intensities {
  const model *model;
  const char *directory;
  recording recording;
  oscillators oscillators;
  bool is_on_maps;
} intensities;

/* It is as long as the run's measures need. */
typedef struct intensity_row {
  int64_t index;
  double values[];
} intensity_row;

static size_t row_bytes(const intensities *own) {
  return sizeof(intensity_row) + (size_t)measures_count(&own->oscillators) * sizeof(double);
}

static intensity_row *row_at(const intensities *own, void *rows, int64_t i) {
  return (intensity_row *)((char *)rows + (size_t)i * row_bytes(own));
}

static double frequency_at(const model *m, int64_t receiver) {
  return coverage_of_ground(m, m->receivers.points[receiver].cell);
}

static status create(void *self, const observer_setup *setup, error *err) {
  intensities *own = self;
  model *m = setup->model;
  *own = (intensities){m, setup->directory, .is_on_maps = measures_are_on_maps(setup->config)};
  TRY(measures_read(setup->config, &own->oscillators, err));
  TRY(recording_read(setup->config, &own->recording, err));
  double least = INFINITY;
  for (int64_t i = 0; i < m->points.stations.count; i++) {
    if (!m->points.stations.items[i].in_fluid) least = fmin(least, frequency_at(m, i));
  }
  const bool has_rows = isfinite(comm_reduce_real(m->problem.ranks, COMM_MIN, least));
  if (!has_rows && !own->is_on_maps)
    return refuse(err, setup->keys, "no receiver is in a solid, and maps are off; add one, or remove the key");
  measures_warn(setup->config, &own->oscillators, least, "at a receiver", m);
  return OK;
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, OUTPUT_INTENSITIES);
}

static double bytes(const void *self, double share_left) {
  enum { FIELD_BYTES = 15 };
  (void)share_left;
  const intensities *own = self;
  const double fields = (double)(own->model->whole.receivers + 1) * (measures_count(&own->oscillators) + 1);
  return output_file_bytes(fields * FIELD_BYTES);
}

static const fingerprint_part of_intensities = {"of_intensities", "other output.intensities on its maps", false};

/* Those at stations need nothing from a checkpoint. */
static void sign(const void *self, signature *into) {
  const intensities *own = self;
  if (!own->is_on_maps || comm_rank(own->model->problem.ranks) != 0) return;
  signer common = signer_of(into, SIGNER_COMMON);
  sign_number(&common, own->oscillators.damping);
  for (int k = 0; k < own->oscillators.count; k++) sign_size(&common, own->oscillators.periods[k]);
}

static void summarize(const void *self, json *summary) {
  if (self == NULL) return;
  const oscillators *o = &((const intensities *)self)->oscillators;
  cJSON *asked = json_add_object(summary, summary->root, "intensities");
  cJSON *periods = json_add_array(summary, asked, "periods");
  for (int k = 0; k < o->count; k++) json_add_number(summary, periods, NULL, o->periods[k], DBL_DECIMAL_DIG);
  json_add_number(summary, asked, "damping", o->damping, DBL_DECIMAL_DIG);
}

static status measure_trace(const intensities *own, int64_t receiver, trace *t, const compass *c, double *values,
                            error *err) {
  const model *m = own->model;
  const oscillators *o = &own->oscillators;
  for (int k = 0; k < o->count; k++)
    values[intensity_count(o) + k] = measures_resolve(o->periods[k], frequency_at(m, receiver));
  t->interval = m->receivers.interval; /* A file has fewer digits. */
  return horizontal_motion_measure(t, coverage_of_cell(m, m->receivers.points[receiver].cell), o, c, values, err);
}

static status measure_all(const intensities *own, void *rows, error *err) {
  const stations *list = &own->model->points.stations;
  const compass c = compass_make();
  traces *records = NULL;
  status st = traces_open_recorded(own->directory, &own->recording, &records, err);
  for (int64_t i = 0; i < list->count && st == OK; i++) {
    const station *s = &list->items[i];
    intensity_row *row = row_at(own, rows, i);
    row->index = s->index;
    if (s->in_fluid) continue;
    trace t;
    st = traces_read(records, s->index, s->name, &t, err);
    if (st == OK) st = measure_trace(own, i, &t, &c, row->values, err);
    trace_free(&t);
  }
  traces_close(records);
  return st;
}

typedef struct intensity_table {
  const intensities *of;
  comm_received stations, rows;
} intensity_table;

static void print_table(FILE *file, const void *context) {
  const intensity_table *t = context;
  const oscillators *o = &t->of->oscillators;
  fputs("name", file);
  for (int m = 0; m < measures_count(o); m++) fprintf(file, ",%s", measures_name(o, m).text);
  fputc('\n', file);
  for (int64_t i = 0; i < t->rows.count; i++) {
    const station_row *s = (const station_row *)t->stations.items + i;
    if (s->in_fluid) continue;
    csv_print_name(file, s->name);
    for (int m = 0; m < measures_count(o); m++) fprintf(file, ",%.9g", row_at(t->of, t->rows.items, i)->values[m]);
    fputc('\n', file);
  }
}

static status write_table(const intensities *own, void *rows, intensity_table *table, error *err) {
  const model *m = own->model;
  const status measured = rows != NULL ? measure_all(own, rows, err) : fail_memory(err);
  TRY(comm_agree(m->problem.ranks, measured == OK ? OK : FAILED, err));
  TRY(gather_in_order(m->problem.ranks, rows, m->points.stations.count, row_bytes(own), &table->rows, err));
  TRY(gather_stations(m, &table->stations, err));
  return output_replace(m->problem.ranks, own->directory, OUTPUT_INTENSITIES, print_table, table, err);
}

static status finish(void *self, run_end *end, error *err) {
  const intensities *own = self;
  if (!end->is_complete) return OK;
  void *rows = alloc_array(own->model->points.stations.count, row_bytes(own));
  intensity_table table = {.of = own};
  const status st = write_table(own, rows, &table, err);
  comm_received_free(&table.stations);
  comm_received_free(&table.rows);
  free(rows);
  return st;
}

const observer intensities_observer = {
    .key = "intensities",
    .timer = "seismograms",
    .state_bytes = sizeof(intensities),
    .create = create,
    .files = files,
    .bytes = bytes,
    .signed_as = &of_intensities,
    .sign = sign,
    .summarize = summarize,
    .finish = finish,
};
