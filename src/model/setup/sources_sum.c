/* What all the sources do together. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "comm/total.h"
#include "text/text.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { WORTH_THREADS = 1000 }; /* Sources. */

/* A pulse cancels if it ends with less than this share of its peak. A filter leaves such a rest. */
static const double CANCELLED = 1e-3;

static double force_of(const point_source *s) { return hypot(s->force[0], hypot(s->force[1], s->force[2])); }

double sources_amount(const time_function *f, bool *cancels) {
  const double area = time_function_released(f, INFINITY);
  const double peak = time_function_most_released(f);
  *cancels = fabs(area) < CANCELLED * peak;
  return *cancels ? peak : area;
}

/* Over the pulses that cancel, or over the others. */
static void sum_pulses(const model *m, bool cancelling, double *moment, double *impulse) {
  const model_points *p = &m->points;
  const int64_t count = m->points.source_count;
  for (int64_t i = 0; i < count; i++) {
    bool cancels = false;
    const double size = fabs(sources_amount(&p->sources[i].time_function, &cancels));
    const double amount = cancels == cancelling ? size : 0;
    p->terms[i] = amount * p->weights[i];
    p->terms[count + i] = amount * force_of(&p->sources[i]);
  }
  *moment = total_of(m->problem.ranks, p->terms, count);
  *impulse = total_of(m->problem.ranks, p->terms + count, count);
}

/* If there are only forces, they become the weights. */
static void sum_moments(model *m) {
  model_points *p = &m->points;
  const int64_t count = m->points.source_count;
  sum_pulses(m, false, &p->event.moment, &p->event.impulse);
  sum_pulses(m, true, &p->event.peak_moment, &p->event.peak_impulse);
  if (p->event.moment > 0) p->event.magnitude = magnitude_of_moment(p->event.moment);
  if (total_of(m->problem.ranks, p->weights, count) > 0) return;
  for (int64_t i = 0; i < count; i++) p->weights[i] = force_of(&p->sources[i]);
}

static void find_hypocenter(const source_list *l, model_event *event) {
  const model_point *first = NULL;
  double earliest = INFINITY;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    for (int64_t i = item->first_point; i < item->first_point + item->point_count; i++) {
      if (!(item->offset + l->starts[i] < earliest)) continue;
      earliest = item->offset + l->starts[i];
      first = &l->points[i];
    }
  }
  if (first == NULL) return;
  memcpy(event->hypocenter, first->position, sizeof event->hypocenter);
  event->depth = first->elevation - first->position[2];
  model_point_degrees(l->m, first, &event->longitude, &event->latitude);
}

status sources_sum_up(source_list *l) {
  model_event *event = &l->m->points.event;
  sum_moments(l->m);
  sources_list_mechanisms(l);
  sources_sketch(l);
  find_hypocenter(l, event);
  event->shown_count = l->point_count < MODEL_MAX_SHOWN ? l->point_count : MODEL_MAX_SHOWN;
  event->shown = alloc_array(event->shown_count, sizeof *event->shown);
  for (int64_t i = 0; i < event->shown_count && event->shown != NULL && l->points != NULL; i++)
    memcpy(event->shown[i], l->points[i * l->point_count / event->shown_count].position, sizeof event->shown[i]);
  return comm_agree(l->m->problem.ranks, event->shown != NULL ? OK : fail_memory(l->err), l->err);
}

double model_moment_released(const model *m, double time) {
  const model_points *p = &m->points;
  for (int64_t i = 0; i < m->points.source_count; i++) {
    const time_function *f = &p->sources[i].time_function;
    p->terms[i] = p->weights[i] * (time_function_released(f, time) - time_function_released(f, 0));
  }
  return total_of(m->problem.ranks, p->terms, m->points.source_count);
}

double model_moment_spectrum(const model *m, double frequency) {
  const model_points *p = &m->points;
  const int64_t count = m->points.source_count;
#pragma omp parallel for if (count > WORTH_THREADS)
  for (int64_t i = 0; i < count; i++) {
    const double complex share = p->weights[i] * time_function_spectrum(&p->sources[i].time_function, frequency);
    p->terms[i] = creal(share);
    p->terms[count + i] = cimag(share);
  }
  const double real = total_of(m->problem.ranks, p->terms, count);
  return hypot(real, total_of(m->problem.ranks, p->terms + count, count));
}

static double amplitude_of(const void *m, double frequency) { return model_moment_spectrum(m, frequency); }

double model_moment_top_frequency(const model *m, double level) {
  double ends[2] = {-INFINITY, -INFINITY}; /* The first is negated. */
  for (int64_t i = 0; i < m->points.source_count; i++) {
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
  if (e->peak_moment > 0)
    text_append(text, size, "%speak moment %.3g N m, which returns to 0", text[0] != '\0' ? ", " : "", e->peak_moment);
  if (e->peak_impulse > 0)
    text_append(text, size, "%speak impulse %.3g N s, which returns to 0", text[0] != '\0' ? ", " : "",
                e->peak_impulse);
  if (text[0] == '\0' && m->whole.sources > 0)
    text_append(text, size, "total moment 0 N m: nothing is left once the pulses are over");
  if (text[0] != '\0' && e->delay > 0) text_append(text, size, ", delayed by %g s", e->delay);
}
