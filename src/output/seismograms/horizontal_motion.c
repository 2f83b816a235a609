#include "seismograms/horizontal_motion.h"

#include "base/alloc.h"
#include "base/lagrange.h"
#include "base/numbers.h"

#include <stdlib.h>

/* A polynomial through this many samples is right to 0.01% at ten samples in a period. */
enum { STENCIL = 8 };

/* With these, a peak of the highest frequency loses 0.05%, and a derivative 0.1%. */
enum { SAMPLES_PER_PERIOD = 100, MOST_CUTS = 32, REACHES_PER_PERIOD = 60, LONGEST_REACH = 256 };

enum { DERIVATIVES = 3 };
static const quantity quantities[DERIVATIVES] = {QUANTITY_DISPLACEMENT, QUANTITY_VELOCITY, QUANTITY_ACCELERATION};

static void interpolate(const trace *t, quantity q, int cuts, double (*out)[2]) {
  static const double nodes[STENCIL] = {0, 1, 2, 3, 4, 5, 6, 7};
  const int width = (int)min_int64(STENCIL, t->samples);
  for (int cut = 0; cut < cuts; cut++) {
    double weights[STENCIL] = {0};
    for (int64_t i = 0, made_for = -1; i < t->samples - (cut > 0); i++) {
      const int64_t first = clamp_int64(i + 1 - STENCIL / 2, 0, t->samples - width);
      if (i - first != made_for) lagrange_weights(nodes, width, (double)(i - first) + (double)cut / cuts, weights);
      made_for = i - first;
      for (int axis = 0; axis < 2; axis++) {
        const double *samples = trace_of(t, q, axis) + first;
        for (int k = 0; k < width; k++) out[i * cuts + cut][axis] += weights[k] * samples[k];
      }
    }
  }
}

/* Within `reach` of an end a line would lag, so there the values go on from those further in. */
static void extend_to_ends(double (*values)[2], int64_t count, int reach) {
  const int64_t last = count - 1 - reach;
  for (int k = 1; k <= reach && count > 4 * reach; k++) {
    for (int axis = 0; axis < 2; axis++) {
      values[reach - k][axis] = 2 * values[reach][axis] - values[reach + k][axis];
      values[last + k][axis] = 2 * values[last][axis] - values[last - k][axis];
    }
  }
}

/* The slope of the best line through `reach` samples on either side. In a record that is finer than the solver's steps,
 * the nearest two would show the small jumps between those. */
static void differentiate(horizontal_motion *m, int from, int reach) {
  for (int64_t i = 0; i < m->count && m->count > 1; i++) {
    const int64_t first = max_int64(i - reach, 0);
    const int64_t last = min_int64(i + reach, m->count - 1);
    double squares = 0, sums[2] = {0, 0};
    for (int64_t k = first; k <= last; k++) {
      const double offset = (double)k - (double)(first + last) / 2;
      squares += offset * offset;
      for (int axis = 0; axis < 2; axis++) sums[axis] += offset * m->of[from][k][axis];
    }
    for (int axis = 0; axis < 2; axis++) m->of[from + 1][i][axis] = sums[axis] / (squares * m->interval);
  }
  extend_to_ends(m->of[from + 1], m->count, reach);
}

static void integrate(horizontal_motion *m, int from) {
  double(*rate)[2] = m->of[from], (*sum)[2] = m->of[from - 1];
  for (int64_t i = 1; i < m->count; i++) {
    for (int axis = 0; axis < 2; axis++)
      sum[i][axis] = sum[i - 1][axis] + m->interval * (rate[i - 1][axis] + rate[i][axis]) / 2;
  }
}

static status make_motion(const trace *t, double frequency, horizontal_motion *out, error *err) {
  const double interval = t->interval;
  const int cuts = (int)clamp_real(ceil(SAMPLES_PER_PERIOD * frequency * interval), 1, MOST_CUTS);
  const int reach = (int)clamp_real(floor(cuts / (REACHES_PER_PERIOD * frequency * interval)), 1, LONGEST_REACH);
  *out = (horizontal_motion){.count = (t->samples - 1) * cuts + 1, .interval = interval / cuts};
  int lowest = -1;
  for (int n = 0; n < DERIVATIVES && t->samples > 0; n++) {
    out->of[n] = alloc_array(out->count, sizeof *out->of[n]);
    if (out->of[n] == NULL) return fail_memory(err);
    if (lowest != 0 && trace_of(t, quantities[n], 0) != NULL && trace_of(t, quantities[n], 1) != NULL) {
      interpolate(t, quantities[n], cuts, out->of[n]);
      if (lowest < 0) lowest = n;
    } else if (lowest >= 0) {
      differentiate(out, n - 1, reach);
    }
  }
  if (lowest < 0) return fail(err, FAILED, "a receiver's record was changed during the run, and has no motion");
  for (int n = lowest; n > 0; n--) integrate(out, n);
  return OK;
}

status horizontal_motion_measure(const trace *t, double frequency, const oscillators *o, const compass *c, double *out,
                                 error *err) {
  horizontal_motion motion;
  status st = make_motion(t, frequency, &motion, err);
  double(*path)[2] = st == OK ? alloc_array(motion.count + RINGING_POINTS, sizeof *path) : NULL;
  if (st == OK && path == NULL) st = fail_memory(err);
  if (st == OK) intensity_measure(&motion, o, c, path, out);
  free(path);
  for (int n = 0; n < DERIVATIVES; n++) free(motion.of[n]);
  return st;
}
