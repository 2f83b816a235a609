/* The key `sources`. */
#include "model/sources_list.h"

#include "base/alloc.h"
#include "mesh/resolution.h"
#include "solver/material.h"
#include "text/utc.h"

#include <math.h>
#include <stdlib.h>

static const double NOTABLE_SHEAR = 1e-6; /* The share of a tensor that may be shear in a fluid. */

status sources_add_point(source_list *l, const source_item *item, given_place given) {
  model_point *points = alloc_grow(l->points, &l->point_capacity, l->point_count + 1, sizeof *points);
  if (points == NULL) return fail_memory(l->err);
  l->points = points;
  points[l->point_count++] = (model_point){.given = given, .prefers_fluid = node_find(item->keys, "side")->choice};
  return OK;
}

status sources_add_file_point(source_list *l, const source_item *item, double longitude, double latitude,
                              double depth) {
  const node *datum = node_find(item->keys, "depth_below");
  const bool below_ground = datum == NULL || datum->choice;
  return sources_add_point(l, item,
                           (given_place){{longitude, latitude, below_ground ? depth : 0 - depth}, true, below_ground});
}

void sources_settle_coordinates(source_list *l, const source_item *item) {
  const node *key = node_find(item->keys, "coordinates");
  const coordinate_kind asked = key != NULL ? (coordinate_kind)key->choice : COORDINATES_AUTO;
  bool degrees = asked != COORDINATES_METRES;
  for (int64_t i = item->first_point; i < l->point_count && asked == COORDINATES_AUTO; i++)
    degrees &= !beyond_degrees(l->points[i].given.at[0], l->points[i].given.at[1]);
  for (int64_t i = item->first_point; i < l->point_count; i++) l->points[i].given.in_degrees = degrees;
}

static bool has_shear(const double moment[STRESSES]) {
  const double mean = (moment[SXX] + moment[SYY] + moment[SZZ]) / 3;
  bool shear = false;
  for (int k = 0; k < STRESSES; k++) shear |= fabs(moment[k] - (k <= SZZ ? mean : 0)) > NOTABLE_SHEAR * fabs(mean);
  return shear;
}

status sources_check_point(const source_list *l, const model_point *point, const double moment[STRESSES]) {
  const status st = model_check_inside(l->m, point, l->err);
  if (st != OK || !point->in_fluid || !has_shear(moment)) return st;
  return fail(l->err, BAD_INPUT,
              "is in a fluid (group %d), which takes no shear; move the source into a solid, or give it equal xx, yy "
              "and zz and nothing else",
              point->group);
}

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

static status keep_table(source_list *l, time_table *table) {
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
static status apply_filter(source_list *l, const source_item *item, time_function *f) {
  const time_function *last = &l->unfiltered;
  if (item->own_count == 0 || f->kind == TIME_TABLE || f->kind != last->kind || f->sigma != last->sigma) {
    time_table *table = NULL;
    status st = time_table_of_filtered(f, &item->filter, &table, l->err);
    if (st == BAD_INPUT) return refuse(l->err, node_find(item->keys, "time_function"), "%s", l->err->message);
    if (st == OK) st = keep_table(l, table);
    if (st != OK) return st;
    l->unfiltered = *f;
    l->filtered = table;
  }
  *f = (time_function){.kind = TIME_TABLE, .center = f->center, .table = l->filtered};
  return OK;
}

status sources_add(source_list *l, source_item *item, const model_point *point, point_source source, time_table *table,
                   double weight) {
  model *m = l->m;
  const int64_t index = l->next_index++, i = m->problem.source_count;
  const bool filters = item->filter.frequency > 0;
  status st = point->is_own && filters ? apply_filter(l, item, &source.time_function) : OK;
  if (!point->is_own || filters) {
    free(table);
  } else if (table != NULL) {
    st = keep_table(l, table);
  }
  if (st != OK || !point->is_own) return st;
  source.place = point->place;
  m->points.sources[i] = source;
  m->points.indices[i] = index;
  m->points.weights[i] = weight;
  m->points.turns[i] = turn_of(l, point);
  m->problem.source_count++;
  item->own_count++;
  return OK;
}

static status choose_kind(source_list *l, source_item *item) {
  const node *file = node_find(item->keys, "file");
  item->kind = &source_in_config;
  if (file == NULL) return OK;
  words text = {0};
  status st = model_input(l->m, file, &item->path, l->err);
  if (st == OK) st = words_open(item->path, SRF_MAX_GIB, &text, l->err);
  if (st == OK) item->kind = srf_is_one(&text) ? &source_in_srf : &source_in_cmt;
  words_close(&text);
  return st;
}

/* The table of keys has those of all kinds of item. */
static status check_keys(const source_item *item, error *err) {
  enum { CONFIG = 1, CMT = 2, SRF = 4 };
  static const struct {
    const char *key;
    int kinds;
  } uses[] = {{"side", CONFIG | CMT | SRF},
              {"time_function", CONFIG | CMT | SRF},
              {"delay", CONFIG | CMT | SRF},
              {"origin_time", CONFIG | SRF},
              {"file", CMT | SRF},
              {"coordinates", CMT | SRF},
              {"depth_below", CMT | SRF},
              {"event", CMT},
              {"shape", CMT},
              {"least_half_duration", CMT}};
  const int kind = item->kind == &source_in_config ? CONFIG : item->kind == &source_in_cmt ? CMT : SRF;
  for (const node *n = item->keys->first; n != NULL; n = n->next) {
    int kinds = CONFIG;
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
      if (n == node_find(item->keys, uses[i].key)) kinds = uses[i].kinds;
    if (kinds & kind) continue;
    return refuse(err, n, "does not apply to %s; remove it",
                  kind == CONFIG ? "a source without a 'file'"
                  : kind == CMT  ? "a CMTSOLUTION"
                                 : "an SRF file");
  }
  const node *pulse = sources_find_pulse(item->keys);
  if (kind == CONFIG || pulse == NULL) return OK;
  return refuse(err, pulse, "the file has its own time functions; give only 'low_pass' here");
}

static status read_item(source_list *l, source_item *item) {
  const node *origin = node_find(item->keys, "origin_time");
  item->origin_time = NAN;
  if (origin != NULL && !utc_of_text(origin->text, &item->origin_time))
    return refuse(l->err, origin, "found '%.60s'; give a date and a time in UTC, as 2018-07-16T17:26:02.9",
                  origin->text);
  item->filter = sources_read_filter(item->keys);
  item->first_point = l->point_count;
  status st = choose_kind(l, item);
  if (st == OK) st = check_keys(item, l->err);
  if (st == OK) st = item->kind->read(l, item);
  item->point_count = l->point_count - item->first_point;
  item->may_delay = (item->path != NULL || item->filter.frequency > 0) && node_find(item->keys, "delay") == NULL;
  return st;
}

/* Collective. What the cells of a CMTSOLUTION's steps resolve. */
static void measure_steps(const source_list *l, source_item *item) {
  const model *m = l->m;
  item->resolved = INFINITY;
  for (int64_t i = 0; i < item->events.count; i++) {
    const model_point *point = &l->points[item->first_point + i];
    if (!point->is_own || item->events.events[i].half_duration > 0) continue;
    const double speed = material_slowest_speed(&m->materials.of_cell[point->place.cell]);
    const double size = mesh_cell_size(&m->mesh, point->place.cell);
    item->resolved = fmin(item->resolved, resolution_frequency(size, speed, m->problem.order));
  }
  item->resolved = comm_reduce_real(m->problem.ranks, COMM_MIN, item->resolved);
}

static status make_room(source_list *l) {
  model_points *p = &l->m->points;
  int64_t room = 0;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    for (int64_t i = 0; i < item->point_count; i++) {
      if (!l->points[item->first_point + i].is_own) continue;
      room += item->kind != &source_in_srf;
      for (int k = 0; k < SLIP_DIRECTIONS && item->kind == &source_in_srf; k++)
        room += item->fault.points[i].slips[k].slip != 0;
    }
  }
  l->m->problem.sources = p->sources = alloc_array(room, sizeof *p->sources);
  p->indices = alloc_array(room, sizeof *p->indices);
  p->weights = alloc_array(room, sizeof *p->weights);
  p->turns = alloc_array(room, sizeof *p->turns);
  p->terms = alloc_array(2 * room, sizeof *p->terms);
  l->starts = alloc_array(l->point_count, sizeof *l->starts);
  return p->sources && p->indices && p->weights && p->turns && p->terms && l->starts ? OK : fail_memory(l->err);
}

static status load(const node *list, const model_finder *finder, source_list *l) {
  const comm *ranks = l->m->problem.ranks;
  status st = l->items != NULL ? OK : fail_memory(l->err);
  for (const node *keys = list->first; keys != NULL && st == OK; keys = keys->next) {
    l->items[l->item_count].keys = keys;
    st = read_item(l, &l->items[l->item_count++]);
  }
  st = comm_agree(ranks, st, l->err);
  if (st == OK) st = model_locate(l->m, finder, l->points, l->point_count, l->err);
  if (st != OK) return st;
  for (int64_t i = 0; i < l->item_count; i++)
    if (l->items[i].kind == &source_in_cmt) measure_steps(l, &l->items[i]);
  st = make_room(l);
  for (int64_t i = 0; i < l->item_count && st == OK; i++) {
    l->items[i].first_own = l->m->problem.source_count;
    st = l->items[i].kind->make(l, &l->items[i]);
  }
  l->m->whole.sources = l->next_index;
  st = comm_agree(ranks, st, l->err);
  if (st == OK) st = sources_set_clock(l);
  return st == OK ? sources_sum_up(l) : st;
}

status model_load_sources(const node *config, const model_finder *finder, model *m, error *err) {
  const node *list = node_find(config, "sources");
  if (list->count == 0 && node_find(config, "initial") == NULL)
    warn_with(&m->warnings, node_error, list, "there are none, so nothing will move");
  m->points.event =
      (model_event){.magnitude = NAN, .origin_time = NAN, .longitude = NAN, .latitude = NAN, .depth = NAN};
  source_list l = {.m = m, .items = alloc_array(list->count, sizeof *l.items), .err = err};
  const status st = load(list, finder, &l);
  for (int64_t i = 0; i < l.item_count; i++) {
    srf_free(&l.items[i].fault);
    cmt_free(&l.items[i].events);
  }
  free(l.items);
  free(l.points);
  free(l.starts);
  return st;
}
