/* The key `time_function`. */
#include "setup/sources_list.h"

#include "base/alloc.h"

#include <math.h>
#include <string.h>

/* Beyond this ratio of its two times, rounding spoils the Yoffe function. */
static const double YOFFE_MOST_RATIO = 1e4;

low_pass sources_read_filter(const node *keys) {
  const node *filter = node_find(node_find(keys, "time_function"), "low_pass");
  if (filter == NULL) return (low_pass){0};
  if (filter->kind != NODE_MAP) return (low_pass){.frequency = filter->number, .order = 4};
  return (low_pass){config_number(filter, "frequency"), (int)config_number(filter, "order"),
                    node_find(filter, "causal")->choice};
}

low_pass model_common_filter(const node *config) {
  const node *first = node_find(config, "sources")->first;
  const low_pass common = sources_read_filter(first);
  for (const node *keys = first; keys != NULL; keys = keys->next) {
    const low_pass own = sources_read_filter(keys);
    if (own.frequency != common.frequency || own.order != common.order || own.causal != common.causal)
      return (low_pass){.frequency = FILTERS_DIFFER};
  }
  return common;
}

static const node *skip_filter(const node *n) { return n != NULL && strcmp(n->key, "low_pass") == 0 ? n->next : n; }

const node *sources_find_pulse(const node *keys) {
  const node *function = node_find(keys, "time_function");
  return function != NULL ? skip_filter(function->first) : NULL;
}

static status load_samples(const node *keys, model *m, time_samples *out, error *err) {
  const node *file = node_find(keys, "file");
  const node *values = node_find(keys, "values");
  const double interval = config_number_or(keys, "interval", 0);
  if (node_find(keys, "seissol_source") != NULL) return sources_read_seissol_samples(keys, m, out, err);
  if ((file == NULL) == (values == NULL) || (values != NULL && (interval == 0 || values->count < 2)))
    return refuse(err, keys, "give either 'file', or two or more 'values' with their 'interval'");
  if (file != NULL) {
    const char *path = NULL;
    TRY(model_input(m, file, &path, err));
    TRY(time_samples_read(path, interval, m->defaults.reads_as_version1, out, err));
    if (interval > 0 && m->defaults.finds_interval_in_samples) time_samples_drop_interval(out);
    return OK;
  }
  *out = (time_samples){
      .count = values->count, .values = alloc_array(values->count, sizeof *out->values), .interval = interval};
  if (out->values == NULL) return fail_memory(err);
  config_numbers(values, out->values);
  return OK;
}

static status tabulate(const node *keys, const time_samples *s, time_table **out, error *err) {
  const double step = s->interval;
  double area = 0, size = 0;
  for (int64_t i = 1; i < s->count; i++) {
    const double half = (s->times != NULL ? s->times[i] - s->times[i - 1] : step) / 2;
    area += half * (s->values[i - 1] + s->values[i]);
    size += half * (fabs(s->values[i - 1]) + fabs(s->values[i]));
  }
  const bool normalize = node_find(keys, "normalize")->choice;
  if (size < 1e-100) return refuse(err, keys, "all the samples are 0");
  if (normalize && area < SAMPLES_CANCEL_BELOW * size) {
    return refuse(err, keys,
                  "the samples %s, so they cannot be scaled to unit area; to take them as they are, per second, give "
                  "'normalize: false'",
                  area < -SAMPLES_CANCEL_BELOW * size ? "have a negative area" : "cancel each other");
  }
  *out = time_table_of_samples(s->values, s->times, s->count, step, normalize ? 1 / area : 1);
  return *out != NULL ? OK : fail_memory(err);
}

static void warn_of_moment(const node *keys, const time_samples *samples, model *m) {
  double most = 0;
  for (int64_t i = 0; i < samples->count; i++) most = fmax(most, samples->values[i]);
  const bool rises = samples->values[0] < most / 2 && samples->values[samples->count - 1] > most / 2;
  if (!rises) return;
  warn_with(&m->warnings, node_error, keys,
            "the samples end near their peak, as a moment would; they are taken as its rate, which is 0 after them");
}

static status read_sampled(const node *keys, model *m, time_table **out, error *err) {
  time_samples samples = {0};
  status st = load_samples(keys, m, &samples, err);
  if (st == OK) st = tabulate(keys, &samples, out, err);
  if (st == OK) warn_of_moment(keys, &samples, m);
  time_samples_free(&samples);
  return st;
}

status sources_read_pulse(const node *keys, model *m, time_function *out, time_table **table, error *err) {
  const node *function = node_find(keys, "time_function");
  const node *pulse = sources_find_pulse(keys);
  if (function == NULL)
    return refuse(err, keys, "'time_function' is missing; give the pulse, as {gaussian: {center: 0.6, sigma: 0.1}}");
  if (pulse == NULL || skip_filter(pulse->next) != NULL)
    return refuse(err, function, "give just one of gaussian, ricker, brune, triangle, yoffe and sampled");
  *out = (time_function){.center = config_number(pulse, node_find(pulse, "center") != NULL ? "center" : "start")};
  if (strcmp(pulse->key, "gaussian") == 0) {
    out->kind = TIME_GAUSSIAN;
    out->sigma = config_number(pulse, "sigma");
  } else if (strcmp(pulse->key, "ricker") == 0) {
    out->kind = TIME_RICKER;
    out->sigma = 1 / (M_SQRT2 * M_PI * config_number(pulse, "frequency"));
  } else if (strcmp(pulse->key, "brune") == 0) {
    out->kind = TIME_BRUNE;
    out->sigma = 1 / (2 * M_PI * config_number(pulse, "corner_frequency"));
  } else if (strcmp(pulse->key, "triangle") == 0) {
    out->kind = TIME_TRIANGLE;
    out->sigma = config_number(pulse, "half_duration");
  } else if (strcmp(pulse->key, "yoffe") == 0) {
    out->kind = TIME_YOFFE;
    out->sigma = config_number(pulse, "smoothing_time");
    out->rise = config_number(pulse, "rise_time");
    if (out->rise > YOFFE_MOST_RATIO * out->sigma)
      return refuse(err, pulse, "make smoothing_time at least %g s, a ten-thousandth of rise_time",
                    out->rise / YOFFE_MOST_RATIO);
  } else {
    const status st = read_sampled(pulse, m, table, err);
    out->kind = TIME_TABLE;
    out->table = *table;
    return st;
  }
  return OK;
}
