/* The key `greens`. A *focus* is a place of a source, at which the runs of a basis read the strain: a node of a grid,
 * or else the place of one of the config's sources. It reads what a source there would radiate from: the same weights
 * on the same cells (physics/spread.h). */
#pragma once

#include "setup/basis.h"
#include "setup/points_locate.h"

enum { MAX_FOCI = 2000000 };

typedef struct focus {
  double position[3], ground; /* The second is the ground's height there, or NAN. */
  int32_t group;
  bool is_found; /* A node may lie outside the mesh. */
  material rock; /* Of its cell. A station's says only whether it is a fluid. */
} focus;

/* Its nodes are numbered with x running fastest. Without a grid, all counts are 0. */
typedef struct focus_grid {
  int64_t counts[3];
  double *at[3];
  int64_t ground_counts[2]; /* Along x and y, of a finer and even raster between the same ends, */
  double *ground;           /* which has the ground's height. */
} focus_grid;

/* Every run has a Gaussian pulse, which is wider in frequency than any source that is to be made from it. */
typedef struct focus_clock {
  double frequency;     /* The top of those sources' band. */
  double center, sigma; /* Of the pulse. */
  double interval;
  int64_t samples; /* From t = 0. */
  double duration; /* For how long after `center` they count. The rest fade out. */
} focus_clock;

typedef struct file_hashes {
  int64_t count, capacity;
  uint64_t *items;
} file_hashes;

/* The same on all ranks. */
typedef struct model_foci {
  const node *keys;
  int64_t first; /* Among the source points of the basis. */
  int64_t count, station_count;
  focus *points, *stations; /* The second are the receivers of the basis. */
  focus_grid grid;
  focus_clock clock;
  file_hashes files; /* Of the model, for whoever stores the strain to fill in. */
} model_foci;

/* Those that a run reads, or NULL. */
static inline const model_foci *model_foci_of(const model *m) {
  return m->sharing.basis != NULL ? m->sharing.basis->model.sharing.foci : NULL;
}

/* Refuses a config whose waves are not linear in its sources, or have no fixed length. */
status foci_check_config(const node *config, error *err);

/* The steps of loading a basis. The first two are not collective, and come before and after its points are read. The
 * last comes once these are located. */
status foci_create(const node *config, model *m, error *err);
status foci_add_points(model *m, error *err);
status foci_settle(const model_finder *finder, model *m, error *err);

/* Neither is collective. The first gives a run's sources the band that is wanted of them, which is less than their own.
 * The second marks the cells of its slice that a focus reads. */
void foci_limit_band(model *m);
void foci_mark_cells(const model *m, const mesh_slice *s, bool *marked);

/* One cell's part in a focus. */
typedef struct focus_share {
  int64_t focus;
  global_id cell;
  double unused;
  double weights[]; /* One for each node. */
} focus_share;

/* Collective. Those of a run's own cells, by rising focus and cell. Each takes `bytes`. */
status foci_own_shares(const model *m, comm_received *out, size_t *bytes, error *err);

/* Whether the strain is smooth from one to the other. */
bool foci_are_alike(const focus *a, const focus *b);

void focus_grid_free(focus_grid *g);
void foci_destroy(model_foci *p); /* Accepts NULL. */
