#include "solver/sampling/tiles.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "solver/domain/reader.h"
#include "solver/footprint.h"

#include <stdlib.h>
#include <string.h>

enum { TILE = 4 }; /* Columns, and points. */

/* A launch passes over this many blocks without a listed cell rather than end. */
enum { LONGEST_GAP = 64 };

static int bands_of_points(const point_sampler *s) { return (int)divide_up(s->points, TILE); }
static int bands_of_columns(const point_sampler *s) { return (int)divide_up(s->column_count, TILE); }
static int tiles_each(const point_sampler *s) { return bands_of_points(s) * bands_of_columns(s); }

static size_t bytes_of(const point_sampler *s, int real_bytes, int64_t cells) {
  return (size_t)cells * (size_t)(tiles_each(s) * TILE * TILE * real_bytes);
}

size_t tiles_bytes(const tiling *t, const tile_range *p) {
  return bytes_of(t->sampler, p->set->program->real_bytes, p->count);
}

/* A GPU goes on stepping if one reading holds all that is due at a tick, and is given a share of its solver's memory
 * for that. A CPU gains nothing by it. */
static double reading_limit(bool on_gpu, double solver_bytes, double parts) {
  enum { ON_CPU = 8 << 20, LEAST_ON_GPU = 32 << 20, GPU_SHARE = 16 };
  return on_gpu ? fmax(parts * LEAST_ON_GPU, solver_bytes / GPU_SHARE) : parts * ON_CPU;
}

static double samples_in_step(const point_sampler *s, const lts_clusters *c, double end_time) {
  const double step = lts_sync_step(c);
  return floor(fmin(step, end_time) / s->interval) + 1;
}

sampler_footprint footprint_of_samplers(const footprint *f, double solver_bytes, int parts) {
  const problem *p = f->problem;
  const int real_bytes = p->precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
  sampler_footprint out = {0};
  for (int n = 0; n < p->sampler_count; n++) {
    const point_sampler *s = p->samplers[n];
    const double cells = (double)s->cell_count;
    const double samples = samples_in_step(s, f->clusters, p->end_time);
    out.list_bytes += cells * tiles_each(s) * 3 * sizeof(int32_t);
    out.reading_bytes += samples * (double)bytes_of(s, real_bytes, s->cell_count);
    const double sample_bytes = cells * s->column_count * s->points * sizeof(float);
    out.sample_bytes += sample_bytes;
    out.held_bytes += cells * sizeof(int64_t) + samples * sample_bytes;
  }
  out.reading_bytes = fmin(out.reading_bytes, reading_limit(f->on_gpu, solver_bytes, parts));
  return out;
}

/* The first of a sampler's records in each pool. */
typedef struct table_start {
  int32_t basis, columns;
} table_start;

static table_start start_after(table_start start, const point_sampler *s) {
  return (table_start){start.basis + s->pattern_count * bands_of_points(s), start.columns + bands_of_columns(s)};
}

static void fill_tables(const element_set *set, const point_sampler *s, table_start start, const array *bases,
                        const array *columns) {
  const int order = set->order;
  const int rows = rows_at_order(order);
  const int bands = bands_of_points(s);
  for (int band = 0; band < s->pattern_count * bands; band++) {
    const int first = band % bands * TILE;
    double basis[TILE * MAX_ROWS] = {0}, all_degrees[MAX_BASIS];
    for (int point = 0; point < min_int(TILE, s->points - first); point++) {
      points_basis(set->points, s->barycentric[band / bands * s->points + first + point], all_degrees);
      memcpy(basis + point * rows, all_degrees + points_basis_start(order), (size_t)rows * sizeof *basis);
    }
    array_put(bases, start.basis + band, basis);
  }
  for (int first = 0; first < s->column_count; first += TILE) {
    double weights[TILE * (COMPONENTS + INTEGRALS)] = {0};
    for (int k = 0; k < min_int(TILE, s->column_count - first); k++) {
      double *own = weights + k * (COMPONENTS + INTEGRALS);
      memcpy(own, s->columns[first + k], sizeof *s->columns);
      if (s->integral_columns != NULL)
        memcpy(own + COMPONENTS, s->integral_columns[first + k], sizeof *s->integral_columns);
    }
    array_put(columns, start.columns + first / TILE, weights);
  }
}

/* A cell's position among the elements of all sets, which begin at `start`. */
static int64_t position_of(const domain *d, const int64_t *start, local_index cell) {
  return start[d->layout.set_of[cell]] + d->layout.element[cell];
}

static status sort_by_element(const domain *d, tiling *t, error *err) {
  const point_sampler *s = t->sampler;
  int64_t start[MAX_SETS + 1] = {0};
  FOR_EACH_SET(set, &d->sets) start[set->number + 1] = start[set->number] + set->elements;
  t->listed = alloc_array(s->cell_count, sizeof *t->listed);
  int64_t *next = t->listed != NULL ? alloc_array(start[d->sets.count] + 1, sizeof *next) : NULL;
  if (next == NULL) return fail_memory(err);
  for (int64_t i = 0; i < s->cell_count; i++) next[position_of(d, start, s->cells[i]) + 1]++;
  for (int64_t n = 0; n < start[d->sets.count]; n++) next[n + 1] += next[n];
  for (int64_t i = 0; i < s->cell_count; i++) t->listed[next[position_of(d, start, s->cells[i])]++] = i;
  free(next);
  return OK;
}

/* The block of the cell at a position in `listed`, as a range with that cell alone. */
static tile_range range_at(const domain *d, const tiling *t, int64_t position) {
  const local_index cell = t->sampler->cells[t->listed[position]];
  return (tile_range){.set = domain_set(d, cell),
                      .cluster = d->clusters.of_cell[cell],
                      .first_block = d->layout.element[cell] / domain_set(d, cell)->program->lanes,
                      .blocks = 1,
                      .first = position,
                      .count = 1};
}

/* The same with all the listed cells of that block. */
static tile_range block_at(const domain *d, const tiling *t, int64_t position) {
  tile_range block = range_at(d, t, position);
  for (; position + block.count < t->sampler->cell_count; block.count++) {
    const tile_range next = range_at(d, t, position + block.count);
    if (next.set != block.set || next.first_block != block.first_block) break;
  }
  return block;
}

static status cut_into_ranges(domain *d, tiling *t, size_t most_bytes, error *err) {
  for (int64_t position = 0; position < t->sampler->cell_count;) {
    const tile_range block = block_at(d, t, position);
    position += block.count;
    tile_range *last = t->range_count > 0 ? &t->ranges[t->range_count - 1] : NULL;
    const bool joins = last != NULL && last->set == block.set && last->cluster == block.cluster &&
                       block.first_block - last->first_block - last->blocks <= LONGEST_GAP &&
                       tiles_bytes(t, last) + tiles_bytes(t, &block) <= most_bytes;
    if (joins) {
      last->blocks = block.first_block + 1 - last->first_block;
      last->count += block.count;
      continue;
    }
    tile_range *grown = alloc_grow(t->ranges, &t->capacity, t->range_count + 1, sizeof *grown);
    if (grown == NULL) return fail_memory(err);
    t->ranges = grown;
    t->ranges[t->range_count++] = block;
    reader_reserve(d, tiles_bytes(t, &block));
  }
  return OK;
}

static status draft_range(const domain *d, const tiling *t, const tile_range *p, table_start start, list_draft *draft,
                          error *err) {
  const point_sampler *s = t->sampler;
  const int bands = bands_of_points(s);
  const int each = tiles_each(s);
  status st = OK;
  for (int32_t tile = 0; tile < p->count * each && st == OK; tile++) {
    const int64_t listed = t->listed[p->first + tile / each];
    const int pattern = s->pattern != NULL ? s->pattern[listed] : 0;
    const int32_t entry[] = {tile, start.basis + pattern * bands + tile % bands, start.columns + tile % each / bands};
    st = list_draft_add(draft, d->layout.element[s->cells[listed]], entry, COUNT_OF(entry), err);
  }
  return st;
}

static status add_list(domain *d, const element_set *set, const tiling *t, int number, table_start start, error *err) {
  list_draft draft = {0};
  status st = OK;
  for (int64_t n = 0; n < t->range_count && st == OK; n++) {
    if (t->ranges[n].set == set) st = draft_range(d, t, &t->ranges[n], start, &draft, err);
  }
  if (st == OK) st = store_add_list(&d->store, set, "sampled", number, &draft, err);
  list_draft_free(&draft);
  return st;
}

status tiles_create(domain *d, tiling *tilings, error *err) {
  const problem *p = d->problem;
  const footprint f = footprint_of_sets(&d->sets, &d->faces.sets, p, &d->clusters);
  const double solver_bytes = (double)store_bytes(&d->store);
  const sampler_footprint added = footprint_of_samplers(&f, solver_bytes, 1);
  const size_t reading_bytes = (size_t)added.reading_bytes;
  reader_reserve(d, reading_bytes);
  if (!f.on_gpu) TRY(d->backend.device->require(d->store.device, solver_bytes + sampler_host_bytes(added), err));

  table_start start = {0}, end = {0};
  for (int n = 0; n < p->sampler_count; n++) end = start_after(end, p->samplers[n]);
  array *bases = NULL, *columns = NULL;
  TRY(store_add_records(&d->store, "tile_columns", end.columns, &columns, err));
  for (int n = 0; n < p->sampler_count; n++) {
    tiling *t = &tilings[n];
    t->sampler = p->samplers[n];
    TRY(sort_by_element(d, t, err));
    TRY(cut_into_ranges(d, t, reading_bytes, err));
    FOR_EACH_SET(set, &d->sets) {
      TRY(store_need_records(&d->store, set, "tile_basis", end.basis, &bases, err));
      if (bases->set == set) fill_tables(set, t->sampler, start, bases, columns);
      TRY(add_list(d, set, t, n, start, err));
    }
    start = start_after(start, t->sampler);
  }
  return OK;
}

void tiles_unpack(const tiling *t, const tile_range *p, const void *tiles, float *values) {
  enum { WORTH_THREADS = 1024 };
  const point_sampler *s = t->sampler;
  const int bands = bands_of_points(s);
  const int each = tiles_each(s);
  const bool in_double = p->set->program->real_bytes == sizeof(double);
#pragma omp parallel for schedule(static) if (p->count * each > WORTH_THREADS)
  for (int64_t n = 0; n < p->count; n++) {
    for (int column = 0; column < s->column_count; column++) {
      float *out = values + (column * s->cell_count + t->listed[p->first + n]) * s->points;
      const int64_t row = (n * each + column / TILE * bands) * TILE + column % TILE;
      for (int point = 0; point < s->points; point++) {
        const int64_t at = (row + point / TILE * TILE) * TILE + point % TILE;
        out[point] = in_double ? (float)((const double *)tiles)[at] : ((const float *)tiles)[at];
      }
    }
  }
}

void tiles_free(tiling *t) {
  free(t->listed);
  free(t->ranges);
}
