#include "observers/requests.h"

#include "base/clock.h"
#include "physics/displacement.h"
#include "physics/exact.h"

#include <assert.h>

static status give_to_all(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  const requests *all = context;
  for (int i = 0; i < all->sink_count; i++)
    TRY(all->sinks[i].take(all->sinks[i].context, receiver, sample, values, err));
  return OK;
}

void request_samples(requests *all, bool with_rotation, sample_sink sink) {
  assert(all->sink_count < MAX_SINKS);
  all->sinks[all->sink_count++] = sink;
  all->model->receivers.sink = (sample_sink){give_to_all, all};
  all->model->receivers.rotation |= with_rotation;
}

void request_strain(requests *all) {
  model *m = all->model;
  m->receivers.strain = true;
  if (m->physics.initial != NULL) m->receivers.first_memory = exact_memory_field(m->physics.initial);
}

static status take_timed(void *context, int64_t sample, const float *values, error *err) {
  const timed_sampler *s = context;
  const double before = clock_seconds();
  const status st = s->as_asked.take(s->as_asked.context, sample, values, err);
  *s->timer += clock_seconds() - before;
  return st;
}

void request_sampler(requests *all, point_sampler wanted) {
  problem *p = &all->model->problem;
  assert(p->sampler_count < MAX_SAMPLERS);
  timed_sampler *s = &all->samplers[p->sampler_count];
  *s = (timed_sampler){wanted, wanted, all->timer};
  s->with_timing.take = take_timed;
  s->with_timing.context = s;
  problem_add_sampler(p, &s->with_timing);
  if (wanted.integral_columns != NULL) problem_use_term(p, &displacement_term, p);
}

void request_term(requests *all, const term *t, const void *data) {
  assert(problem_term_data(&all->model->problem, t) == NULL);
  problem_use_term(&all->model->problem, t, data);
}
