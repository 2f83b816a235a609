/* Puts all sources on the run's clock, and says what falls before t = 0 or after end_time. */
#include "model/sources_list.h"

#include "base/alloc.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>

/* The share of a pulse that may be lost without a word, and that an automatic delay leaves before t = 0. */
static const double NOTABLE_LOSS = 1e-3, DELAYED_LOSS = 1e-4;

/* What all ranks know of an item once they have reduced it. */
typedef struct losses {
  double lead, overrun; /* The most by which a pulse begins before t = 0, and ends after end_time. */
} losses;

/* What an item releases before t = 0, after end_time, and in all. */
typedef struct amounts {
  double early, late, total;
} amounts;

double sources_time_after(double moment, double origin) {
  return isnan(moment) ? 0 : round(1e6 * (moment - origin)) / 1e6;
}

static double own_delay(const source_item *item) { return config_number_or(item->keys, "delay", 0); }

static void shift_item(source_list *l, const source_item *item, double shift) {
  for (int64_t i = 0; i < item->own_count; i++) l->m->points.sources[item->first_own + i].time_function.center += shift;
  for (int64_t i = 0; i < item->piece_count; i++)
    l->m->points.pieces[item->first_piece + i].time_function.center += shift;
}

/* The earliest origin time is the run's, and items without one count from it too. */
static void align_origins(source_list *l) {
  model_event *event = &l->m->points.event;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    if (isnan(item->origin_time) || item->origin_time >= event->origin_time) continue;
    event->origin_time = item->origin_time;
    event->origin_at = own_delay(item);
  }
  for (source_item *item = l->items; item < l->items + l->item_count; item++) {
    item->offset = sources_time_after(item->origin_time, event->origin_time) + own_delay(item);
    shift_item(l, item, item->offset);
  }
}

static losses losses_of(const source_list *l, const source_item *item, double share) {
  const double end_time = l->m->problem.end_time;
  losses most = {0, 0};
  for (int64_t i = 0; i < item->own_count; i++) {
    const time_function *f = &l->m->points.sources[item->first_own + i].time_function;
    if (time_function_start(f) >= -most.lead && time_function_end(f) <= end_time + most.overrun) continue;
    double span[2];
    time_function_span(f, share, span);
    most = (losses){fmax(most.lead, -span[0]), fmax(most.overrun, span[1] - end_time)};
  }
  return most;
}

/* To two digits. */
static double rounded_up(double time) {
  if (time <= 0) return 0;
  const double scale = pow(10, 1 - floor(log10(time)));
  return ceil(time * scale - 1e-9) / scale;
}

static void delay_all(source_list *l) {
  double lead = 0;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++)
    if (item->may_delay) lead = fmax(lead, losses_of(l, item, DELAYED_LOSS).lead);
  model_event *event = &l->m->points.event;
  event->delay = rounded_up(comm_reduce_real(l->m->problem.ranks, COMM_MAX, lead));
  if (event->delay == 0) return;
  event->origin_at += event->delay;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) shift_item(l, item, event->delay);
  warn_with(&l->m->warnings, node_error, l->items[0].keys->parent,
            "all are delayed by %g s, so that no pulse begins before t = 0; to set the time yourself, give a source a "
            "'delay'",
            event->delay);
}

static amounts amounts_of(const source_list *l, const source_item *item) {
  amounts sum = {0, 0, 0};
  for (int64_t i = item->first_own; i < item->first_own + item->own_count; i++) {
    const time_function *f = &l->m->points.sources[i].time_function;
    const double weight = item->path != NULL ? l->m->points.weights[i] : 1, total = time_function_released(f, INFINITY);
    sum.early += weight * fabs(time_function_released(f, 0));
    sum.late += weight * fabs(total - time_function_released(f, l->m->problem.end_time));
    sum.total += weight * fabs(total);
  }
  return sum;
}

static void warn_of_losses(source_list *l, const source_item *item, losses lost, amounts sum) {
  const node *pulse = sources_find_pulse(item->keys), *time = node_find(pulse, "center");
  if (time == NULL) time = node_find(pulse, "start");
  const node *where = time != NULL && time->line > 0 ? time : item->keys;
  for (int late = 0; late < 2; late++) {
    if ((late ? lost.overrun : lost.lead) <= 0) continue;
    char share[40] = "";
    const double part = late ? sum.late : sum.early;
    if (part > 0 && part <= sum.total) text_append(share, sizeof share, "%.3g%%", 100 * part / sum.total);
    text_append(share, sizeof share, "%s of the %s", share[0] == '\0' ? "part" : "",
                pulse != NULL ? "pulse" : "moment");
    if (late) {
      warn_with(&l->m->warnings, node_error, where, "%s comes after end_time, %g s; it lasts until %.3g s", share,
                l->m->problem.end_time, l->m->problem.end_time + lost.overrun);
    } else {
      warn_with(&l->m->warnings, node_error, where, "%s lies before t = 0 and is lost; put it off by %g s or more",
                share, rounded_up(lost.lead));
    }
  }
}

status sources_set_clock(source_list *l) {
  const comm *ranks = l->m->problem.ranks;
  align_origins(l);
  delay_all(l);
  losses *lost = alloc_array(l->item_count, sizeof *lost);
  amounts *sums = alloc_array(l->item_count, sizeof *sums);
  const status st = comm_agree(ranks, lost && sums ? OK : fail_memory(l->err), l->err);
  for (int64_t i = 0; i < l->item_count && st == OK; i++) {
    lost[i] = losses_of(l, &l->items[i], NOTABLE_LOSS);
    sums[i] = amounts_of(l, &l->items[i]);
  }
  if (st == OK) comm_reduce_reals(ranks, COMM_MAX, (double *)lost, 2 * l->item_count);
  if (st == OK) comm_reduce_reals(ranks, COMM_SUM, (double *)sums, 3 * l->item_count);
  for (int64_t i = 0; i < l->item_count && st == OK; i++) warn_of_losses(l, &l->items[i], lost[i], sums[i]);
  free(lost);
  free(sums);
  return st;
}
