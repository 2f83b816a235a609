/* The order of cells in memory. Each kind has its own *elements*, in blocks of `lanes`. Those next to another rank come
 * first. Each zone is sorted by cluster, so that those due at a tick lead it; then by the lists that they are on, so
 * that few blocks pay for a list; and then along a space-filling curve. Each cluster begins a new block. */
#pragma once

#include "solver/material.h"

enum { IDLE_LANE = -1 };

typedef enum zone { ZONE_BORDER, ZONE_INTERIOR, ZONES } zone;

typedef struct kind_layout {
  int64_t elements; /* Idle lanes included. */
  int64_t first_block[ZONES][LTS_MAX_CLUSTERS + 1];
  int64_t cells[LTS_MAX_CLUSTERS];
  local_index *cell; /* Of each element, or IDLE_LANE. */
} kind_layout;

typedef struct layout {
  kind_layout kind[CELL_KINDS];
  local_index *element; /* Of each cell, within its kind. */
  uint8_t *kind_of;     /* Each cell's `cell_kind`. */
} layout;

/* How a face trades with its neighbour. */
typedef enum face_route {
  ROUTE_NONE,   /* It is on the boundary. */
  ROUTE_DIRECT, /* One slot of its own kind. */
  ROUTE_FINER,  /* One for each step of a finer neighbour. */
  ROUTE_SOLID   /* It is a fluid's, and uses the slots of the solid across it. */
} face_route;

face_route layout_route(const problem *p, const lts_clusters *c, local_index cell, int face);

status layout_create(const problem *p, const lts_clusters *c, int lanes, layout *out, error *err);
void layout_free(layout *l); /* Accepts a zeroed value. */
