/* All of this is done to the data alone, so the gradient stays that of the misfit. */
#include "inverse/conversion.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/folder.h"
#include "inverse/low_pass.h"
#include "text/path.h"
#include "text/text.h"
#include "json/json.h"

#include <stdlib.h>
#include <string.h>

static const double SAME_CORNER = 1e-6; /* SAC has it in single precision. */
static const double AT_REST = 0.1;      /* The share of its peak that a record's first samples may have. */
enum { FIRST_SAMPLES = 5 };

static low_pass filter_of_run(const char *folder) {
  tree config = {0};
  error unused;
  const bool is_read = config_read(path_in(folder, "../" OUTPUT_CONFIG).text, NULL, 0, &config, &unused) == OK;
  const low_pass filter = is_read ? model_common_filter(config.root) : (low_pass){.frequency = NAN};
  tree_free(&config);
  return filter;
}

static double delay_of_run(const char *folder) {
  cJSON *plan = NULL;
  error unused;
  if (json_load(path_in(folder, "../" OUTPUT_RUN).text, &plan, &unused) != OK) return 0;
  double delay = 0;
  const cJSON *messages = cJSON_GetObjectItemCaseSensitive(plan, "warnings");
  const cJSON *warning = NULL;
  cJSON_ArrayForEach(warning, messages) {
    const char *found = cJSON_IsString(warning) ? strstr(warning->valuestring, DELAY_WARNING) : NULL;
    if (found == NULL) continue;
    delay = strtod(found + strlen(DELAY_WARNING), NULL);
    break;
  }
  cJSON_Delete(plan);
  return delay;
}

static data_run run_of(const char *folder) {
  char real[PATH_MAX];
  const bool are_records = realpath(folder, real) != NULL && strcmp(path_name(real), OUTPUT_RECEIVERS) == 0;
  return are_records ? (data_run){filter_of_run(folder), delay_of_run(folder)} : (data_run){.filter.frequency = NAN};
}

conversion conversion_create(const model *m, const node *keys, bool keeps_displacement, const char *folder) {
  conversion c = {.model = m,
                  .quantity = node_find(keys, "data_quantity"),
                  .scale = node_find(keys, "data_scale"),
                  .filtered = node_find(keys, "data_filtered"),
                  .keeps_displacement = keeps_displacement};
  if (comm_rank(m->problem.ranks) == 0) c.run = run_of(folder);
  comm_broadcast(m->problem.ranks, 0, &c.run, sizeof c.run);
  return c;
}

/* A run that does not start early by about as much has been given that delay too. */
double conversion_delay_of(const conversion *c, const observed *o) {
  return !o->knows_origin && c->model->clock.lead > c->run.delay / 2 ? c->run.delay : 0;
}

status conversion_settle_quantity(const conversion *c, observed *o, error *err) {
  if (o->column != VX || o->says == SAYS_QUANTITY) return OK;
  if (c->quantity != NULL) o->quantity = (quantity)c->quantity->choice;
  if (c->quantity != NULL || o->says == SAYS_NOTHING) return OK;
  return fail(err, BAD_INPUT,
              "its channel's code is that of an accelerometer or of a synthetic displacement, and no idep says what "
              "it holds; set adjoint.data_quantity to displacement, velocity or acceleration");
}

static bool same_filter(const low_pass *a, const low_pass *b) {
  if (a->frequency <= 0 || b->frequency <= 0) return a->frequency == b->frequency;
  return fabs(a->frequency / b->frequency - 1) < SAME_CORNER && a->order == b->order && a->causal == b->causal;
}

/* The low-pass that a record has had. One from an instrument has had none. */
static low_pass carried_by(const conversion *c, const observed *o, conversion_notes *notes) {
  const low_pass wanted = c->model->points.event.filter, none = {0};
  if (c->filtered != NULL) return c->filtered->choice ? wanted : none;
  if (!isnan(o->filter.frequency)) return o->filter;
  if (!isnan(c->run.filter.frequency)) return c->run.filter;
  notes->is_filter_assumed = wanted.frequency != 0;
  return o->is_simulated ? wanted : none;
}

/* Copies the samples that lie within `margin` seconds of the run, or else the nearest two. */
static status copy_near_run(const samples *all, double end_time, double margin, samples *out, error *err) {
  const double last_sample = (double)(all->count - 1);
  const int64_t first = (int64_t)clamp_real(floor((-margin - all->start) / all->interval), 0, last_sample - 1);
  const int64_t last =
      (int64_t)clamp_real(ceil((end_time + margin - all->start) / all->interval), (double)first + 1, last_sample);
  *out = (samples){all->start + (double)first * all->interval, all->interval, last - first + 1, NULL};
  out->values = alloc_array(out->count, sizeof *out->values);
  if (out->values == NULL) return fail_memory(err);
  memcpy(out->values, all->values + first, (size_t)out->count * sizeof *out->values);
  return OK;
}

static bool starts_in_motion(const samples *s) {
  double first = 0, peak = 0;
  for (int64_t i = 0; i < s->count; i++) {
    peak = fmax(peak, fabs(s->values[i]));
    if (i < FIRST_SAMPLES) first = peak;
  }
  return s->start > 0 && first > AT_REST * peak;
}

static status change_filter(const low_pass *carried, const low_pass *wanted, const samples *trace, error *err) {
  if (carried->frequency == FILTERS_DIFFER || wanted->frequency == FILTERS_DIFFER) {
    return fail(err, BAD_INPUT,
                "no one filter makes it comparable, as the sources of %s differ in their low_pass; give them all the "
                "same, or set adjoint.data_filtered to true to take the data as they are",
                wanted->frequency == FILTERS_DIFFER ? "this run" : "its run");
  }
  if (low_pass_can_replace(carried, wanted, trace->interval)) return low_pass_replace(carried, wanted, trace, err);
  return fail(
      err, BAD_INPUT,
      "its run had a low_pass of order %d at %g Hz, which took out frequencies that the sources have here; give "
      "them that low_pass or a lower one, or set adjoint.data_filtered to true to take the data as they are",
      carried->order, carried->frequency);
}

status conversion_apply(const conversion *c, const observed *o, samples *out, conversion_notes *notes, error *err) {
  const low_pass *wanted = &c->model->points.event.filter;
  const low_pass carried = carried_by(c, o, notes);
  const double scale = c->scale != NULL ? c->scale->number : o->unit;
  if (isnan(scale)) {
    return fail(err, BAD_INPUT,
                "its unit is in doubt: %s; set adjoint.data_scale to the factor that brings the data to SI units, as "
                "1e-9 for nanometres or 1 for metres",
                o->doubt);
  }
  const double margin =
      low_pass_reach(wanted) + 2 * SINC_REACH * fmax(o->samples.interval, c->model->receivers.interval);
  status st = copy_near_run(&o->samples, c->model->problem.end_time, margin, out, err);
  if (st != OK) return st;
  for (int64_t i = 0; i < out->count; i++) out->values[i] *= scale;
  const bool is_integrated =
      o->quantity == QUANTITY_ACCELERATION || (o->quantity == QUANTITY_VELOCITY && c->keeps_displacement);
  notes->starts_in_motion = is_integrated && starts_in_motion(out);
  notes->is_filtered = !same_filter(&carried, wanted);
  if (o->quantity == QUANTITY_DISPLACEMENT && !c->keeps_displacement) st = differentiate(out, err);
  if (o->quantity == QUANTITY_ACCELERATION) st = integrate(out, err);
  return st == OK && notes->is_filtered ? change_filter(&carried, wanted, out, err) : st;
}
