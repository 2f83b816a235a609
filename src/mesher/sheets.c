#include "mesher/sheets.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesher/fineness.h"
#include "mesher/thin_sheets.h"

#include <stdlib.h>
#include <string.h>

/* In wavelengths: the thinnest sheet at a jump and in a gradient, and the distance within which a change is a jump. */
static const double THINNEST_BED = 1.0 / 400, THINNEST_SLICE = 1.0 / 20, SHARP = 1.0 / 100;

/* As logarithms: the least jump, and the departure times the phase in radians that a sheet may keep. */
static const double LEAST_JUMP = 0.015, MOST_DEPARTURE = 0.015;

/* Between two levels the material is read this often for each wavelength, and at most so often in all. */
enum { STEPS_PER_WAVELENGTH = 40, MOST_STEPS = 100000, PROPERTIES = 4 };

typedef struct profile_point {
  double down, path; /* The second is in wavelengths from the first point. */
  double
      integral[PROPERTIES]; /* Of the logarithms of the speeds and the density, and of being fluid, over that path. */
  bool is_jump, is_shore, is_plane; /* A shore is between a fluid and a solid. */
} profile_point;

typedef struct profile {
  const strata *strata;
  int layer;
  fineness cells;
  double origin; /* The mean height from which the levels count. */
  profile_point *points;
  int64_t count, capacity;
} profile;

static int by_slowest(const void *a, const void *b) {
  return compare_real(((const box_material *)a)->slowest, ((const box_material *)b)->slowest);
}

/* Returns the wavelength. Of a grid it takes the median of nine columns, so that a basin puts no planes everywhere. */
static double read_at(const profile *p, double down, double logarithms[PROPERTIES]) {
  const layered_box *b = p->strata->box;
  const box_layer *layer = &b->layers[p->layer];
  const int across = layer->levels.is_table ? 1 : 3;
  box_material columns[9];
  for (int i = 0; i < across * across; i++) {
    const int row = i / across;
    const double position[3] = {b->x[0] + (b->x[1] - b->x[0]) * (i % across + 0.5) / across,
                                b->y[0] + (b->y[1] - b->y[0]) * (row + 0.5) / across, p->origin - down};
    columns[i] =
        b->material(b->medium, layer->group, position, p->strata->extents[p->strata->ground].mean - position[2]);
  }
  qsort(columns, (size_t)across * (size_t)across, sizeof *columns, by_slowest);
  const box_material m = columns[across * across / 2];
  memcpy(logarithms, (double[]){log(m.slowest), log(m.fastest), log(m.density), m.is_fluid},
         sizeof(double[PROPERTIES]));
  return fineness_wavelength(b, p->cells, m.slowest);
}

/* The short reach finds the sides of a thin bed. */
static void find_jump(const profile *p, profile_point *at) {
  double above[PROPERTIES], below[PROPERTIES];
  const double wavelength = read_at(p, at->down, above);
  const double reaches[2] = {SHARP / 2, THINNEST_BED / 1000};
  for (int k = 0; k < 2; k++) {
    read_at(p, at->down - reaches[k] * wavelength, above);
    read_at(p, at->down + reaches[k] * wavelength, below);
    for (int i = 0; i < PROPERTIES; i++) at->is_jump |= fabs(above[i] - below[i]) >= LEAST_JUMP;
  }
  at->is_shore = above[PROPERTIES - 1] != below[PROPERTIES - 1];
}

static status add_point(profile *p, double down, error *err) {
  profile_point *points = alloc_grow(p->points, &p->capacity, p->count + 1, sizeof *points);
  if (points == NULL) return fail_memory(err);
  p->points = points;
  profile_point *next = &points[p->count++];
  *next = (profile_point){.down = down};
  if (next == points) return OK;
  double logarithms[PROPERTIES];
  const double step = (down - next[-1].down) / read_at(p, (down + next[-1].down) / 2, logarithms);
  next->path = next[-1].path + step;
  for (int i = 0; i < PROPERTIES; i++) next->integral[i] = next[-1].integral[i] + step * logarithms[i];
  return OK;
}

static status extend_to(profile *p, double down, error *err) {
  const double from = p->points[p->count - 1].down;
  double unused[PROPERTIES];
  const double wanted = STEPS_PER_WAVELENGTH * (down - from) / read_at(p, (from + down) / 2, unused);
  const int steps = (int)clamp_real(ceil(wanted), 1, fmax(1, MOST_STEPS - (double)p->count));
  for (int i = 1; i <= steps; i++) TRY(add_point(p, i < steps ? from + (down - from) * i / steps : down, err));
  return OK;
}

/* Over all the levels that lie in the layer somewhere. */
static status read_profile(profile *p, error *err) {
  const strata *s = p->strata;
  const box_levels *levels = &s->box->layers[p->layer].levels;
  const layer_extent *own = &s->extents[p->layer], *ground = &s->extents[s->ground];
  p->origin = levels->below_ground ? ground->mean : levels->datum;
  double first = levels->datum - own->highest;
  double last = levels->datum - own[1].lowest;
  if (levels->below_ground) {
    first = own == ground ? 0 : ground->lowest - own->highest;
    last = ground->highest - own[1].lowest;
  }
  TRY(add_point(p, first, err));
  for (int64_t i = 0; i < levels->count; i++) {
    const double down = levels->down[i];
    if (down <= p->points[p->count - 1].down || down >= last) continue;
    TRY(extend_to(p, down, err));
    find_jump(p, &p->points[p->count - 1]);
  }
  return extend_to(p, last, err);
}

static double departure_at(const profile_point *first, const profile_point *last, const profile_point *at) {
  const double share = (at->path - first->path) / (last->path - first->path);
  double largest = 0;
  for (int i = 0; i < PROPERTIES; i++) {
    const double steady = first->integral[i] + share * (last->integral[i] - first->integral[i]);
    largest = fmax(largest, 2 * M_PI * fabs(at->integral[i] - steady));
  }
  return largest;
}

/* Jumps go first, and only a frequency asks for more. There is `room` for so many more planes. */
static void mark_planes(const profile *p, profile_point *first, profile_point *last, int *room) {
  profile_point *best[2] = {NULL, NULL};
  double largest[2] = {MOST_DEPARTURE, MOST_DEPARTURE};
  for (profile_point *at = first + 1; at < last; at++) {
    double thinnest = p->cells.frequency > 0 ? THINNEST_SLICE : INFINITY;
    if (at->is_jump) thinnest = THINNEST_BED;
    if (at->is_shore) thinnest = 0;
    if (at->path - first->path < thinnest || last->path - at->path < thinnest) continue;
    const double departure = at->is_shore ? INFINITY : departure_at(first, last, at);
    if (departure <= largest[at->is_jump]) continue;
    largest[at->is_jump] = departure;
    best[at->is_jump] = at;
  }
  profile_point *chosen = best[true] != NULL ? best[true] : best[false];
  if (chosen == NULL || *room == 0) return;
  chosen->is_plane = true;
  --*room;
  mark_planes(p, first, chosen, room);
  mark_planes(p, chosen, last, room);
}

/* The finest that the layer or a user's region in it asks for. */
static fineness finest_in(const layered_box *b, int layer) {
  fineness finest = b->layers[layer].cells;
  for (const box_region *r = b->regions; r < b->regions + b->region_count; r++) {
    if (r->is_optional || !box_region_holds_in(r, &b->layers[layer])) continue;
    finest.frequency = fmax(finest.frequency, r->cells.frequency);
    if (r->cells.size > 0 && (finest.size == 0 || r->cells.size < finest.size)) finest.size = r->cells.size;
  }
  return finest;
}

static void add_sheet(sheets *s, const box_layer *like, split which) {
  s->layers[s->box.layer_count] = *like;
  s->splits[s->box.layer_count++] = which;
}

static status add_layer(const strata *given, int layer, sheets *out, error *err) {
  const box_layer *like = &given->box->layers[layer];
  split *first = &out->splits[out->box.layer_count];
  add_sheet(out, like, (split){.layer = layer, .is_jump = true});
  if (like->levels.count < 2) return OK;
  profile p = {.strata = given, .layer = layer, .cells = finest_in(given->box, layer)};
  const status st = read_profile(&p, err);
  int room = BOX_MAX_LAYERS - out->box.layer_count - (given->box->layer_count - 1 - layer);
  if (st == OK) mark_planes(&p, p.points, p.points + p.count - 1, &room);
  double above = st == OK ? p.points[0].down : 0;
  first->least = INFINITY;
  for (int64_t i = 1; i < p.count && st == OK; i++) {
    const profile_point *at = &p.points[i];
    if (at->is_plane) add_sheet(out, like, (split){.layer = layer, .down = at->down, .is_jump = at->is_jump});
    if (!at->is_plane && i + 1 < p.count) continue;
    double unused[PROPERTIES];
    first->least =
        fmin(first->least, fmin(at->down - above, 2 * THINNEST_SLICE * read_at(&p, (at->down + above) / 2, unused)));
    above = at->down;
  }
  free(p.points);
  return st;
}

status sheets_choose(const strata *given, sheets *out, error *err) {
  const layered_box *b = given->box;
  *out = (sheets){.box = *b,
                  .layers = alloc_array(BOX_MAX_LAYERS, sizeof *out->layers),
                  .regions = alloc_array(b->region_count, sizeof *out->regions),
                  .splits = alloc_array(BOX_MAX_LAYERS, sizeof *out->splits)};
  if (!out->layers || !out->regions || !out->splits) return fail_memory(err);
  out->box.layer_count = 0;
  out->box.layers = out->layers;
  out->box.regions = out->regions;
  for (int layer = 0; layer < b->layer_count; layer++) TRY(add_layer(given, layer, out, err));
  for (int i = 0; i < b->region_count; i++) {
    box_region *r = &out->regions[i];
    *r = b->regions[i];
    while (r->datum != BOX_ANY_LAYER && out->splits[r->datum].layer < b->regions[i].datum) r->datum++;
  }
  TRY(strata_measure_split(&out->box, given, out->splits, &out->strata, err));
  thin_sheets_widen(&out->strata, out->layers);
  return OK;
}

void sheets_free(sheets *s) {
  strata_free(&s->strata);
  free(s->layers);
  free(s->regions);
  free(s->splits);
}
