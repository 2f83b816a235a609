/* The components that interpolate a file: !ASAGI, in netCDF, and !SCECFile, the text of SCEC's benchmarks TPV16 and 17.
 * The inputs, in the order of their names, run along the file's axes from the fastest on. */
#include "seissol/easi_parts.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "grids/netcdf_file.h"
#include "text/text.h"
#include "text/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINEAR, NEAREST };

/* Components that name the same data share it. */
typedef struct easi_grid {
  struct easi_grid *next;
  char *path;
  const char *variable; /* Empty for a SCEC file. */
  int rank;
  grid nodes;
} easi_grid;

void easi_grids_free(easi_grid *grids) {
  while (grids != NULL) {
    easi_grid *next = grids->next;
    grid_free(&grids->nodes);
    free(grids->path);
    free(grids);
    grids = next;
  }
}

static status load_netcdf(easi_grid *g, error *err) {
  netcdf_file f = {0};
  status st = netcdf_open(g->path, g->rank, &f, err);
  if (st == OK) st = netcdf_read_whole(&f, g->variable, &g->nodes, err);
  netcdf_close(&f);
  return st;
}

/* The outputs, and their columns among those of a node's row, which starts with its two indices. */
static const name_list scec_names = {
    8, {"s_normal", "s_strike", "s_dip", "mu_s", "mu_d", "d_c", "cohesion", "forced_rupture_time"}};
static const int scec_columns[] = {4, 5, 6, 9, 10, 11, 12, 13};
enum { SCEC_HEAD = 12, SCEC_CELLS = 2, SCEC_LENGTHS = 4, SCEC_ROW = 14 };

static status next_numbers(words *w, const char *path, int count, double *out, error *err) {
  for (int i = 0; i < count; i++) {
    if (!words_next(w)) return fail_at(err, BAD_INPUT, path, 0, "ends before its last node");
    if (!text_number(w->word, &out[i]))
      return fail_at(err, BAD_INPUT, path, w->at.line, "found '%.60s' in place of a number", w->word);
  }
  return OK;
}

static bool is_index(double x, double most) { return x >= 0 && x <= most && x == floor(x); }

static status read_scec_words(words *w, const char *path, grid *g, error *err) {
  double head[SCEC_HEAD], row[SCEC_ROW];
  TRY(next_numbers(w, path, SCEC_HEAD, head, err));
  const double *cells = head + SCEC_CELLS, *lengths = head + SCEC_LENGTHS;
  for (int d = 0; d < 2; d++) {
    if (!is_index(cells[d] - 1, MAX_AXIS_NODES) || lengths[d] <= 0)
      return fail_at(err, BAD_INPUT, path, 2, "give the cells along strike and dip, and the fault's length and width");
  }
  TRY(grid_create(path, (int64_t[]){(int64_t)cells[0] + 1, (int64_t)cells[1] + 1, 1}, scec_names.count, g, err));
  for (int d = 0; d < 2; d++) {
    for (int64_t i = 0; i < g->axes[d].count; i++) g->axes[d].at[i] = lengths[d] / cells[d] * (double)i;
  }
  for (int64_t n = 0; n < grid_node_count(g); n++) {
    TRY(next_numbers(w, path, SCEC_ROW, row, err));
    if (!is_index(row[0], cells[0]) || !is_index(row[1], cells[1]))
      return fail_at(err, BAD_INPUT, path, w->at.line, "the grid has no node %g, %g", row[0], row[1]);
    double *values = g->values + ((int64_t)row[1] * g->axes[0].count + (int64_t)row[0]) * g->components;
    for (int k = 0; k < g->components; k++) values[k] = row[scec_columns[k]];
  }
  return OK;
}

static status load_scec(easi_grid *g, error *err) {
  words w = {0};
  status st = words_open(g->path, 1, &w, err);
  if (st == OK) st = read_scec_words(&w, g->path, &g->nodes, err);
  words_close(&w);
  return st;
}

static bool are_same(const easi_grid *a, const easi_grid *b) {
  return strcmp(a->path, b->path) == 0 && strcmp(a->variable, b->variable) == 0 && a->rank == b->rank;
}

/* `g` says what to read. */
static status load_once(builder *b, component *c, const node *file, easi_grid *g,
                        status (*load)(easi_grid *, error *)) {
  for (const easi_grid *known = b->file->grids; known != NULL; known = known->next) {
    if (are_same(known, g)) c->nodes = &known->nodes;
  }
  if (c->nodes != NULL) return OK;
  if (access(g->path, R_OK) != 0) return refuse(b->err, file, "cannot open %.400s: %s", g->path, strerror(errno));
  TRY(load(g, b->err));
  c->nodes = &g->nodes;
  g->next = b->file->grids;
  b->file->grids = g;
  return OK;
}

static status read_grid(builder *b, component *c, const char *variable, status (*load)(easi_grid *, error *)) {
  const node *file = NULL;
  TRY(easi_key(b, c, "file", NODE_SCALAR, &file));
  TRY(easi_interpolation(b, c, (const char *const[]){[LINEAR] = "linear", [NEAREST] = "nearest", NULL}));
  if (!b->reads_data) return OK;
  easi_grid *g = alloc_array(1, sizeof *g);
  if (g == NULL) return fail_memory(b->err);
  *g = (easi_grid){.path = easi_path(file), .variable = variable, .rank = c->inputs};
  const status st = g->path != NULL ? load_once(b, c, file, g, load) : fail_memory(b->err);
  if (b->file->grids != g) easi_grids_free(g);
  return st;
}

static status read_asagi(builder *b, component *c, const name_list *in, name_list *out) {
  const node *parameters = NULL, *variable = node_find(c->keys, "var");
  if (in->count > 3)
    return refuse(b->err, c->keys, "a grid has at most 3 dimensions, and this gets %d inputs", in->count);
  TRY(easi_key(b, c, "parameters", NODE_LIST, &parameters));
  TRY(easi_names(b, parameters, out));
  TRY(read_grid(b, c, variable != NULL && variable->text[0] != '\0' ? variable->text : "data", load_netcdf));
  if (c->nodes == NULL || c->nodes->components == out->count) return OK;
  return refuse(b->err, parameters, "the grid has %d values at a node; name each", c->nodes->components);
}

static status read_scec(builder *b, component *c, const name_list *in, name_list *out) {
  if (in->count != 2) return refuse(b->err, c->keys, "!SCECFile takes 2 inputs, and gets %d", in->count);
  *out = scec_names;
  return read_grid(b, c, "", load_scec);
}

static bool is_in_grid(const component *c, const visit *v, const double *in) {
  (void)v;
  bool inside = true;
  for (int d = 0; d < c->inputs; d++) {
    const grid_axis *a = &c->nodes->axes[d];
    inside &= in[d] >= a->at[0] && in[d] <= a->at[a->count - 1];
  }
  return inside;
}

static status sample(const component *c, const visit *v, const double *in, double *out) {
  double place[3] = {0};
  for (int d = 0; d < c->inputs && d < 3; d++) {
    const grid_axis *a = &c->nodes->axes[d];
    if (isnan(in[d])) return refuse(v->err, c->keys, "one of its inputs is not a number");
    place[d] = c->choice == NEAREST ? a->at[lround(axis_index(a, in[d]))] : in[d];
  }
  grid_sample(c->nodes, place, out);
  return OK;
}

const component_kind easi_grid_maps[] = {{.tag = "!ASAGI", .read = read_asagi, .takes = is_in_grid, .map = sample},
                                         {.tag = "!SCECFile", .read = read_scec, .map = sample},
                                         {0}};
