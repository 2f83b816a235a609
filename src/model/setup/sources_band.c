/* The highest frequency of the sources' pulses, and how early they begin, before there is a mesh. */
#include "setup/sources_list.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Of a file's points, this many are drawn, each with a chance in proportion to its strength. */
enum { DRAWS = 32 };

typedef struct pulses {
  int count;
  time_function functions[DRAWS];
  time_table *tables[DRAWS];
  int draws[DRAWS];
  low_pass filter;
} pulses;

/* Phases are left out, since the subfaults of a rupture are in phase in some direction. */
static double amplitude_of(const void *context, double frequency) {
  const pulses *p = context;
  double sum = 0;
  for (int i = 0; i < p->count; i++) sum += p->draws[i] * cabs(time_function_spectrum(&p->functions[i], frequency));
  if (p->filter.frequency == 0) return sum;
  const double gain = 1 / (1 + pow(frequency / p->filter.frequency, 2 * p->filter.order));
  return sum * (p->filter.causal ? sqrt(gain) : gain);
}

/* Far from a source the velocity goes as the derivative of its pulse. */
static double velocity_of(const void *context, double frequency) {
  return frequency * amplitude_of(context, frequency);
}

static status draw_pulses(source_list *l, source_item *item, pulses *p) {
  const model_point *points = l->points + item->first_point;
  double total = 0, so_far = 0;
  for (int64_t i = 0; i < item->point_count; i++) total += points[i].strength;
  int drawn = 0;
  for (int64_t i = 0; i < item->point_count && drawn < DRAWS; i++) {
    so_far += total > 0 ? points[i].strength / total : 1;
    const int draws = (int)fmin(DRAWS, round(DRAWS * so_far)) - drawn;
    if (draws <= 0) continue;
    drawn += draws;
    time_function *f = &p->functions[p->count];
    TRY(item->kind->pulse(l, item, i, f, &p->tables[p->count]));
    if (f->kind == TIME_TABLE || f->sigma > 0) p->draws[p->count++] = draws;
  }
  return OK;
}

/* Rounded to a power of ten near the pulses' period, so that small changes of a source leave the mesh as it is. */
static double head_start_of(const source_item *item, const pulses *p, double band) {
  double first = 0, span[2];
  for (int i = 0; i < p->count; i++) {
    time_function_span(&p->functions[i], BAND_LEVEL, span);
    first = fmin(first, item->offset + span[0]);
  }
  const double unit = pow(10, floor(log10(1 / band)));
  return unit * round(-first / unit);
}

status sources_find_band(source_list *l) {
  status st = OK;
  for (source_item *item = l->items; item < l->items + l->item_count && st == OK; item++) {
    pulses p = {.filter = item->filter};
    st = draw_pulses(l, item, &p);
    double duration = p.filter.frequency > 0 ? 1 / p.filter.frequency : 0;
    for (int i = 0; i < p.count; i++)
      duration = fmax(duration, time_function_end(&p.functions[i]) - time_function_start(&p.functions[i]));
    if (st == OK && p.count > 0) {
      item->band = spectrum_top_frequency(amplitude_of, &p, duration, BAND_LEVEL);
      l->m->points.band = fmax(l->m->points.band, item->band);
      l->m->clock.head_start = fmax(l->m->clock.head_start, head_start_of(item, &p, item->band));
      item->velocity_band = spectrum_top_frequency(velocity_of, &p, duration, BAND_LEVEL);
    }
    for (int i = 0; i < DRAWS; i++) free(p.tables[i]);
  }
  if (!l->m->defaults.starts_early) l->m->clock.head_start = 0;
  return st;
}

void sources_warn_of_corners(const source_list *l) {
  static const double sharp = 2; /* A Gaussian's velocity reaches 1.24 times its band. */
  const double band = l->m->points.band;
  const source_item *item = l->items;
  while (item < l->items + l->item_count && item->velocity_band <= sharp * band) item++;
  if (item == l->items + l->item_count || !l->m->meshing.follows_band) return;
  warn_with(&l->m->warnings, node_error, item->keys,
            "its pulse has corners, so its velocities go on above the %.3g Hz that the mesh is made for, and are right "
            "only below that; for whole seismograms, add `low_pass: %.2g` to its time_function",
            band, band / 1.5);
}
