/* Faults: the laws that kernels/faces/fault.tg runs. docs/faults.md has the method and the signs.
 *
 * The faces of one law are a group. A face's first side is the back, and its normal points to the front. Besides the
 * kernel's arguments the group has the arrays `frame`, `area` and `rigidity`. */
#pragma once

#include "solver/face_group.h"

enum { NORMAL, STRIKE, DIP }; /* The axes of a face's frame. */

/* What a probe gives. */
enum {
  PROBED_SLIP = 0,
  PROBED_TRACTION = 2,
  PROBED_FRICTION = 5,
  PROBED_STATE,
  PROBED_PORE_PRESSURE,
  PROBED_TEMPERATURE
};

/* No value is larger, so that single precision holds them all. */
#define FAULT_LARGEST 1e30

typedef enum value_rule { ANY_VALUE, NOT_NEGATIVE, ABOVE_ZERO } value_rule;

/* A value that the user gives at each point. Its array has the name of its key. */
typedef struct fault_parameter {
  const char *name;
  value_rule rule;
} fault_parameter;

/* An array that a law works out from those. */
typedef struct derived_array {
  const char *name;
  int each_point; /* Its numbers for each point, or 0 if it has one for the face. */
} derived_array;

typedef struct fault_face {
  const face_group *group;
  int64_t face;
  int points;
} fault_face;

static inline double *fault_values(fault_face f, const char *name) { return face_group_values(f.group, name, f.face); }

/* How one point stands at t = 0. */
typedef struct point_state {
  bool fails;           /* Its load is over its strength. */
  bool is_pushed;       /* It may come to slide with no wave to help it. */
  double cohesive_zone; /* The length of a resting rupture's, or INFINITY if it does not weaken. */
} point_state;

typedef struct fault_law {
  const char *name;                  /* That of its module. */
  const fault_parameter *parameters; /* This list and the next end at a NULL name. */
  const derived_array *derived;
  float cost;           /* Of a face's step, in the units of solver/steps.h. */
  int state_each_point; /* About the numbers that a checkpoint has. */

  /* Fills the derived arrays. Returns NULL, or what is wrong at *point. */
  const char *(*start)(fault_face f, int *point);

  /* NULL if the slip is imposed. Otherwise it is a law of friction, which needs isotropic rock. */
  void (*judge)(fault_face f, point_state out[MAX_FACE_POINTS]);
} fault_law;

extern const fault_law slip_weakening_law, regularized_slip_weakening_law, ageing_law, slip_law, fast_weakening_law,
    thermal_pressurization_law, yoffe_slip_law, gaussian_slip_law;

/* Makes a group of that many faces, whose arrays are zeros. Free it after a failure too. */
status fault_group_create(const fault_law *law, const face_rule *rule, int64_t count, face_group *out, error *err);

/* The unit normal of a side, to either side of it. It has the same bits for both sides of a face. Returns the area. */
double fault_normal(const mesh *m, local_index side, double normal[3]);

/* Gives a face its sides, and all that follows from them and their materials. `side` is either of the two, of an own
 * cell, and `normal` is that of fault_normal or its opposite. */
void fault_place(const problem *p, const face_group *g, int64_t face, local_index side, const double normal[3]);

void fault_position(const mesh *m, const face_group *g, const face_rule *rule, int64_t face, int point,
                    double position[3]);

/* Adds the traction of a stress to a point of the array `load` or `nucleation`. */
void fault_add_stress(fault_face f, const char *array, int point, const double stress[6]);

/* The size of the shear in such an array. */
double fault_shear(const double *traction, int points, int point);

/* Bounds the energy that a face can add in a run. Friction takes energy away, so the load's work bounds it. */
double fault_energy_input(const fault_law *law, fault_face f, double step, double duration);
