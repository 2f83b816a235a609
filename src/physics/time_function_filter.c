/* Low-passes a time function. The filter's impulse response is a sum of terms r exp(p t), one for each pole p, and
 * their mirror images if it is run both ways. Each term is marched exactly from knot to knot, so the filter is the
 * analogue one, and a pulse much shorter than a knot's step keeps its area and its time. */
#include "physics/time_function.h"

#include "base/numbers.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

static const double TAIL = 1e-6; /* Of the slowest pole's term, where the table ends. */

/* Between two knots the input is taken as constant over pieces: at least this many, and as many for each of its own
 * time scales. */
enum { PIECES = 16, PIECES_PER_SCALE = 8, MOST_PIECES = 1 << 16 };

/* Of each pair of conjugate poles only one is kept, with twice the residue. */
typedef struct poles {
  int count;
  double complex at[LOW_PASS_MAX_ORDER], residue[LOW_PASS_MAX_ORDER];
} poles;

static poles poles_of(const low_pass *filter) {
  const int n = filter->order;
  const double omega = 2 * M_PI * filter->frequency;
  double complex unit[LOW_PASS_MAX_ORDER];
  for (int k = 0; k < n; k++) unit[k] = cexp(I * M_PI * (2 * k + 1 + n) / (2 * n));
  poles p = {.count = (n + 1) / 2};
  for (int k = 0; k < p.count; k++) {
    double complex residue = 2 * k + 1 == n ? omega : 2 * omega;
    for (int j = 0; j < n; j++) {
      if (j != k) residue /= unit[k] - unit[j];
      if (!filter->causal) residue /= -unit[k] - unit[j];
    }
    p.at[k] = omega * unit[k];
    p.residue[k] = residue;
  }
  return p;
}

/* Adds to each pole's state what the input releases between two times, as it has decayed by the time `to`. They may be
 * in either order. */
static void feed(const time_function *f, const poles *p, double from, double to, double complex *state) {
  const double low = fmax(fmin(from, to), time_function_start(f));
  const double high = fmin(fmax(from, to), time_function_end(f));
  if (low >= high) return;
  const double scale = f->kind == TIME_TABLE ? f->table->step : f->sigma;
  const int pieces = (int)clamp_real(PIECES_PER_SCALE * (high - low) / scale, PIECES, MOST_PIECES);
  const double begin = from < to ? low : high;
  const double end = from < to ? high : low;
  const double piece = (high - low) / pieces;
  double complex sum[LOW_PASS_MAX_ORDER] = {0}, decay[LOW_PASS_MAX_ORDER];
  for (int k = 0; k < p->count; k++) decay[k] = cexp(p->at[k] * piece);
  double before = time_function_released(f, begin);
  for (int i = 1; i <= pieces; i++) {
    const double now = time_function_released(f, i == pieces ? end : begin + (end - begin) * i / pieces);
    for (int k = 0; k < p->count; k++) sum[k] = sum[k] * decay[k] + (from < to ? now - before : before - now);
    before = now;
  }
  for (int k = 0; k < p->count; k++) {
    /* The mean of the decay over a piece is about 1 + z^2 / 24 times that at its middle. */
    const double complex z = p->at[k] * piece;
    state[k] += sum[k] * (1 + z * z / 24) * cexp(z / 2 + p->at[k] * fabs(to - end));
  }
}

/* Adds the causal terms to the knots, or with a direction of -1 their mirror images. */
static void march(const time_function *f, const poles *p, int direction, time_table *t) {
  double complex state[LOW_PASS_MAX_ORDER] = {0}, decay[LOW_PASS_MAX_ORDER], integral[LOW_PASS_MAX_ORDER];
  for (int k = 0; k < p->count; k++) {
    decay[k] = cexp(p->at[k] * t->step);
    integral[k] = direction * p->residue[k] / p->at[k];
  }
  for (int64_t n = 1; n < t->count; n++) {
    const int64_t i = direction > 0 ? n : t->count - 1 - n;
    for (int k = 0; k < p->count; k++) state[k] *= decay[k];
    feed(f, p, t->first + (double)(i - direction) * t->step, t->first + (double)i * t->step, state);
    for (int k = 0; k < p->count; k++) {
      t->knots[i].rate += creal(p->residue[k] * state[k]);
      t->knots[i].released += creal(integral[k] * state[k]);
    }
  }
}

status time_table_of_filtered(const time_function *f, const low_pass *filter, time_table **out, error *err) {
  time_function input = *f;
  input.center = 0;
  const poles p = poles_of(filter);
  const int steepness = filter->causal ? filter->order : 2 * filter->order;
  const double knots_per_period = fmax(16, 128.0 / steepness); /* A gentle filter passes more above its corner. */
  const double step = 1 / (filter->frequency * knots_per_period);
  const double tail = log(TAIL) / creal(p.at[0]);
  const double first = time_function_start(&input) - (filter->causal ? 0 : tail);
  const double count = ceil((time_function_end(&input) + tail - first) / step) + 1;
  if (!(count <= TIME_TABLE_MAX_KNOTS)) {
    return fail(err, BAD_INPUT,
                "a low-pass at %g Hz of a pulse that lasts %g s is over the limit of %d samples; lower it",
                filter->frequency, time_function_end(&input) - time_function_start(&input), TIME_TABLE_MAX_KNOTS);
  }
  time_table *t = *out = malloc(sizeof *t + (size_t)count * sizeof *t->knots);
  if (t == NULL) return fail_memory(err);
  *t = (time_table){.count = (int64_t)count, .first = first, .step = step};
  for (int64_t i = 0; i < t->count; i++)
    t->knots[i] = (time_knot){0, time_function_released(&input, first + (double)i * step)};
  march(&input, &p, 1, t);
  if (!filter->causal) march(&input, &p, -1, t);
  t->knots[0] = (time_knot){0, 0};
  t->knots[t->count - 1] = (time_knot){0, time_function_released(&input, INFINITY)};
  return OK;
}
