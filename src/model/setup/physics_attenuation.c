/* The key `attenuation`, and the band that Q gets where that is silent. The band does not depend on end_time, so that a
 * restart may run longer. Its ends are round numbers, so that a small change of the model leaves it as it is. */
#include "setup/model.h"

#include "base/numbers.h"
#include "physics/attenuation.h"
#include "physics/material.h"

static const double WIDEST_BAND = 1e6;
/* In Hz: published models give their speeds at this frequency. */
static const double USUAL_REFERENCE = 1;
/* A mesh carries waves up to this many times the frequency that it resolves. */
static const double CARRIED = 2;
/* A chosen band reaches so many times below the highest frequency that matters, and at most so many above. */
static const double REACH_BELOW = 100, REACH_ABOVE = 10;
/* Mechanisms are added to the usual ones until they fit Q to this. */
static const double GOOD_FIT = 0.05;
enum { USUAL_MECHANISMS = 3 };

const node *model_attenuation_keys(const node *config) {
  const node *keys = node_find(config, "attenuation");
  return keys != NULL ? keys : node_find(config, "materials");
}

bool model_is_elastic(const node *config) {
  const node *keys = node_find(config, "attenuation");
  return keys != NULL && keys->type == KEY_CHOICE && !keys->choice;
}

bool model_takes_q_of_files(const node *config, const model *m) {
  return node_find(config, "attenuation") != NULL ? !model_is_elastic(config) : m->defaults.takes_q_of_files;
}

status model_check_attenuation(const node *config, error *err) {
  const node *span = node_find(node_find(config, "attenuation"), "band");
  if (span == NULL) return OK;
  double band[2];
  config_numbers(span, band);
  if (band[0] >= band[1]) return refuse(err, span, "give two different frequencies, the lower one first");
  if (band[1] > WIDEST_BAND * band[0])
    return refuse(err, span, "spans more than 6 decades; give the frequencies that the run resolves");
  return OK;
}

/* Collective. That which the box is sized for, or else the geometric mean over the cells that have a Q. The sum is of
 * integers, so it is the same on any number of ranks. */
static double resolved_frequency(const mesh *cells, const model *m) {
  static const double resolution = 1e-3;
  if (m->meshing.frequency > 0) return m->meshing.frequency;
  enum { INSIDE, PADDING };
  int64_t counts[2] = {0}, logarithms[2] = {0};
  for (local_index c = 0; c < cells->cell_count; c++) {
    if (!material_attenuates(&m->materials.of_cell[c])) continue;
    const double frequency = model_resolved_frequency(m, cells, c, m->problem.order);
    const int place = padding_holds(&m->meshing.padding, cells, c) ? PADDING : INSIDE;
    counts[place]++;
    logarithms[place] += llround(log(frequency) / resolution);
  }
  comm_reduce_integers(m->problem.ranks, COMM_SUM, counts, 2);
  comm_reduce_integers(m->problem.ranks, COMM_SUM, logarithms, 2);
  const int place = counts[INSIDE] > 0 ? INSIDE : PADDING;
  return exp(resolution * (double)logarithms[place] / (double)counts[place]);
}

/* To one significant digit. */
static double round_frequency_up(double frequency) {
  const double just_below = frequency * (1 - 1e-6);
  const double decade = pow(10, floor(log10(just_below)));
  return ceil(just_below / decade) * decade;
}

/* Collective. The band takes in the sources' sharp parts, if they are within its reach. */
static void choose_band(const mesh *cells, const model *m, double band[2]) {
  const double pulses = m->points.band;
  const double carried = CARRIED * resolved_frequency(cells, m);
  const double matters = round_frequency_up(pulses > 0 ? fmin(pulses, carried) : carried);
  band[0] = matters / REACH_BELOW;
  band[1] = round_frequency_up(clamp_real(pulses, matters, REACH_ABOVE * matters));
}

/* Collective. */
static double least_q(const mesh *cells, const model *m) {
  double least = INFINITY;
  for (local_index c = 0; c < cells->cell_count; c++) least = fmin(least, material_least_q(&m->materials.of_cell[c]));
  return comm_reduce_real(m->problem.ranks, COMM_MIN, least);
}

static int mechanisms_needed(const double band[2], double q) {
  int mechanisms = USUAL_MECHANISMS;
  for (; mechanisms < MAX_MECHANISMS; mechanisms++) {
    const attenuation trial = attenuation_over(band[0], band[1], band[0], mechanisms);
    if (attenuation_fit_error(&trial, q) <= GOOD_FIT) break;
  }
  return mechanisms;
}

status model_choose_attenuation(const node *config, const mesh *cells, model *m, error *err) {
  const node *keys = node_find(config, "attenuation");
  const node *span = node_find(keys, "band");
  double band[2];
  if (span != NULL) {
    config_numbers(span, band);
  } else {
    TRY(comm_agree(m->problem.ranks, model_read_points(config, m, err), err));
    choose_band(cells, m, band);
  }
  const bool as_stored = span != NULL && !m->defaults.fits_any_band;
  const int needed = as_stored ? USUAL_MECHANISMS : mechanisms_needed(band, least_q(cells, m));
  const double reference = config_number_or(keys, "reference_frequency", USUAL_REFERENCE);
  m->attenuation = attenuation_over(band[0], band[1], reference, (int)config_number_or(keys, "mechanisms", needed));
  if (as_stored) m->attenuation.matched_at = reference;
  problem_use_term(&m->problem, &attenuation_term, &m->attenuation);
  return OK;
}
