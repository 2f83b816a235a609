#include "greens/synthesis.h"

#include "base/alloc.h"
#include "base/fourier.h"
#include "base/lagrange.h"
#include "base/numbers.h"
#include "greens/stencil.h"
#include "mesh/geometry.h"

#include <stdlib.h>

/* In units of the store's frequency: the spectrum is whole up to the first, and fades to nothing at the second. */
static const double PASSED = 1.5, STOPPED = 2;

/* Records are made this many times finer than the store's, and are then interpolated to the receivers' times. */
enum { REFINEMENT = 4 };

/* In the store's samples: room for the ringing at both ends of a period, and the longest period. */
enum { MARGIN = 64, LONGEST_PERIOD = 1 << 22 };

/* A pulse begins when it has released this share. */
static const double ONSET = 1e-3;

/* A stencil with a node less is some times further off than the one in use, and may differ from it by this share. */
static const double MOST_ROUGHNESS = 0.03;

enum { MOTIONS = 3 };
static const int first_values[MOTIONS] = {DISPLACEMENT, VX, ACCELERATION};

status synthesis_choose(const node *config, model *m, recording *what, error *err) {
  const node *list = node_find(node_find(node_find(config, "output"), "seismograms"), "quantities");
  TRY(recording_read(config, what, err));
  const int asked = what->width;
  what->width = 0;
  for (int c = 0; c < asked; c++) {
    const quantity q = quantity_of_column(what->columns[c]);
    what->has_quantity[q] = q == QUANTITY_VELOCITY || q == QUANTITY_DISPLACEMENT || q == QUANTITY_ACCELERATION;
    if (what->has_quantity[q]) what->columns[what->width++] = what->columns[c];
  }
  if (what->width == 0)
    return refuse(err, list, "Green's functions give velocity, displacement and acceleration; name one");
  if (what->width < asked && !list->is_default)
    warn_with(&m->warnings, node_error, list, "Green's functions give only velocity, displacement and acceleration");
  return OK;
}

static bool is_heard(const model *m, const point_source *source) {
  return time_function_start(&source->time_function) < m->problem.end_time;
}

/* In the store's samples. Nothing wraps around within it. */
static double least_period(const greens_store *s, const model *m) {
  double last = m->problem.end_time - s->clock.duration;
  for (const point_source *source = m->points.sources; source < m->points.sources + m->points.source_count; source++)
    if (is_heard(m, source)) last = fmax(last, time_function_end(&source->time_function));
  return (double)s->clock.samples + fmax(0, last) / s->clock.interval + MARGIN;
}

static status check_length(const node *config, const greens_store *s, const model *m, error *err) {
  double first = INFINITY, span[2];
  for (const point_source *source = m->points.sources; source < m->points.sources + m->points.source_count; source++) {
    time_function_span(&source->time_function, ONSET, span);
    first = fmin(first, clock_time(&m->clock, span[0]));
  }
  if (m->clock.end_time > first + s->clock.duration) {
    return refuse(err, node_find(config, "end_time"),
                  "the Green's functions last %.4g s, and a pulse begins at t = %.4g s; end by %.4g s, or make them "
                  "with a later end_time",
                  s->clock.duration, first, (first + s->clock.duration) - 1e-3 * s->clock.duration);
  }
  if (least_period(s, m) <= LONGEST_PERIOD) return OK;
  return refuse(err, node_find(config, "sources"), "a pulse lasts over the limit of %.3g s; shorten it",
                LONGEST_PERIOD * s->clock.interval);
}

typedef struct synthesizer {
  const greens_store *store;
  const model *model;
  int64_t period, lines; /* In the store's samples; and the lines of the spectrum that are not stopped. */
  double seconds;        /* Of the period. */
  double complex *turns, *fine_turns, *work;
  double complex *pulse;   /* A source's spectrum over that of the store's force. */
  double complex *spectra; /* [receiver][2][3][line]: of the velocity, and of what the rough stencil adds to it. */
  double *records;         /* [2][3][sample] from the store. */
  double *fine;            /* [MOTIONS][3][REFINEMENT * period]. */
} synthesizer;

static double complex *spectrum_of(const synthesizer *y, int64_t receiver, int row) {
  return y->spectra + (6 * receiver + row) * y->lines;
}

static status start(synthesizer *y, error *err) {
  const focus_clock *c = &y->store->clock;
  for (y->period = 1; (double)y->period < least_period(y->store, y->model);) y->period *= 2;
  y->seconds = (double)y->period * c->interval;
  y->lines = (int64_t)ceil(STOPPED * c->frequency * y->seconds);
  const int64_t fine = REFINEMENT * y->period;
  y->turns = alloc_array(y->period + 2 * fine + y->lines, sizeof *y->turns);
  y->spectra = alloc_array(y->model->points.stations.count * 6 * y->lines, sizeof *y->spectra);
  y->records = alloc_array(6 * c->samples, sizeof *y->records);
  y->fine = alloc_array(fine * MOTIONS * 3, sizeof *y->fine);
  if (y->turns == NULL || y->spectra == NULL || y->records == NULL || y->fine == NULL) return fail_memory(err);
  y->fine_turns = y->turns + y->period;
  y->work = y->fine_turns + fine;
  y->pulse = y->work + fine;
  fourier_tabulate(y->turns, y->period);
  fourier_tabulate(y->fine_turns, fine);
  return OK;
}

static void find_pulse(const synthesizer *y, const time_function *f) {
  const focus_clock *c = &y->store->clock;
  const time_function force = {.kind = TIME_GAUSSIAN, .center = c->center, .sigma = c->sigma};
  for (int64_t line = 0; line < y->lines; line++) {
    const double frequency = (double)line / y->seconds;
    const double gain =
        (1 + cos(M_PI * clamp_real((frequency / c->frequency - PASSED) / (STOPPED - PASSED), 0, 1))) / 2;
    y->pulse[line] = gain * c->interval / y->store->impulse * time_function_spectrum(f, frequency) /
                     time_function_spectrum(&force, frequency);
  }
}

static status add_source(const synthesizer *y, const point_source *source, error *err) {
  const stations *all = &y->model->points.stations;
  const int64_t samples = y->store->clock.samples;
  double position[3], *rough = y->records + 3 * samples;
  mesh_cell_position(&y->model->mesh, source->place.cell, source->place.barycentric, position);
  const bool in_fluid = material_is_fluid(&y->model->problem.materials[source->place.cell]);
  find_pulse(y, &source->time_function);
  for (int64_t r = 0; r < all->count; r++) {
    memset(y->records, 0, 6 * (size_t)samples * sizeof *y->records);
    const int64_t number = greens_station_at(y->store, all->items[r].position, all->items[r].in_fluid);
    TRY(greens_add_response(y->store, number, position, in_fluid, source->moment, y->records, rough, err));
    for (int64_t i = 0; i < 3 * samples; i++) rough[i] -= y->records[i];
    for (int row = 0; row < (y->store->grid.counts[0] > 0 ? 6 : 3); row++) {
      for (int64_t i = 0; i < y->period; i++) y->work[i] = i < samples ? y->records[row * samples + i] : 0;
      fourier_transform(y->work, y->period, y->turns);
      double complex *sum = spectrum_of(y, r, row);
      for (int64_t line = 0; line < y->lines; line++) sum[line] += y->pulse[line] * y->work[line];
    }
  }
  return OK;
}

static double roughness_of(const synthesizer *y, int64_t receiver) {
  double squares[2] = {0};
  for (int row = 0; row < 6; row++) {
    const double complex *x = spectrum_of(y, receiver, row);
    for (int64_t line = 0; line < y->lines; line++) squares[row / 3] += creal(x[line] * conj(x[line]));
  }
  return squares[0] > 0 ? sqrt(squares[1] / squares[0]) : 0;
}

/* One period of the velocity's integral, of itself or of its derivative. The integral lacks the velocity's mean. */
static void refine(const synthesizer *y, const double complex *spectrum, int motion, double *out) {
  const int64_t fine = REFINEMENT * y->period;
  memset(y->work, 0, (size_t)fine * sizeof *y->work);
  for (int64_t line = 1; line < y->lines; line++) {
    const double complex s = 2 * M_PI * I * (double)line / y->seconds;
    const double complex factors[MOTIONS] = {1 / s, 1, s};
    y->work[line] = 2 * conj(spectrum[line] * factors[motion]);
  }
  if (first_values[motion] == VX) y->work[0] = creal(spectrum[0]);
  fourier_transform(y->work, fine, y->fine_turns);
  for (int64_t i = 0; i < fine; i++) out[i] = creal(y->work[i]) / y->seconds;
}

static void evaluate(const synthesizer *y, int64_t receiver, double time, double values[SAMPLE_VALUES]) {
  static const double nodes[STENCIL_NODES] = {-2, -1, 0, 1, 2, 3};
  const int64_t fine = REFINEMENT * y->period;
  const double steps = time / y->seconds * (double)fine, whole = floor(steps);
  double weights[STENCIL_NODES];
  lagrange_weights(nodes, STENCIL_NODES, steps - whole, weights);
  for (int row = 0; row < MOTIONS * 3; row++) {
    double sum = 0;
    for (int k = 0; k < STENCIL_NODES; k++)
      sum += weights[k] * y->fine[row * fine + ((int64_t)(whole + nodes[k]) + fine) % fine];
    values[first_values[row / 3] + row % 3] = sum;
  }
  for (int d = 0; d < 3; d++)
    values[DISPLACEMENT + d] += creal(spectrum_of(y, receiver, d)[0]) * time / y->seconds - y->fine[d * fine];
}

static status record(const synthesizer *y, int64_t receiver, recorder *out, error *err) {
  for (int row = 0; row < MOTIONS * 3; row++)
    refine(y, spectrum_of(y, receiver, row % 3), row / 3, y->fine + (int64_t)row * REFINEMENT * y->period);
  double values[SAMPLE_VALUES] = {0};
  for (int64_t sample = 0; sample < model_sample_count(y->model); sample++) {
    evaluate(y, receiver, (double)sample * y->model->receivers.interval, values);
    TRY(recorder_take(out, receiver, sample, values, err));
  }
  return recorder_poll(out, err);
}

/* Release `y` after a failure too. */
static status sum_sources(synthesizer *y, error *err) {
  const model_points *p = &y->model->points;
  TRY(start(y, err));
  for (int64_t i = 0; i < p->source_count; i++)
    if (is_heard(y->model, &p->sources[i])) TRY(add_source(y, &p->sources[i], err));
  return OK;
}

static void synthesizer_free(synthesizer *y) {
  free(y->turns);
  free(y->spectra);
  free(y->records);
  free(y->fine);
}

status synthesis_check(const node *config, const greens_store *s, const model *m, error *err) {
  TRY(check_length(config, s, m, err));
  if (s->grid.counts[0] == 0) return OK;
  synthesizer y = {.store = s, .model = m};
  status st = sum_sources(&y, err);
  for (int64_t r = 0; r < m->points.stations.count && st == OK; r++) {
    const double roughness = roughness_of(&y, r);
    if (roughness <= MOST_ROUGHNESS) continue;
    st = refuse(err, node_find(config, "sources"),
                "the Green's functions' grid is too coarse there: one node less changes the record of '%s' by %.0f%%; "
                "make them with a finer spacing, a wider grid, or no grid",
                m->points.stations.items[r].name, 100 * roughness);
  }
  synthesizer_free(&y);
  return st;
}

status synthesis_record(const greens_store *s, const model *m, recorder *out, error *err) {
  synthesizer y = {.store = s, .model = m};
  status st = sum_sources(&y, err);
  for (int64_t r = 0; r < m->points.stations.count && st == OK; r++) st = record(&y, r, out, err);
  synthesizer_free(&y);
  return st;
}
