#include "setup/foci.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "setup/points_draft.h"

#include <assert.h>
#include <stdlib.h>

/* In periods at the top of the band. The pulse has 29% of its spectrum left there, and 0.7% an octave above. Samples
 * hold all up to that octave. */
static const double SIGMA = 0.25, CENTER = 1.2, INTERVAL = 0.2, FADING = 1;

/* Likewise: how long before t = 0 a step may begin once it is smoothed, and any source on a grid. */
static const double STEP_LEAD = 1.4, GRID_LEAD = 4;

static const double MOST_SAMPLES = 1e6;
static const double FEWEST_NODES_PER_WAVE = 3, FEWEST_STEPS = 5;

/* The ground's raster is up to this much finer than the grid. */
enum { GROUND_REFINEMENT = 8, MOST_GROUND_POINTS = 4000000 };

status foci_check_config(const node *config, error *err) {
  static const char *const unfit[] = {"initial", "plasticity", "faults"};
  for (int i = 0; i < COUNT_OF(unfit); i++) {
    const node *given = node_find(config, unfit[i]);
    if (given != NULL)
      return refuse(err, given, "Green's functions need waves that are linear in the sources; add --set %s=null",
                    unfit[i]);
  }
  const node *end = node_find(config, "end_time");
  if (end->choice == CHOICE_AUTO) return refuse(err, end, "Green's functions have one length; give the time in s");
  if (node_find(config, "receivers") != NULL) return OK;
  return refuse(err, config, "'receivers' is missing; give the stations that the Green's functions are for");
}

/* A thin layer gets enough nodes to interpolate within it. */
static double steps_to(const node *end, const node *next, double spacing) {
  const double spacings = (next->number - end->number) / spacing;
  return fmax(ceil(spacings * (1 - 1e-9)), clamp_real(floor(FEWEST_STEPS * spacings), 1, FEWEST_STEPS));
}

static status read_axis(const node *ends, double spacing, double *total, int64_t *count, double **out, error *err) {
  double nodes = 1;
  for (const node *end = ends->first; end->next != NULL; end = end->next) {
    if (end->next->number <= end->number)
      return refuse(err, ends, "give rising coordinates; z is up, so the deepest is first");
    nodes += steps_to(end, end->next, spacing);
  }
  *total *= nodes;
  if (*total > MAX_FOCI)
    return refuse(err, ends->parent, "has over the limit of %d nodes; make it smaller, or its spacing wider", MAX_FOCI);
  double *at = *out = alloc_array((int64_t)nodes, sizeof *at);
  if (at == NULL) return fail_memory(err);
  for (const node *end = ends->first; end->next != NULL; end = end->next) {
    const int steps = (int)steps_to(end, end->next, spacing);
    for (int i = 0; i < steps; i++) at[(*count)++] = end->number + (end->next->number - end->number) * i / steps;
  }
  at[(*count)++] = ends->last->number;
  return OK;
}

status foci_create(const node *config, model *m, error *err) {
  static const char *const axes[3] = {"x", "y", "z"};
  model_foci *p = m->sharing.foci = alloc_array(1, sizeof *p);
  if (p == NULL) return fail_memory(err);
  p->keys = node_find(config, "greens");
  const node *grid = node_find(p->keys, "grid");
  if (grid == NULL && node_find(config, "sources")->count == 0)
    return refuse(err, config, "there is no region of sources; give 'sources', or 'greens.grid'");
  double total = 1;
  for (int d = 0; d < 3 && grid != NULL; d++)
    TRY(read_axis(node_find(grid, axes[d]), config_number(grid, "spacing"), &total, &p->grid.counts[d], &p->grid.at[d],
                  err));
  return OK;
}

status foci_add_points(model *m, error *err) {
  model_foci *p = m->sharing.foci;
  source_list *l = &m->points.draft->sources;
  const focus_grid *g = &p->grid;
  const int64_t nodes = g->counts[0] * g->counts[1] * g->counts[2];
  m->points.band = config_number_or(p->keys, "frequency", m->points.band);
  p->first = nodes > 0 ? l->point_count : 0;
  for (int64_t n = 0; n < nodes; n++) {
    const int64_t row = n / g->counts[0];
    const given_place place = {
        .at = {g->at[0][n % g->counts[0]], g->at[1][row % g->counts[1]], g->at[2][row / g->counts[1]]}};
    TRY(sources_add_point(l, &(source_item){0}, place, 1));
  }
  p->count = l->point_count - p->first;
  if (p->count <= MAX_FOCI) return OK;
  return refuse(err, l->items->keys->parent, "has over the limit of %d places; give 'greens.grid'", MAX_FOCI);
}

/* How long before t = 0 the first of the config's pulses has released a thousandth. */
static status find_lead(source_list *l, double frequency, double *lead) {
  static const double ringing = 0.65; /* Of a filter with no phase, in periods for each order. */
  for (source_item *item = l->items; item < l->items + l->item_count; item++) {
    const low_pass *filter = &item->filter;
    const double spread = filter->frequency > 0 && !filter->causal ? ringing * filter->order / filter->frequency : 0;
    for (int64_t i = 0; i < item->point_count; i++) {
      time_function f;
      time_table *table = NULL;
      TRY(item->kind->pulse(l, item, i, &f, &table));
      double span[2] = {f.center - STEP_LEAD / frequency};
      if (f.kind == TIME_TABLE || f.sigma > 0) time_function_span(&f, 1e-3, span);
      *lead = fmax(*lead, spread - item->offset - span[0]);
      free(table);
    }
  }
  return OK;
}

static status set_clock(model *m, error *err) {
  model_foci *p = m->sharing.foci;
  const double frequency = m->points.band > 0 ? m->points.band : m->meshing.frequency;
  if (frequency == 0) return refuse(err, p->keys, "no source has a band, nor has the mesh; give 'frequency' in Hz");
  double lead = p->grid.counts[0] > 0 ? GRID_LEAD / frequency : 0;
  TRY(find_lead(&m->points.draft->sources, frequency, &lead));
  const double steps = ceil(((m->clock.end_time + lead) * frequency + CENTER + FADING) / INTERVAL + 0.1);
  if (steps > MOST_SAMPLES)
    return refuse(err, p->keys, "takes over the limit of %.0f samples; lower 'frequency' or end_time", MOST_SAMPLES);
  p->clock = (focus_clock){frequency,          CENTER / frequency,
                           SIGMA / frequency,  INTERVAL / frequency,
                           (int64_t)steps + 1, (steps * INTERVAL - CENTER - FADING) / frequency};
  return OK;
}

static focus focus_at(const model_point *point) {
  return (focus){{POINT_VALUES(point->position)},
                 point->elevation,
                 point->group,
                 point->outcome == POINT_FOUND,
                 {.mu = !point->in_fluid}};
}

static void warn_of_spacing(model *m) {
  const model_foci *p = m->sharing.foci;
  const node *spacing = node_find(node_find(p->keys, "grid"), "spacing");
  double slowest = INFINITY;
  for (const focus *at = p->points; at < p->points + p->count; at++)
    if (at->is_found) slowest = fmin(slowest, material_slowest_speed(&at->rock));
  const double wavelength = slowest / p->clock.frequency;
  if (spacing == NULL || FEWEST_NODES_PER_WAVE * spacing->number <= wavelength) return;
  warn_with(&m->warnings, node_error, spacing,
            "the shortest wave is %.3g m long, so sources between the nodes may be off by over 1%%; give %.3g m",
            wavelength, wavelength / 4);
}

static status describe_points(model *m, error *err) {
  model_foci *p = m->sharing.foci;
  const source_list *l = &m->points.draft->sources;
  const receiver_list *receivers = &m->points.draft->receivers;
  for (const source_item *item = l->items; item < l->items + l->item_count && p->first == 0; item++) {
    for (int64_t i = 0; i < item->point_count && item->kind != &source_in_events; i++)
      if (model_check_inside(m, &l->points[item->first_point + i], err) != OK)
        return refuse(err, item->keys, "%s", err->message);
  }
  if (l->spread_count == 0 && p->grid.counts[0] > 0)
    return refuse(err, node_find(p->keys, "grid"), "no node is in the mesh; z is up, so a depth is negative");
  p->station_count = receivers->count;
  if (receivers->count == 0)
    return refuse(err, node_find(node_root(p->keys), "receivers"), "there are none; give the stations");
  p->points = alloc_array(p->count, sizeof *p->points);
  p->stations = alloc_array(p->station_count, sizeof *p->stations);
  if (p->points == NULL || p->stations == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->count; i++) p->points[i] = focus_at(&l->points[p->first + i]);
  for (int i = 0; i < l->spread_count; i++) p->points[l->spreads[i].point - p->first].rock = l->spreads[i].rock;
  for (int64_t i = 0; i < p->station_count; i++) p->stations[i] = focus_at(&receivers->points[i]);
  TRY(set_clock(m, err));
  warn_of_spacing(m);
  return OK;
}

/* Collective. */
static status survey_ground(const model_finder *finder, model *m, error *err) {
  focus_grid *g = &m->sharing.foci->grid;
  const int64_t finer = clamp_int64((int64_t)sqrt((double)MOST_GROUND_POINTS / (double)(g->counts[0] * g->counts[1])),
                                    1, GROUND_REFINEMENT);
  for (int d = 0; d < 2; d++) g->ground_counts[d] = (g->counts[d] - 1) * finer + 1;
  const int64_t count = g->ground_counts[0] * g->ground_counts[1];
  double(*xy)[2] = alloc_array(count, sizeof *xy);
  g->ground = alloc_array(count, sizeof *g->ground);
  const status st = comm_agree(m->problem.ranks, xy != NULL && g->ground != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (int64_t n = 0; n < count; n++) {
    const int64_t index[2] = {n % g->ground_counts[0], n / g->ground_counts[0]};
    for (int d = 0; d < 2; d++) {
      const double share = (double)index[d] / (double)max_int64(1, g->ground_counts[d] - 1);
      xy[n][d] = g->at[d][0] + share * (g->at[d][g->counts[d] - 1] - g->at[d][0]);
    }
  }
  ground_heights(m->problem.ranks, finder->ground, xy[0], count, g->ground);
  for (int64_t n = 0; n < count; n++) g->ground[n] = model_ground_in_box(m, g->ground[n]);
done:
  free(xy);
  return st;
}

status foci_settle(const model_finder *finder, model *m, error *err) {
  TRY(comm_agree(m->problem.ranks, describe_points(m, err), err));
  return m->sharing.foci->grid.counts[0] > 0 ? survey_ground(finder, m, err) : OK;
}

void foci_limit_band(model *m) {
  source_item *force = m->points.draft->sources.items;
  const double frequency = model_foci_of(m)->clock.frequency;
  force->velocity_band *= frequency / force->band;
  m->points.band = force->band = frequency;
}

void foci_mark_cells(const model *m, const mesh_slice *s, bool *marked) {
  if (model_foci_of(m) == NULL) return;
  const model *b = &m->sharing.basis->model;
  for (int64_t i = 0; i < b->points.shares.count; i++)
    marked[sources_share(b, i)->cell - s->starts[comm_rank(m->problem.ranks)]] = true;
}

/* Collective. Gives the rank that has each cell of the basis's slice. */
static status find_owners(const model *m, int32_t *owners, error *err) {
  const comm *ranks = m->problem.ranks;
  const global_id *starts = m->sharing.basis->slice.starts;
  if (comm_size(ranks) == 1) return OK;
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  comm_received ids = {0};
  status st = comm_agree(ranks, counts != NULL ? OK : fail_memory(err), err);
  for (local_index c = 0; c < m->mesh.cell_count && st == OK; c++) counts[runs_holder(ranks, starts, m->mesh.id[c])]++;
  if (st == OK) st = comm_all_to_all(ranks, m->mesh.id, counts, sizeof(global_id), &ids, err);
  const global_id *id = ids.items;
  for (int rank = 0; rank < comm_size(ranks) && st == OK; rank++)
    for (int64_t i = 0; i < ids.counts[rank]; i++) owners[*id++ - starts[comm_rank(ranks)]] = rank;
  comm_received_free(&ids);
  free(counts);
  return st;
}

status foci_own_shares(const model *m, comm_received *out, size_t *bytes, error *err) {
  static_assert(sizeof(focus_share) == sizeof(source_share), "one is made from the other in place");
  const model_basis *b = m->sharing.basis;
  const spread_point *spreads = b->model.points.draft->sources.spreads;
  int32_t *owners = alloc_array(b->slice.mesh.cell_count, sizeof *owners);
  status st = comm_agree(m->problem.ranks, owners != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = find_owners(m, owners, err);
  if (st == OK) st = sources_send_shares(&b->model, &b->slice, owners, out, err);
  free(owners);
  *bytes = sources_share_bytes(m);
  for (int64_t i = 0; i < out->count && st == OK; i++) {
    focus_share *share = (focus_share *)((char *)out->items + (size_t)i * *bytes);
    share->focus = spreads[share->focus].point - b->model.sharing.foci->first;
  }
  return st;
}

bool foci_are_alike(const focus *a, const focus *b) {
  return a->is_found && b->is_found && sources_rocks_are_alike(&a->rock, &b->rock, a->group == b->group);
}

void focus_grid_free(focus_grid *g) {
  for (int d = 0; d < 3; d++) free(g->at[d]);
  free(g->ground);
}

void foci_destroy(model_foci *p) {
  if (p == NULL) return;
  focus_grid_free(&p->grid);
  free(p->points);
  free(p->stations);
  free(p->files.items);
  free(p);
}
