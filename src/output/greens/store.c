#include "greens/store.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "greens/model_files.h"
#include "greens/stencil.h"
#include "hdf5/h5_input.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* It marks an anisotropic rock, whose constants are not stored. */
static const double SOME_STIFFNESS[STRESSES * STRESSES];

static status refuse_damaged(const greens_store *s, const char *part, error *err) {
  return fail_at(err, BAD_INPUT, s->path.text, 0, "the file is damaged in its %s; make it again with `seissolc greens`",
                 part);
}

/* A dataset that must have so many values. Free *out after a failure too. */
static status read_numbers(const greens_store *s, const char *name, int64_t count, double **out, error *err) {
  const bool may_fit = count > 0 && count <= h5_file_bytes(s->file);
  if (!may_fit || h5_describe(s->file, name).count != count) return refuse_damaged(s, name, err);
  *out = alloc_array(count, sizeof **out);
  if (*out == NULL) return fail_memory(err);
  return h5_read_all(s->file, name, H5_DOUBLE, *out) ? OK : refuse_damaged(s, name, err);
}

static focus focus_of(const double position[3], double height, const double rock[ROCK_COLUMNS], bool is_station) {
  const bool is_solid_or_fluid = rock[ROCK_RHO] > 0 && rock[ROCK_MU] >= 0 && rock[ROCK_LAMBDA] + rock[ROCK_MU] > 0;
  const bool is_found = (is_station || is_solid_or_fluid) && isfinite(position[0] + position[1] + position[2]);
  focus p = {.ground = height, .is_found = is_found};
  if (!is_found) return p;
  memcpy(p.position, position, sizeof p.position);
  p.group = (int32_t)clamp_real(rock[ROCK_GROUP], 0, INT32_MAX);
  p.rock = (material){rock[ROCK_RHO], rock[ROCK_LAMBDA], rock[ROCK_MU],
                      .stiffness = rock[ROCK_ANISOTROPIC] > 0 ? SOME_STIFFNESS : NULL};
  return p;
}

static int by_x(const void *left, const void *right) {
  const focus *a = *(const focus *const *)left, *b = *(const focus *const *)right;
  return a->position[0] != b->position[0] ? compare_real(a->position[0], b->position[0]) : compare_int64(a - b, 0);
}

static status read_index(greens_store *s, const char *group, int64_t count, focus_index *out, error *err) {
  double *positions = NULL, *grounds = NULL, *rocks = NULL;
  status st = read_numbers(s, path_in(group, "ground").text, count, &grounds, err);
  if (st == OK) st = read_numbers(s, path_in(group, "position").text, 3 * count, &positions, err);
  if (st == OK) st = read_numbers(s, path_in(group, "rock").text, ROCK_COLUMNS * count, &rocks, err);
  if (st != OK) goto done;
  *out = (focus_index){count, alloc_array(count, sizeof(focus)), (const focus **)alloc_array(count, sizeof(focus *))};
  st = out->items != NULL && out->by_x != NULL ? OK : fail_memory(err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < count; i++) {
    out->items[i] = focus_of(positions + 3 * i, grounds[i], rocks + ROCK_COLUMNS * i, out == &s->stations);
    out->by_x[i] = &out->items[i];
  }
  qsort((void *)out->by_x, (size_t)count, sizeof(focus *), by_x);
done:
  free(positions);
  free(grounds);
  free(rocks);
  return st;
}

static status read_grid(greens_store *s, error *err) {
  static const char *const axes[3] = {"/grid/x", "/grid/y", "/grid/z"};
  focus_grid *g = &s->grid;
  double nodes = 1;
  for (int d = 0; d < 3; d++) {
    g->counts[d] = h5_describe(s->file, axes[d]).count;
    TRY(read_numbers(s, axes[d], g->counts[d], &g->at[d], err));
    for (int64_t i = 0; i < g->counts[d]; i++)
      if (!isfinite(g->at[d][i]) || (i > 0 && g->at[d][i] <= g->at[d][i - 1])) return refuse_damaged(s, axes[d], err);
    nodes *= (double)g->counts[d];
  }
  const h5_dataset raster = h5_describe(s->file, "/grid/ground");
  if (nodes != (double)s->points.count || raster.axes != 2) return refuse_damaged(s, "/grid", err);
  g->ground_counts[0] = raster.size[1];
  g->ground_counts[1] = raster.size[0];
  return read_numbers(s, "/grid/ground", raster.count, &g->ground, err);
}

static status read_clock(greens_store *s, int64_t samples, error *err) {
  focus_clock *c = &s->clock;
  const h5_file *f = s->file;
  *c = (focus_clock){h5_find_number(f, "frequency"),
                     h5_find_number(f, "center"),
                     h5_find_number(f, "sigma"),
                     h5_find_number(f, "interval"),
                     samples,
                     h5_find_number(f, "duration")};
  s->impulse = h5_find_number(f, "impulse");
  const double numbers[] = {c->frequency, c->center, c->sigma, c->interval, c->duration, s->impulse};
  bool is_sound = 4 * c->frequency * c->interval < 1 && 2 * c->frequency * c->sigma < 1 &&
                  c->center + c->duration <= (double)samples * c->interval;
  for (int i = 0; i < COUNT_OF(numbers); i++) is_sound &= isnormal(numbers[i]) && numbers[i] > 0;
  return is_sound ? OK : refuse_damaged(s, "attributes", err);
}

/* The first that is at this x and y, and with `axes` of 3 at this z too. One in the preferred medium goes first. */
static const focus *focus_near(const focus_index *index, const double position[3], int axes, bool prefers_fluid) {
  int64_t low = 0;
  for (int64_t high = index->count; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (index->by_x[middle]->position[0] < position[0] - SAME_PLACE) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const focus *other = NULL;
  for (; low < index->count && index->by_x[low]->position[0] <= position[0] + SAME_PLACE; low++) {
    const focus *p = index->by_x[low];
    bool is_there = p->is_found;
    for (int d = 1; d < axes; d++) is_there &= fabs(p->position[d] - position[d]) <= SAME_PLACE;
    if (is_there && material_is_fluid(&p->rock) == prefers_fluid) return p;
    if (is_there && other == NULL) other = p;
  }
  return other;
}

static bool has_grid(const greens_store *s) { return s->grid.counts[0] > 0; }

static double ground_of_grid(const focus_grid *g, const double position[3]) {
  int64_t low[2];
  double shares[2];
  for (int d = 0; d < 2; d++) {
    const double span = g->at[d][g->counts[d] - 1] - g->at[d][0], last = (double)(g->ground_counts[d] - 1);
    const double steps = span > 0 ? clamp_real((position[d] - g->at[d][0]) / span * last, 0, last) : 0;
    low[d] = (int64_t)steps;
    shares[d] = steps - (double)low[d];
  }
  const double *corner = g->ground + low[1] * g->ground_counts[0] + low[0];
  double heights[2] = {0};
  for (int j = 0; j <= (shares[1] > 0); j++, corner += g->ground_counts[0])
    heights[j] = corner[0] + (shares[0] > 0 ? shares[0] * (corner[1] - corner[0]) : 0);
  return heights[0] + shares[1] * (heights[1] - heights[0]);
}

static double ground_at(const void *context, bool is_station, const double position[3]) {
  const greens_store *s = context;
  if (!is_station && has_grid(s)) return ground_of_grid(&s->grid, position);
  const focus *p = focus_near(is_station ? &s->stations : &s->points, position, 2, false);
  return p != NULL ? p->ground : NAN;
}

/* Without a grid it is that of one focus, in a single row of all. */
static status stencil_at(const greens_store *s, const double position[3], bool prefers_fluid, stencil *out,
                         error *err) {
  if (has_grid(s)) return stencil_find(&s->grid, s->points.items, position, out, err);
  const focus *p = focus_near(&s->points, position, 3, prefers_fluid);
  if (p == NULL) {
    return fail(err, BAD_INPUT,
                "is not among the places of the Green's functions; make them for these sources, or with a greens.grid");
  }
  *out = (stencil){{p - s->points.items}, {1, 1, 1}, {{1}, {1}, {1}}, {{1}, {1}, {1}}};
  return OK;
}

int64_t greens_station_at(const greens_store *s, const double position[3], bool prefers_fluid) {
  const focus *p = focus_near(&s->stations, position, 3, prefers_fluid);
  return p != NULL ? p - s->stations.items : -1;
}

static status find_place(const void *context, bool is_station, const model_point *p, focus *out, error *err) {
  const greens_store *s = context;
  if (is_station) {
    const int64_t number = greens_station_at(s, p->position, p->prefers_fluid);
    if (number < 0)
      return fail(err, BAD_INPUT, "is no station of the Green's functions; leave it out, or make them for it too");
    *out = s->stations.items[number];
    return OK;
  }
  stencil around;
  TRY(stencil_at(s, p->position, p->prefers_fluid, &around, err));
  int64_t nearest[3];
  for (int d = 0; d < 3; d++) {
    int best = 0;
    for (int i = 1; i < around.counts[d]; i++) best = around.weights[d][i] > around.weights[d][best] ? i : best;
    nearest[d] = around.first[d] + best;
  }
  *out = s->points.items[grid_node(&s->grid, nearest[0], nearest[1], nearest[2])];
  return OK;
}

static status check_identity(greens_store *s, const node *config, error *err) {
  if (s->file == NULL || !h5_has(s->file, "/strain") || !h5_has_attribute(s->file, "/", "model_digest"))
    return fail_at(err, BAD_INPUT, s->path.text, 0,
                   "this is no whole file of Green's functions; give the " GREENS_FILE " of `seissolc greens`");
  const double version = h5_find_number(s->file, "format_version");
  if (version != GREENS_VERSION) {
    return fail_at(err, BAD_INPUT, s->path.text, 0,
                   "its format is of version %g, and this release reads %d; use a newer one", version, GREENS_VERSION);
  }
  uint64_t digest = 0;
  h5_get(s->file, "/", "model_digest", (h5_shape){.type = H5_UINT64}, &digest);
  h5_get(s->file, "/", "box", (h5_shape){H5_DOUBLE, 2, {2, 3}}, &s->places.box);
  TRY(h5_check(s->file, err));
  if (digest == greens_model_digest(config)) return OK;
  return fail_at(
      err, BAD_INPUT, s->path.text, 0,
      "it was made with another projection, mesh, boundaries, materials, attenuation, sponge or gravity than "
      "%.300s has; give those keys as they were, or make it again with `seissolc greens`",
      config->origin);
}

status greens_open(const char *path, const node *config, greens_store **out, error *err) {
  greens_store *s = *out = calloc(1, sizeof *s);
  if (s == NULL) return fail_memory(err);
  struct stat about;
  snprintf(s->path.text, sizeof s->path.text, "%s", path);
  if (stat(path, &about) == 0 && S_ISDIR(about.st_mode)) s->path = path_in(path, GREENS_FILE);
  if (stat(s->path.text, &about) != 0)
    return fail_at(err, BAD_INPUT, s->path.text, 0, "cannot open: %s; `seissolc greens` writes it at its end",
                   strerror(errno));
  if (S_ISREG(about.st_mode)) s->file = h5_open_input(NULL, s->path.text);
  TRY(check_identity(s, config, err));
  const h5_dataset strain = h5_describe(s->file, "/strain");
  const bool has_shape = strain.axes == 4 && strain.size[2] == GREENS_ROWS && strain.count > 0;
  if (!has_shape || strain.count > h5_file_bytes(s->file)) return refuse_damaged(s, "/strain", err);
  TRY(read_clock(s, strain.size[3], err));
  TRY(read_index(s, "/stations", strain.size[0], &s->stations, err));
  TRY(read_index(s, "/points", strain.size[1], &s->points, err));
  if (h5_has(s->file, "/grid")) TRY(read_grid(s, err));
  s->places = (known_places){s, s->clock.frequency, s->places.box, ground_at, find_place};
  if (h5_shape_of(s->file, "/strain").type != H5_FLOAT) return refuse_damaged(s, "/strain", err);
  return OK;
}

status greens_compare_files(const greens_store *s, const node *config, error *err) {
  static const char name[] = "/model_files";
  file_hashes known = {.count = max_int64(h5_describe(s->file, name).count, 0)};
  if (known.count > h5_file_bytes(s->file)) return refuse_damaged(s, name, err);
  known.items = alloc_array(known.count, sizeof *known.items);
  if (known.items == NULL) return fail_memory(err);
  const bool is_read = known.count == 0 || h5_read_all(s->file, name, H5_UINT64, known.items);
  const status st = is_read ? greens_check_files(config, &known, s->path.text, err) : refuse_damaged(s, name, err);
  free(known.items);
  return st;
}

/* `strain` is one focus's. */
static void add_focus(const float *strain, int64_t samples, const double moment[STRESSES], double weight,
                      double rough_weight, double *records, double *rough) {
  for (int row = 0; row < GREENS_ROWS; row++) {
    const int k = row % STRESSES;
    const double share = (k <= SZZ ? 1 : 2) * moment[k];
    const int64_t to = row / STRESSES * samples;
    for (int64_t i = 0; i < samples; i++) {
      records[to + i] += weight * share * strain[row * samples + i];
      rough[to + i] += rough_weight * share * strain[row * samples + i];
    }
  }
}

status greens_add_response(const greens_store *s, int64_t number, const double position[3], bool in_fluid,
                           const double moment[STRESSES], double *records, double *rough, error *err) {
  const int64_t samples = s->clock.samples;
  stencil at;
  TRY(stencil_at(s, position, in_fluid, &at, err));
  float *strain = alloc_array(at.counts[0] * samples * GREENS_ROWS, sizeof *strain);
  if (strain == NULL) return fail_memory(err);
  for (int row = 0; row < at.counts[1] * at.counts[2]; row++) {
    const int j = row % at.counts[1], k = row / at.counts[1];
    const int64_t first = grid_node(&s->grid, at.first[0], at.first[1] + j, at.first[2] + k);
    h5_read(s->file, "/strain", 2, (int64_t[]){number, first}, (int64_t[]){1, at.counts[0]}, strain);
    for (int i = 0; i < at.counts[0]; i++) {
      add_focus(strain + i * samples * GREENS_ROWS, samples, moment,
                at.weights[0][i] * at.weights[1][j] * at.weights[2][k],
                at.rough[0][i] * at.rough[1][j] * at.rough[2][k], records, rough);
    }
  }
  free(strain);
  double sum = 0;
  for (int64_t i = 0; i < 3 * samples; i++) sum += records[i];
  return isfinite(sum) ? h5_own_failure(s->file, err) : refuse_damaged(s, "/strain", err);
}

void greens_close(greens_store *s) {
  if (s == NULL) return;
  h5_close(s->file);
  for (int i = 0; i < 2; i++) {
    const focus_index *index = i == 0 ? &s->points : &s->stations;
    free(index->items);
    free((void *)index->by_x);
  }
  focus_grid_free(&s->grid);
  free(s);
}
