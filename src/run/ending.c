#include "run/ending.h"

#include "motion/places.h"
#include "setup/ending.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>

/* The motion is weak when what is left is under these shares: of the strongest that there has been, and of the peak at
 * each receiver and each triangle of the maps. */
static const double WEAK_IN_BOX = 0.02, WEAK_AT_PLACES = 0.05;

/* It must stay so for this share of the run, since a standing wave is still twice in a period. */
static const double QUIET_SHARE = 0.1;

/* Up to when the last wave has first crossed the box. */
static const double LOOKS = 20;

/* A node of the radiation has hardly any peak, and is marked long after all else. So less of the maps is no warning. */
static const double LEAST_MAP_SHARE = 0.01;

/* Faults have come to rest when their moment rate is under this share of its peak. */
static const double RESTING_RATE = 0.02;

double ending_look_interval(const model_clock *c) {
  return c->is_auto ? (c->sources_end + c->crossing) / LOOKS : INFINITY;
}

static status judge_places(const model *m, solver *s, const motion_left *left, places_verdict *out, error *err) {
  *out = places_judge_receivers(m, s, left);
  /* The maps would have to leave the GPU. Peaks only rise, so a look that cannot find the motion weak needs none. */
  const bool may_be_weak = !left->sources_go_on && out->greatest_share <= WEAK_AT_PLACES;
  return may_be_weak ? places_add_maps(m, s, left, out, err) : OK;
}

status ending_look(const model *m, census *waves, solver *s, ending_history *seen, error *err) {
  const int64_t tick = solver_describe(s).tick;
  motion_left left = {0};
  places_verdict places = {0};
  status st = motion_measure(waves, s, &left, err);
  if (st == OK) st = judge_places(m, s, &left, &places, err);
  motion_free(&left);
  if (st != OK) return st;
  seen->strongest = fmax(seen->strongest, fmax(left.strength, places.strength));
  const bool is_weak =
      !left.sources_go_on && left.strength <= WEAK_IN_BOX * seen->strongest && places.greatest_share <= WEAK_AT_PLACES;
  if (!is_weak) seen->quiet_since = 0;
  if (is_weak && seen->quiet_since == 0) seen->quiet_since = tick;
  seen->has_died_down = is_weak && (double)(tick - seen->quiet_since) >= QUIET_SHARE * (double)tick;
  return OK;
}

/* It has few digits, and is clear of both ends of the step, so that no rounding decides what is in the run. */
void ending_set(model *m, solver *s) {
  const lts_clusters *c = &m->clusters;
  const double step = lts_sync_step(c);
  const double earliest = clock_time(&m->clock, observer_elapsed(s)) + step / 4;
  const double scale = pow(10, -floor(log10(step / 2)));
  model_end_at(m, ceil(earliest * scale) / scale);
  solver_end_sooner(s);
}

static void describe_places(const still_moving *moving, const char *first, char *text, size_t size) {
  const bool on_maps = moving->map_share >= LEAST_MAP_SHARE;
  if (on_maps) text_append(text, size, " on %.3g%% of the maps' area", 100 * moving->map_share);
  if (on_maps && moving->receivers > 0) text_append(text, size, " and");
  if (moving->receivers > 0) text_append(text, size, " at receiver '%s'", first);
  if (moving->receivers > 1) text_append(text, size, " and %" PRId64 " more", moving->receivers - 1);
}

static void warn_at_end(simulation *s, const error *warning) {
  run_warn(s, "%s", warning->message);
  warn_with(&s->model.warnings, error_set, NULL, 0, "%s", warning->message);
}

static void warn_of_slip(simulation *s, double share) {
  if (share < RESTING_RATE) return;
  error warning;
  node_error(&warning, node_find(s->config, "end_time"),
             "at %g s the faults still slipped, at %.0f%% of their peak moment rate, so slip and magnitude are not "
             "final; give a later time",
             s->model.clock.end_time, 100 * share);
  warn_at_end(s, &warning);
}

static void warn_of_motion(simulation *s, const ending_history *seen, const still_moving *moving, const char *first) {
  const model_clock *c = &s->model.clock;
  char places[MAX_STATION_NAME + 128] = "";
  describe_places(moving, first, places, sizeof places);
  const char *outcome = places[0] != '\0' ? ", where higher peaks may still come" : "";
  const node *key = node_find(s->config, "end_time");
  error warning;
  if (c->is_auto && !seen->has_died_down) {
    node_error(&warning, key,
               "auto stopped at its limit of %g s, before the motion had died down%s%s; a closed box or a layer "
               "without Q can ring for ever, so give the time in s",
               c->limit, places, outcome);
  } else if (places[0] != '\0') {
    node_error(&warning, key, "at %g s the motion had not died down%s%s; give a later time%s", c->end_time, places,
               outcome, s->model.faults.count > 0 ? "" : ", or auto");
  } else {
    return;
  }
  warn_at_end(s, &warning);
}

void ending_tell(simulation *s, const ending_history *seen, const motion_left *left, still_moving *moving) {
  const model_clock *c = &s->model.clock;
  const places_verdict places = places_judge_receivers(&s->model, s->solver, left);
  moving->receivers = places.moving_receivers;
  if (c->is_auto && seen->has_died_down) run_log(s, "end", "at t = %g s, as the motion has died down", c->end_time);
  warn_of_slip(s, moving->slipping_share);
  warn_of_motion(s, seen, moving, places.first_moving);
}
