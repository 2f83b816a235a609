/* What all the sources do together. */
#include "model/model.h"

#include "solver/total.h"
#include "text/text.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>

double model_moment_released(const model *m, double time) {
  const model_points *p = &m->points;
  for (int64_t i = 0; i < m->problem.source_count; i++) {
    const time_function *f = &p->sources[i].time_function;
    p->terms[i] = p->weights[i] * (time_function_released(f, time) - time_function_released(f, 0));
  }
  return total_of(m->problem.ranks, p->terms, m->problem.source_count);
}

double model_moment_spectrum(const model *m, double frequency) {
  const model_points *p = &m->points;
  const int64_t count = m->problem.source_count;
  for (int64_t i = 0; i < count; i++) {
    const double complex term = p->weights[i] * time_function_spectrum(&p->sources[i].time_function, frequency);
    p->terms[i] = creal(term);
    p->terms[count + i] = cimag(term);
  }
  const double real = total_of(m->problem.ranks, p->terms, count);
  return hypot(real, total_of(m->problem.ranks, p->terms + count, count));
}

static double amplitude_of(const void *m, double frequency) { return model_moment_spectrum(m, frequency); }

double model_moment_top_frequency(const model *m, double level) {
  double ends[2] = {-INFINITY, -INFINITY}; /* The first is negated. */
  for (int64_t i = 0; i < m->problem.source_count; i++) {
    ends[0] = fmax(ends[0], -time_function_start(&m->points.sources[i].time_function));
    ends[1] = fmax(ends[1], time_function_end(&m->points.sources[i].time_function));
  }
  comm_reduce_reals(m->problem.ranks, COMM_MAX, ends, 2);
  return isinf(ends[0]) ? 0 : spectrum_top_frequency(amplitude_of, m, ends[0] + ends[1], level);
}

void model_describe_sources(const model *m, char *text, size_t size) {
  const model_event *e = &m->points.event;
  text[0] = '\0';
  if (e->moment > 0) text_append(text, size, "total moment %.6g N m (Mw %.2f)", e->moment, e->magnitude);
  if (e->impulse > 0) text_append(text, size, "%stotal impulse %.6g N s", text[0] != '\0' ? ", " : "", e->impulse);
  if (text[0] != '\0' && e->delay > 0) text_append(text, size, ", delayed by %g s", e->delay);
}

void model_describe_snaps(const model *m, char *text, size_t size) {
  const model_snaps *s = &m->points.snaps;
  text[0] = '\0';
  if (s->count == 0) return;
  text_append(text, size, "%" PRId64 " receiver%s snapped on to the ground; the largest shift is %.6g m %s, of '%s'",
              s->count, s->count == 1 ? "" : "s", fabs(s->largest), s->largest < 0 ? "down" : "up", s->name);
}
