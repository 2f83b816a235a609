/* The cells or sides that an output shows. Those of all ranks are numbered in the order of the whole mesh. */
#pragma once

#include "earth/ground.h"
#include "setup/model.h"

typedef struct selection {
  bool of_sides;
  int64_t count, total;
  local_index *items; /* Rising. */
  global_id *rows;
  uint8_t *kinds; /* Of sides: a ground_kind, whose numbers are stored in files and are those of the key `kinds`. */
  bool of_faults; /* Then `kinds` has their tags. */
} selection;

/* These three are collective, and go by the `region` among the keys. They leave the padding out. Release `out` after a
 * failure too. */
status select_cells(const node *keys, const model *m, selection *out, error *err);    /* And by `groups`. */
status select_surfaces(const node *keys, const model *m, selection *out, error *err); /* And by `kinds` and `side`. */

/* The solid's side of all ground, and the fluid's side of the ground that has one. */
status select_ground(const node *keys, const model *m, selection *solid, selection *above, error *err);

status select_all_cells(const model *m, selection *out, error *err); /* Collective. With the padding. */

/* Collective. The back sides of all faults, and the sea surface outside the padding. */
status select_faults(const model *m, selection *out, error *err);
status select_sea_surface(const model *m, selection *out, error *err);

/* Collective. The sides that are in either. */
status select_both(const problem *p, const selection *a, const selection *b, selection *out, error *err);

int64_t selection_find(const selection *s, local_index item); /* Its place in `items`, or -1. */

static inline local_index selection_cell(const selection *s, int64_t i) {
  return s->of_sides ? s->items[i] / CELL_FACES : s->items[i];
}

static inline bool lies_under_fluid(ground_kind kind) { return kind == GROUND_UNDER_AIR || kind == GROUND_SEA_FLOOR; }

/* What names a side of a cell or a ghost on any rank. */
static inline global_id side_key(const mesh *m, local_index side) {
  return mesh_cell_id(m, side / CELL_FACES) * CELL_FACES + side % CELL_FACES;
}

/* Gives the key of a side's neighbour, and returns the rank that has it. */
int32_t side_across(const problem *p, local_index side, global_id *key);

void selection_free(selection *s); /* Accepts a zeroed one. */
