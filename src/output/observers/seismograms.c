/* The receivers' records, in the formats that the config asks for. */
#include "base/vector.h"
#include "observers/observer.h"
#include "seismograms/recorder.h"
#include "seismograms/records.h"
#include "seismograms/traces.h"

#include <math.h>

typedef struct seismograms {
  const model *model;
  const char *directory;
  recording recording;
  recorder *recorder; /* NULL once the files are closed. */
} seismograms;

static status create(void *self, const observer_setup *setup, error *err) {
  seismograms *s = self;
  s->model = setup->model;
  s->directory = setup->directory;
  TRY(recording_read(setup->config, &s->recording, err));
  if (setup->is_adjoint && s->recording.has_quantity[QUANTITY_ROTATION])
    return refuse(err, node_find(setup->keys, "quantities"),
                  "an adjoint run records no rotation; take it off this list");
  const status st = recorder_create(s->model, &s->recording, s->directory, &s->recorder, err);
  return comm_agree(s->model->problem.ranks, st, err);
}

static status take(void *self, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err) {
  const seismograms *s = self;
  return recorder_take(s->recorder, receiver, sample, values, err);
}

static void request(void *self, requests *all) {
  seismograms *s = self;
  request_samples(all, s->recording.has_quantity[QUANTITY_ROTATION], (sample_sink){take, s});
  if (s->recording.has_quantity[QUANTITY_STRAIN]) request_strain(all);
}

static void files(const void *self, inventory *list) {
  const seismograms *s = self;
  const recording what = s != NULL ? s->recording : recording_of_everything();
  records_list(&what, list);
}

static double bytes(const void *self, double share_left) {
  const seismograms *s = self;
  const double in_report = data_traces_bytes(&s->recording, s->model->whole.receivers, model_sample_count(s->model));
  return share_left * recorder_bytes(s->model, &s->recording) + in_report;
}

static double spill_bytes(const void *self) {
  const seismograms *s = self;
  return recorder_spill_bytes(s->model, &s->recording);
}

static const fingerprint_part of_recording = {"of_recording", "another receivers.interval or output.seismograms", true};

static void sign(const void *self, signature *into) {
  const seismograms *s = self;
  const recording *what = &s->recording;
  if (comm_rank(s->model->problem.ranks) != 0 || s->model->whole.receivers == 0) return;
  signer common = signer_of(into, SIGNER_COMMON);
  sign_size(&common, s->model->receivers.interval);
  for (record_format f = 0; f < FORMATS; f++) {
    if (what->has_format[f]) sign_text(&common, format_names[f]);
  }
  for (int c = 0; c < what->width; c++) sign_text(&common, column_names[what->columns[c]]);
}

static int64_t samples_kept(const seismograms *s, int64_t tick) {
  return samples_before(s->model->receivers.interval, tick, s->model->clusters.dt);
}

static double recorded_peak(const trace *t, int64_t kept) {
  const double *velocity[3];
  for (int d = 0; d < 3; d++) velocity[d] = trace_of(t, QUANTITY_VELOCITY, d);
  if (velocity[0] == NULL) return 0;
  double peak = 0;
  for (int64_t i = 0; i < kept && i < t->samples; i++)
    peak = fmax(peak, vector_length((double[]){velocity[0][i], velocity[1][i], velocity[2][i]}));
  return peak;
}

/* A checkpoint of version 1 lacks the receivers' peaks, against which their motion is judged at the end. */
static status recall_peaks(const seismograms *s, solver *into, int64_t kept, error *err) {
  const stations *own = &s->model->points.stations;
  traces *records = NULL;
  status st = traces_open_recorded(s->directory, &s->recording, &records, err);
  for (int64_t i = 0; i < own->count && st == OK; i++) {
    trace t;
    st = traces_read(records, own->items[i].index, own->items[i].name, &t, err);
    if (st == OK) receivers_set_peak(into, i, recorded_peak(&t, kept));
    trace_free(&t);
  }
  traces_close(records);
  return comm_agree(s->model->problem.ranks, st, err);
}

static status resume(void *self, solver *into, const checkpoint_header *from, error *err) {
  const seismograms *s = self;
  const int64_t kept = samples_kept(s, from->tick);
  TRY(recorder_check(s->recorder, kept, err));
  return from->version == 1 ? recall_peaks(s, into, kept, err) : OK;
}

static void summarize(const void *self, json *summary) {
  const seismograms *s = self;
  cJSON *formats = json_add_array(summary, summary->root, "formats");
  for (record_format f = 0; f < FORMATS; f++) {
    if (s->recording.has_format[f]) json_add_text(summary, formats, NULL, format_names[f]);
  }
  cJSON *quantities = json_add_array(summary, summary->root, "quantities");
  for (quantity q = 0; q < QUANTITIES; q++) {
    if (s->recording.has_quantity[q]) json_add_text(summary, quantities, NULL, quantity_table[q].name);
  }
}

static status start(void *self, int64_t tick, error *err) {
  const seismograms *s = self;
  return recorder_start(s->recorder, samples_kept(s, tick), err);
}

static status poll(void *self, error *err) {
  const seismograms *s = self;
  return recorder_poll(s->recorder, err);
}

static status flush(void *self, error *err) {
  const seismograms *s = self;
  return recorder_flush(s->recorder, err);
}

static void close_files(void *self) {
  seismograms *s = self;
  recorder_destroy(s->recorder);
  s->recorder = NULL;
}

/* The sound and the report are made from the closed files. */
static status finish(void *self, run_end *end, error *err) {
  seismograms *s = self;
  const bool has_found_its_end = end->is_complete && s->model->clock.is_auto;
  const status st = has_found_its_end ? recorder_trim(s->recorder, err) : OK;
  close_files(s);
  return st;
}

const observer seismograms_observer = {
    .key = "seismograms",
    .timer = "seismograms",
    .state_bytes = sizeof(seismograms),
    .is_wanted = observer_always,
    .create = create,
    .request = request,
    .files = files,
    .bytes = bytes,
    .spill_bytes = spill_bytes,
    .signed_as = &of_recording,
    .sign = sign,
    .resume = resume,
    .summarize = summarize,
    .start = start,
    .poll = poll,
    .flush = flush,
    .finish = finish,
    .draw = data_add_traces,
    .destroy = close_files,
};
