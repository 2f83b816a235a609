/* Turns the located points of `sources` into this rank's point sources. */
#include "setup/points_draft.h"

#include "base/alloc.h"
#include "physics/material.h"

#include <math.h>
#include <stdlib.h>

static double turn_of(const source_list *l, const model_point *point) {
  const given_place *given = &point->given;
  return given->in_degrees ? projection_convergence(l->m->projection, given->at[0], given->at[1]) : 0;
}

void sources_turn(const source_list *l, const model_point *point, point_source *source) {
  if (!point->given.in_degrees) return;
  const double angle = turn_of(l, point);
  tensor_turn(angle, source->moment);
  vector_turn(angle, source->force);
}

status sources_keep_table(source_list *l, time_table *table) {
  model_points *p = &l->m->points;
  time_table **tables = alloc_grow(p->tables, &p->table_capacity, p->table_count + 1, sizeof(time_table *));
  if (tables == NULL) {
    free(table);
    return fail_memory(l->err);
  }
  p->tables = tables;
  tables[p->table_count++] = table;
  return OK;
}

/* The events of one file often have one shape, and then share one table. */
static status apply_filter(source_list *l, const source_item *item, time_function *f, bool has_own_table) {
  const time_function *last = &l->unfiltered;
  const bool is_alike = !has_own_table && f->kind == last->kind && f->sigma == last->sigma && f->table == last->table;
  if (item->own_count + item->piece_count == 0 || !is_alike) {
    time_table *table = NULL;
    const status st = time_table_of_filtered(f, &item->filter, &table, l->err);
    if (st == BAD_INPUT) return refuse(l->err, node_find(item->keys, "time_function"), "%s", l->err->message);
    if (st != OK) return st;
    TRY(sources_keep_table(l, table));
    l->unfiltered = *f;
    l->filtered = table;
  }
  *f = (time_function){.kind = TIME_TABLE, .center = f->center, .table = l->filtered};
  return OK;
}

const material *sources_rock_of(const source_list *l, const model_point *point) {
  if (point->is_own) return &l->m->materials.of_cell[point->place.cell];
  const spread_point *spread = sources_spread_of(l, point);
  return spread != NULL && spread->share_count > 0 ? &spread->rock : NULL;
}

static void add_piece(model *m, source_item *item, point_source piece, piece_origin origin) {
  m->points.pieces[m->sources.count] = piece;
  m->points.origins[m->sources.count++] = origin;
  item->piece_count++;
}

static void add_pieces(source_list *l, source_item *item, const model_point *point, point_source source,
                       int64_t index) {
  const spread_point *spread = sources_spread_of(l, point);
  if (spread == NULL) {
    add_piece(l->m, item, source, (piece_origin){index, NOT_SPREAD, comm_rank(l->m->problem.ranks)});
    return;
  }
  for (int64_t i = 0; i < spread->share_count; i++) {
    const source_share *share = sources_share(l->m, spread->first_share + i);
    source.place = mesh_point_in(&l->m->mesh, model_own_cell(l->m, share->cell), point->position);
    source.spread = share->weights;
    add_piece(l->m, item, source, (piece_origin){index, (int32_t)(spread - l->spreads), spread->home});
  }
}

status sources_add(source_list *l, source_item *item, const model_point *point, point_source source, time_table *table,
                   double weight) {
  model_points *p = &l->m->points;
  const int64_t index = l->next_index++, i = p->source_count;
  const bool filters = item->filter.frequency > 0;
  const bool is_needed = sources_rock_of(l, point) != NULL;
  status st = is_needed && filters ? apply_filter(l, item, &source.time_function, table != NULL) : OK;
  if (!is_needed || filters) {
    free(table);
  } else if (table != NULL) {
    st = sources_keep_table(l, table);
  }
  if (st != OK || !is_needed) return st;
  source.place = point->place;
  add_pieces(l, item, point, source, index);
  if (!point->is_own) return OK;
  p->sources[i] = source;
  p->indices[i] = index;
  p->weights[i] = weight;
  p->turns[i] = turn_of(l, point);
  p->source_count++;
  item->own_count++;
  return OK;
}

/* The cells at a source may be finer than the box's frequency asks for. */
static double frequency_at(const model *m, local_index cell) {
  if (m->defaults.version < MODEL_DEFAULTS_VERSION) return model_migrated_frequency(m, cell);
  const double own = model_resolved_frequency(m, &m->mesh, cell, m->problem.order);
  return m->meshing.frequency > 0 ? fmin(own, m->meshing.frequency) : own;
}

/* Collective. What the cells of the steps in a file of events resolve. */
static void measure_steps(const source_list *l, source_item *item) {
  item->resolved = INFINITY;
  for (int64_t i = 0; i < item->events.count; i++) {
    const model_point *point = &l->points[item->first_point + i];
    if (point->is_own && item->events.events[i].half_duration == 0)
      item->resolved = fmin(item->resolved, frequency_at(l->m, point->place.cell));
  }
  item->resolved = comm_reduce_real(l->m->problem.ranks, COMM_MIN, item->resolved);
}

static bool is_tied(const model *m, mesh_point place) {
  const material *materials = m->materials.of_cell;
  bool tied = false;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index neighbour_side = m->mesh.neighbour_side[place.cell][face];
    if (place.barycentric[face] > SOURCE_TOUCHING || neighbour_side == NO_SIDE) continue;
    tied |= material_is_fluid(&materials[neighbour_side / CELL_FACES]) == material_is_fluid(&materials[place.cell]);
  }
  return tied;
}

/* Collective. A spread source is tied only at a jump in the material. */
static status find_ties(source_list *l) {
  const model *m = l->m;
  int64_t *tied = alloc_array(l->item_count, sizeof *tied);
  const status st = comm_agree(m->problem.ranks, tied != NULL ? OK : fail_memory(l->err), l->err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < l->item_count; i++) {
    const model_point *point = &l->points[l->items[i].first_point];
    if (l->items[i].kind != &source_in_config) continue;
    const spread_point *spread = sources_spread_of(l, point);
    tied[i] = m->sources.on_time ? spread != NULL && spread->is_on_jump : point->is_own && is_tied(m, point->place);
  }
  comm_reduce_integers(m->problem.ranks, COMM_MAX, tied, l->item_count);
  for (int64_t i = 0; i < l->item_count; i++) l->items[i].is_tied = tied[i];
done:
  free(tied);
  return st;
}

static status make_room(source_list *l) {
  model_points *p = &l->m->points;
  int64_t room = 0, pieces = 0;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    for (int64_t i = 0; i < item->point_count; i++) {
      const model_point *point = &l->points[item->first_point + i];
      const spread_point *spread = sources_spread_of(l, point);
      int sources = item->kind != &source_in_fault;
      for (int k = 0; k < SLIP_DIRECTIONS && item->kind == &source_in_fault; k++)
        sources += item->fault.points[i].slips[k].slip != 0;
      room += point->is_own ? sources : 0;
      pieces += sources * (spread != NULL ? spread->share_count : point->is_own);
    }
  }
  p->pieces = alloc_array(pieces, sizeof *p->pieces);
  l->m->sources.items = p->pieces;
  p->origins = alloc_array(pieces, sizeof *p->origins);
  p->sources = alloc_array(room, sizeof *p->sources);
  p->indices = alloc_array(room, sizeof *p->indices);
  p->weights = alloc_array(room, sizeof *p->weights);
  p->turns = alloc_array(room, sizeof *p->turns);
  p->terms = alloc_array(2 * room, sizeof *p->terms);
  l->starts = alloc_array(l->point_count, sizeof *l->starts);
  const bool has_all = p->pieces && p->origins && p->sources && p->indices && p->weights && p->turns && p->terms;
  return has_all && l->starts ? OK : fail_memory(l->err);
}

static status make_items(source_list *l) {
  TRY(make_room(l));
  for (source_item *item = l->items; item < l->items + l->item_count; item++) {
    item->first_own = l->m->points.source_count;
    item->first_piece = l->m->sources.count;
    TRY(item->kind->make(l, item));
  }
  l->m->whole.sources = l->next_index;
  return OK;
}

status sources_make(source_list *l) {
  model *m = l->m;
  model_claim_points(m, l->points, l->point_count);
  TRY(sources_index_shares(l));
  TRY(find_ties(l));
  for (int64_t i = 0; i < l->item_count; i++)
    if (l->items[i].kind == &source_in_events) measure_steps(l, &l->items[i]);
  sources_warn_of_corners(l);
  TRY(comm_agree(m->problem.ranks, make_items(l), l->err));
  TRY(sources_set_clock(l));
  return sources_sum_up(l);
}
