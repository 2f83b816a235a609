/* An anisotropic solid answers a normal push obliquely. With Z the sum of both impedances, the fluid then reads what
 * the solid sends along Z^-1 n, scaled to n + `direction`. */
#include "physics/fluid_on_solid.h"

#include "base/vector.h"
#include "physics/impedances.h"
#include "physics/material.h"
#include "solver/face_law.h"

#include <string.h>

/* Neither member depends on the fluid. */
typedef struct oblique_answer {
  double direction[3];
  double impedance; /* That of the isotropic solid that would move as much. */
} oblique_answer;

static oblique_answer answer_of(const surroundings *s, int face) {
  const double *normal = s->geometry.normal[face];
  const impedances z = impedances_of(s, face);
  double motion[3];
  vector_apply(z.admittance, normal, motion);
  const double along = vector_dot(motion, normal);
  oblique_answer out = {.impedance = 1 / along - material_zp(s->own)};
  for (int i = 0; i < 3; i++) out.direction[i] = motion[i] / along - normal[i];
  return out;
}

double impedance_facing_fluid(const surroundings *s, int face) {
  return s->across[face]->stiffness != NULL ? answer_of(s, face).impedance : material_zp(s->across[face]);
}

static bool is_fluid_on_solid(const material *own, const material *other) {
  return material_is_fluid(own) && !material_is_fluid(other);
}

static bool answers_obliquely(const material *own, const material *other) {
  (void)own;
  return other->stiffness != NULL;
}

static void fill(const surroundings *s, int face, double *coefficients) {
  const oblique_answer answer = answer_of(s, face);
  memcpy(coefficients, answer.direction, sizeof answer.direction);
}

const face_law fluid_on_solid_law = {
    .applies = is_fluid_on_solid,
    .slots = "slots",
    .list = "on_solid",
    .coefficients = "oblique_direction",
    .has_coefficients = answers_obliquely,
    .fill = fill,
};
