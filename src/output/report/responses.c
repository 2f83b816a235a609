#include "report/responses.h"

#include "base/numbers.h"
#include "seismograms/horizontal_motion.h"

/* Periods are evenly spaced in logarithm, from so many samples to half the record. */
enum { PERIODS = 28, SHORTEST_IN_SAMPLES = 5, DIGITS = 4 };

/* A record is taken to have so many samples in its shortest period, which makes about so many steps of each interval.
 */
enum { SAMPLES_PER_PERIOD = 26, STEPS_IN_INTERVAL = 4 };

static const cJSON *member(const cJSON *object, const char *key) {
  return cJSON_GetObjectItemCaseSensitive(object, key);
}

oscillators data_oscillators(const page_data *d) {
  const cJSON *asked = member(member(d->json.root, "about"), "intensities");
  const double damping = json_find_number(asked, "damping");
  oscillators o = {.damping = damping >= 0 && damping < 1 ? damping : 0.05};
  const cJSON *period = NULL;
  cJSON_ArrayForEach(period, member(asked, "periods")) {
    if (o.count < MAX_PERIODS) o.periods[o.count++] = cJSON_GetNumberValue(period);
  }
  return o;
}

/* It goes by the run's work and not by its time, so that a folder's page is always the same. */
int64_t responses_affordable(const page_data *d, const trace *t) {
  static const double fewest_steps = 1e6, most_steps = 1e8, updates_for_a_step = 100;
  const double updates = json_find_number(member(d->json.root, "about"), "cell_updates");
  const double steps = clamp_real(updates / updates_for_a_step, fewest_steps, most_steps);
  return (int64_t)fmax(2, steps / (PERIODS * (STEPS_IN_INTERVAL * (double)t->samples + ROTATIONS)));
}

static cJSON *add_spectra(page_data *d, cJSON *receiver, const oscillators *o, const double *measures) {
  cJSON *response = data_add(d, receiver, "response", cJSON_CreateObject());
  data_add_numbers(d, response, "periods", (double[]){o->periods[0], o->periods[PERIODS - 1]}, 2);
  for (int kind = 0; kind < 2; kind++) {
    cJSON *list = data_add(d, response, kind == 0 ? "rotd50" : "rotd100", cJSON_CreateArray());
    for (int k = 0; k < PERIODS; k++)
      json_add_number(&d->json, list, NULL, measures[FIRST_SPECTRAL + 2 * k + kind], DIGITS);
  }
  return response;
}

status responses_add(page_data *d, cJSON *receiver, const trace *t, error *err) {
  const double span = (double)(t->samples - 1) / 2 / SHORTEST_IN_SAMPLES;
  if (span < 2 || !(t->interval > 0)) return OK;
  oscillators o = {.count = PERIODS, .damping = data_oscillators(d).damping};
  for (int k = 0; k < PERIODS; k++) o.periods[k] = SHORTEST_IN_SAMPLES * t->interval * pow(span, k / (PERIODS - 1.0));
  const compass c = compass_make();
  double measures[FIRST_SPECTRAL + 2 * PERIODS];
  TRY(horizontal_motion_measure(t, 1 / (SAMPLES_PER_PERIOD * t->interval), &o, &c, measures, err));
  cJSON *response = add_spectra(d, receiver, &o, measures);
  const bool is_from_velocity =
      trace_of(t, QUANTITY_DISPLACEMENT, 0) == NULL && trace_of(t, QUANTITY_ACCELERATION, 0) == NULL;
  if (is_from_velocity) data_add(d, response, "from_velocity", cJSON_CreateTrue());
  return OK;
}
