/* Puts all sources on one clock, starts the run in time for the first, and says what comes after end_time. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>

/* The shares of a pulse that may lie before the run's start, and after its end without a word. */
static const double EARLY_LOSS = 1e-4, LATE_LOSS = 1e-3;

/* A Gaussian that is cut at EARLY_LOSS sets in with a thousandth of its peak, which makes accelerations ring by 3%. */
static const double EARLY_GAUSSIAN_LOSS = 1e-5;

/* The share of its peak with which a pulse may set in. A force that is held has released little when it is at its full.
 */
static const double EARLY_JUMP = 2e-3;

/* A pulse that begins this many of its own lengths, and of end_times, before t = 0 has a mistaken time. */
static const double MOST_LEAD = 100;

/* What an item releases after end_time, and in all. */
typedef struct amounts {
  double late, total;
} amounts;

double sources_time_after(double moment, double origin) {
  return isnan(moment) ? 0 : round(1e6 * (moment - origin)) / 1e6;
}

static double own_delay(const source_item *item) { return config_number_or(item->keys, "delay", 0); }

/* The earliest origin time is the run's, and items without one count from it too. Each event of a catalogue has its
 * own. */
void sources_align_origins(source_list *l) {
  model_event *event = &l->m->points.event;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    if (isnan(item->origin_time) || item->origin_time >= event->origin_time) continue;
    event->origin_time = item->origin_time;
    event->origin_at = own_delay(item);
  }
  for (source_item *item = l->items; item < l->items + l->item_count; item++) {
    const double origin = item->catalogue != NULL ? item->origin_time : event->origin_time;
    item->offset = sources_time_after(item->origin_time, origin) + own_delay(item);
  }
}

static void shift_item(source_list *l, const source_item *item, double shift) {
  for (int64_t i = 0; i < item->own_count; i++) l->m->points.sources[item->first_own + i].time_function.center += shift;
  for (int64_t i = 0; i < item->piece_count; i++)
    l->m->points.pieces[item->first_piece + i].time_function.center += shift;
}

static const node *time_key_of(const source_item *item) {
  const node *pulse = sources_find_pulse(item->keys);
  const node *time = node_find(pulse, "center");
  if (time == NULL) time = node_find(pulse, "start");
  return time != NULL && time->line > 0 ? time : item->keys;
}

/* How long before t = 0 an item's first pulse begins, and how long the longest of such pulses lasts. */
typedef struct earliness {
  double lead, length;
} earliness;

/* A formula whose time the user wrote, and that has no more than its far tail before t = 0, is meant to start there. */
static bool is_in_time(const time_function *f) {
  static const double far_tail = 1e-3;
  if (f->kind == TIME_TABLE) return false;
  double span[2];
  time_function_span(f, far_tail, span);
  return span[0] >= 0;
}

static earliness earliness_of(const source_list *l, const source_item *item) {
  earliness most = {0, 0};
  for (int64_t i = 0; i < item->own_count; i++) {
    const time_function *f = &l->m->points.sources[item->first_own + i].time_function;
    if (time_function_start(f) >= 0) continue;
    most.length = fmax(most.length, time_function_end(f) - time_function_start(f));
    if (time_function_start(f) >= -most.lead) continue;
    if (!item->may_delay && is_in_time(f)) continue;
    double span[2];
    const bool starts_early = l->m->defaults.starts_early;
    time_function_span(f, f->kind == TIME_GAUSSIAN && starts_early ? EARLY_GAUSSIAN_LOSS : EARLY_LOSS, span);
    most.lead = fmax(most.lead, -span[0]);
    if (f->kind == TIME_TABLE && starts_early) most.lead = fmax(most.lead, -time_function_onset(f, EARLY_JUMP));
  }
  return most;
}

static status check_lead(const source_list *l, const source_item *item, earliness early) {
  const node *config = item->keys->parent->parent;
  if (early.lead > 0 && node_find(config, "initial") != NULL) {
    return refuse(l->err, time_key_of(item),
                  "the pulse begins before t = 0, where 'initial' starts the run; delay it by %g s or more",
                  clock_rounded_up(early.lead));
  }
  if (early.lead <= MOST_LEAD * (early.length + l->m->clock.end_time)) return OK;
  return refuse(l->err, time_key_of(item),
                "a pulse begins at t = %.6g s, long before the origin time; count its time in s from that",
                -early.lead);
}

/* Collective. */
static status find_lead(const source_list *l, double *lead) {
  earliness *early = alloc_array(l->item_count, sizeof *early);
  status st = comm_agree(l->m->problem.ranks, early != NULL ? OK : fail_memory(l->err), l->err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < l->item_count; i++) early[i] = earliness_of(l, &l->items[i]);
  comm_reduce_reals(l->m->problem.ranks, COMM_MAX, (double *)early, 2 * l->item_count);
  const bool starts_early = l->m->defaults.starts_early;
  for (int64_t i = 0; i < l->item_count; i++) {
    if (starts_early) st = check_lead(l, &l->items[i], early[i]);
    if (st != OK) goto done;
    if (starts_early || l->items[i].may_delay) *lead = fmax(*lead, clock_rounded_up(early[i].lead));
  }
done:
  free(early);
  return st;
}

/* Collective. Moves the sources from t to the solver's clock. */
static status start_in_time(source_list *l) {
  model *m = l->m;
  double lead = 0;
  TRY(find_lead(l, &lead));
  if (lead == 0) return OK;
  if (m->defaults.starts_early) {
    model_clock *c = &m->clock;
    if (m->whole.receivers > 0) {
      c->lead_samples = (int64_t)ceil(lead / m->receivers.interval - 1e-9);
      lead = (double)c->lead_samples * m->receivers.interval;
    }
    c->lead = lead;
    m->problem.end_time += lead;
  } else {
    m->points.event.delay = lead;
    warn_with(&m->warnings, node_error, l->items[0].keys->parent, DELAY_WARNING "%g s, as in the stored run", lead);
  }
  m->points.event.origin_at += lead;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) shift_item(l, item, lead);
  return OK;
}

/* The most by which one of an item's pulses ends after end_time. */
static double overrun_of(const source_list *l, const source_item *item) {
  const double end_time = l->m->problem.end_time;
  double most = 0;
  for (int64_t i = 0; i < item->own_count; i++) {
    const time_function *f = &l->m->points.sources[item->first_own + i].time_function;
    if (time_function_end(f) <= end_time + most) continue;
    double span[2];
    time_function_span(f, LATE_LOSS, span);
    most = fmax(most, span[1] - end_time);
  }
  return most;
}

static amounts amounts_of(const source_list *l, const source_item *item) {
  amounts sum = {0, 0};
  for (int64_t i = item->first_own; i < item->first_own + item->own_count; i++) {
    const time_function *f = &l->m->points.sources[i].time_function;
    const double weight = item->path != NULL ? l->m->points.weights[i] : 1;
    const double total = time_function_released(f, INFINITY);
    sum.late += weight * fabs(total - time_function_released(f, l->m->problem.end_time));
    sum.total += weight * fabs(total);
  }
  return sum;
}

static void warn_of_overrun(source_list *l, const source_item *item, double overrun, amounts sum) {
  const double end_time = l->m->clock.end_time;
  char share[40] = "";
  if (sum.late > 0 && sum.late <= sum.total) text_append(share, sizeof share, "%.3g%%", 100 * sum.late / sum.total);
  warn_with(&l->m->warnings, node_error, time_key_of(item),
            "%s of the %s comes after end_time, %g s; it lasts until %.3g s", share[0] != '\0' ? share : "part",
            sources_find_pulse(item->keys) != NULL ? "pulse" : "moment", end_time, end_time + overrun);
}

/* Collective. */
static status warn_of_overruns(source_list *l) {
  const comm *ranks = l->m->problem.ranks;
  double *overruns = alloc_array(l->item_count, sizeof *overruns);
  amounts *sums = alloc_array(l->item_count, sizeof *sums);
  const status st = comm_agree(ranks, overruns && sums ? OK : fail_memory(l->err), l->err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < l->item_count; i++) {
    overruns[i] = overrun_of(l, &l->items[i]);
    sums[i] = amounts_of(l, &l->items[i]);
  }
  comm_reduce_reals(ranks, COMM_MAX, overruns, l->item_count);
  comm_reduce_reals(ranks, COMM_SUM, (double *)sums, 2 * l->item_count);
  for (int64_t i = 0; i < l->item_count; i++)
    if (overruns[i] > 0 && !l->items[i].is_endless) warn_of_overrun(l, &l->items[i], overruns[i], sums[i]);
done:
  free(overruns);
  free(sums);
  return st;
}

/* A source has ended when a thousandth of it is left. A force that never ends brings nothing new once it is at its
 * height. */
static double end_of_pulse(const source_item *item, const time_function *f) {
  static const double last_share = 1e-3;
  if (item->is_endless && f->kind == TIME_TABLE) return time_function_onset(f, 1 - last_share);
  double span[2];
  time_function_span(f, last_share, span);
  return span[1];
}

/* Collective. */
static double end_of_sources(const source_list *l) {
  double last = l->m->clock.lead;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    for (int64_t i = item->first_own; i < item->first_own + item->own_count; i++) {
      const time_function *f = &l->m->points.sources[i].time_function;
      if (time_function_end(f) > last) last = fmax(last, end_of_pulse(item, f));
    }
  }
  return comm_reduce_real(l->m->problem.ranks, COMM_MAX, last);
}

status sources_set_clock(source_list *l) {
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) shift_item(l, item, item->offset);
  TRY(start_in_time(l));
  l->m->clock.sources_end = end_of_sources(l);
  return warn_of_overruns(l);
}
