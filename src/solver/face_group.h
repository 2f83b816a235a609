/* Faces whose law has a state, such as a fault's. The law is a module of kernels/faces.tg. Its kernel runs at the end
 * of its cells' step, and adds to what they receive.
 *
 * A face's two cells share a cluster. If they are on two ranks, both have the face, with the same values, and both work
 * it out. All ranks have the same groups, with the same arrays, though some may have no faces. */
#pragma once

#include "solver/problem.h"

enum { MAX_FACE_ARRAYS = 40, MAX_PROBED_VALUES = 16 };

/* An argument of the law's kernel. One that the kernel changes starts with these values, or else with zeros. */
typedef struct face_array {
  const char *name;
  int size;       /* The numbers that a face has. */
  bool is_given;  /* By the user, so that a restart must find it unchanged. */
  double *values; /* One face after another. */
} face_array;

/* One of the points of a face, whose values the kernel gives at every step. */
typedef struct face_probe {
  int64_t face;
  int point;
} face_probe;

/* A sample of a probe, which lies that share of the way through a step. */
typedef struct probed_step {
  double time, share, seconds;
  double at_start[MAX_PROBED_VALUES], at_end[MAX_PROBED_VALUES];
} probed_step;

struct face_group {
  const char *law; /* Checkpoints store the group's state under this name too. */
  int64_t count;
  local_index (*sides)[2]; /* The second is NO_SIDE on the boundary. One of two may be a ghost's. */

  /* A side sends `order` slots. Slot k has the sum over j of parts[k][j] times the term of x^j in its series. */
  double parts[MAX_ORDER][MAX_ORDER];

  int array_count;
  face_array arrays[MAX_FACE_ARRAYS];

  double energy_input; /* Bounds the root of the energy that the faces of all ranks can ever add. */

  /* Samples are at 0, probe_interval, ... up to end_time. When solver_advance ends at a sync tick, all before its time
   * have been handed over, on the thread that steps. */
  int64_t probe_count;
  face_probe *probes;
  double probe_interval;
  status (*take)(void *context, int64_t probe, const probed_step *step, error *err);
  void *context;
};

/* Gives a group an array of zeros, once it has its count. Borrows the name. */
status face_group_add(face_group *g, const char *name, int size, bool is_given, error *err);

const face_array *face_group_find(const face_group *g, const char *name); /* NULL if it has none. */

/* The numbers of a face, in an array that the group has. */
double *face_group_values(const face_group *g, const char *name, int64_t face);

/* The side of a face that is one of this rank's own cells', and the first if both are. */
local_index face_group_own_side(const face_group *g, const mesh *m, int64_t face);

/* Whether its first side is. That is so on just one rank. */
static inline bool face_group_leads(const face_group *g, const mesh *m, int64_t face) {
  return g->sides[face][0] < CELL_FACES * m->cell_count;
}

void face_group_free(face_group *g); /* Its sides, arrays and probes. Accepts a zeroed value. */

enum { MAX_FACE_POINTS = (MAX_ORDER + 1) * (MAX_ORDER + 1) };

/* The points of kernels/faces/points.tg. */
typedef struct face_rule {
  int count;
  double on_face[MAX_FACE_POINTS][3]; /* As weights of the vertices, in the order of mesh_side_vertices. */
  double weights[MAX_FACE_POINTS];    /* Their sum is 1. */
  double times[MAX_ORDER];            /* As shares of a step. */
} face_rule;

static inline double face_rule_mean(const face_rule *rule, const double *values) {
  double mean = 0;
  for (int p = 0; p < rule->count; p++) mean += rule->weights[p] * values[p];
  return mean;
}

status face_rule_of(int order, face_rule *out, error *err); /* Fails with BAD_INPUT if the build lacks the order. */
