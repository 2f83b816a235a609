/* The key `receivers.interval`: chosen, or checked against the waves that reach the receivers. */
#include "setup/points_draft.h"

#include <math.h>

static const double MAX_INTERVALS = 1e7; /* In one record. */

/* A mesh carries waves some way above the frequency that it resolves. */
static const double CARRIED = 1.5;

/* Samples in a period of the highest frequency. With these a Gaussian pulse's peak is missed by 1% at the most. */
static const double SAMPLES_PER_PERIOD = 10;

/* Collective. The highest frequency that the mesh brings to any receiver. */
static double carried_frequency(const model *m) {
  double most = model_is_stand_in(m) ? m->meshing.frequency : 0; /* Its own cells are too coarse to tell. */
  for (int64_t i = 0; i < m->receivers.count; i++) {
    const local_index cell = m->receivers.points[i].cell;
    most = fmax(most, model_resolved_frequency(m, &m->mesh, cell, problem_order_of(&m->problem, cell)));
  }
  return CARRIED * comm_reduce_real(m->problem.ranks, COMM_MAX, most);
}

/* The highest frequencies at the receivers: of the pulses' band, and of that of their velocities. */
typedef struct bands {
  double pulse, velocity;
} bands;

static bands bands_of(const source_list *l, double carried) {
  bands top = {0, 0};
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    top.pulse = fmax(top.pulse, item->band > 0 ? fmin(item->band, carried) : carried / CARRIED);
    top.velocity = fmax(top.velocity, item->band > 0 ? fmin(item->velocity_band, carried) : carried);
  }
  return top;
}

/* 1, 2 or 5 times a power of ten. */
static double interval_for(double frequency) {
  const double longest = 1 / (SAMPLES_PER_PERIOD * frequency);
  const double scale = pow(10, -floor(log10(longest)));
  if (longest * scale >= 5) return 5 / scale;
  return (longest * scale >= 2 ? 2 : 1) / scale;
}

static status check_aliasing(const node *key, bands top, model *m, error *err) {
  const double nyquist = 0.5 / key->number;
  if (nyquist < top.pulse && m->defaults.version >= MODEL_DEFAULTS_VERSION) {
    return refuse(err, key,
                  "holds only frequencies below %.3g Hz, and the waves reach %.3g Hz, so the records would alias; give "
                  "%g s, or remove the key",
                  nyquist, top.velocity, interval_for(top.velocity));
  }
  if (nyquist < top.velocity) {
    warn_with(&m->warnings, node_error, key,
              "barely holds waves that reach %.3g Hz, so peaks fall between the samples; give %g s, or remove the key",
              top.velocity, interval_for(top.velocity));
  }
  return OK;
}

static const node *interval_key(const node *config) { return node_find(node_find(config, "receivers"), "interval"); }

status sampling_check_count(const node *config, const model *m, error *err) {
  const node *key = interval_key(config);
  const double duration = m->problem.end_time;
  const double intervals = duration / m->receivers.interval;
  if (key == NULL || isinf(duration) || intervals <= MAX_INTERVALS) return OK;
  return refuse(err, key, "gives %.3g samples up to end_time, over the limit of %.0f; make it %.3g s or more",
                intervals, MAX_INTERVALS, 1.01 * duration / MAX_INTERVALS);
}

status sampling_read(const node *config, model *m, error *err) {
  const node *key = interval_key(config);
  const bool is_given = key != NULL && key->choice != CHOICE_AUTO;
  m->receivers.interval = is_given ? key->number : m->clock.end_time;
  if (m->receivers.interval > m->clock.end_time)
    warn_with(&m->warnings, node_error, key, "is over end_time, so nothing after t = 0 is recorded");
  return sampling_check_count(config, m, err);
}

status sampling_settle(const node *config, const source_list *sources, model *m, error *err) {
  if (m->whole.receivers == 0) return OK;
  const node *key = interval_key(config);
  const double carried = carried_frequency(m);
  const bands top = bands_of(sources, carried);
  if (key->choice != CHOICE_AUTO) return check_aliasing(key, top, m, err);
  const bool has_only_sources = top.velocity > 0 && node_find(config, "initial") == NULL && !config_has_faults(config);
  m->receivers.interval = interval_for(has_only_sources ? top.velocity : carried);
  return OK;
}
