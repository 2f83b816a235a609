/* The energies that a card works out, against quadrature of the solution's values and against a formula. */
#include "runs.h"

#include "mesh/geometry.h"
#include "physics/anisotropy.h"
#include "physics/attenuation.h"
#include "physics/speeds.h"

#include <math.h>

enum { NODES = 5, POINTS = NODES * NODES * NODES };

/* Gauss's rule on a cube that is collapsed to the cell. It is exact up to degree 7, and its weights add up to 1. */
static void make_rule(local_index cell, mesh_point points[POINTS], double weights[POINTS]) {
  const double near = sqrt(5 - 2 * sqrt(10.0 / 7)) / 6, far = sqrt(5 + 2 * sqrt(10.0 / 7)) / 6;
  const double heavy = (322 + 13 * sqrt(70)) / 1800, light = (322 - 13 * sqrt(70)) / 1800;
  const double x[NODES] = {0.5 - far, 0.5 - near, 0.5, 0.5 + near, 0.5 + far};
  const double w[NODES] = {light, heavy, 64.0 / 225, heavy, light};
  for (int n = 0; n < POINTS; n++) {
    const int i = n % NODES, j = n / NODES % NODES, k = n / (NODES * NODES);
    const double a = x[i], b = (1 - a) * x[j], c = (1 - a - b) * x[k];
    points[n] = (mesh_point){cell, {1 - a - b - c, a, b, c}};
    weights[n] = 6 * w[i] * w[j] * w[k] * (1 - a) * (1 - a - b);
  }
}

/* Returns the mean square of its speed. */
static double add_cell(const coupled *c, local_index cell, energies *sum) {
  error err = {{0}};
  mesh_point points[POINTS];
  double weights[POINTS], values[POINTS][COMPONENTS], compliance[STIFFNESS_SIZE], speed = 0, strain = 0;
  const material *m = &c->materials[cell];
  make_rule(cell, points, weights);
  material_compliance(m, compliance);
  SUCCEEDS(solver_values(c->solver, POINTS, points, (double *)values, &err));
  for (int n = 0; n < POINTS; n++) {
    for (int u = VX; u <= VZ; u++) speed += weights[n] * values[n][u] * values[n][u];
    for (int k = 0; k < STIFFNESS_SIZE; k++)
      strain += weights[n] * values[n][k / VX] * compliance[k] * values[n][k % VX];
  }
  const double half_volume = fabs(mesh_cell_signed_volume(&c->mesh, cell)) / 2;
  *(m->mu > 0 ? &sum->of[SOLID].kinetic : &sum->of[FLUID].kinetic) += half_volume * m->rho * speed;
  *(m->mu > 0 ? &sum->of[SOLID].strain : &sum->of[FLUID].strain) += half_volume * strain;
  return speed;
}

static void expect_energies(energies got, energies wanted, double tolerance) {
  const double ratios[] = {
      got.of[SOLID].kinetic / wanted.of[SOLID].kinetic, got.of[SOLID].strain / wanted.of[SOLID].strain,
      got.of[FLUID].kinetic / wanted.of[FLUID].kinetic, got.of[FLUID].strain / wanted.of[FLUID].strain};
  for (int i = 0; i < 4; i++) cr_expect_leq(fabs(ratios[i] - 1), tolerance, "part %d is off by %g", i, ratios[i] - 1);
}

/* In the middle of the sources' pulse, with a Q, a sponge, anisotropy and compensation. */
static void expect_quadrature(coupled_size size, precision wanted, const char *backend) {
  enum { MOST_CELLS = 48 * 8 * 8 };
  const double tolerance = wanted == PRECISION_SINGLE ? 1e-6 : 1e-12;
  static double speeds[MOST_CELLS];
  coupled c;
  error err = {{0}};
  SUCCEEDS(coupled_create(&c, size, backend, &err));
  SUCCEEDS(coupled_enrich(&c, &err));
  SUCCEEDS(coupled_compensate(&c, &err));
  const double frequency = 1 / c.problem.end_time; /* One that the steps resolve. */
  use_attenuation(&c.problem, &c.terms, attenuation_over(frequency / 30, frequency, frequency / 5, 3));
  c.problem.precision = wanted;
  SUCCEEDS(coupled_start(&c, &err));
  advance_run(&c, 8);
  energies got, sum = {0};
  SUCCEEDS(solver_energies(c.solver, &got, &err));
  SUCCEEDS(speeds_of_cells(&c.problem, c.solver, speeds, &err));
  for (local_index cell = 0; cell < c.mesh.cell_count; cell++) {
    const double off = speeds[cell] / sqrt(add_cell(&c, cell, &sum)) - 1;
    cr_assert_leq(fabs(off), tolerance, "the speed in cell %d is off by %g", cell, off);
  }
  expect_energies(got, sum, tolerance);
  coupled_free(&c);
  assert_clean();
}

Test(energy, on_a_card_is_that_of_the_solution) {
  expect_quadrature((coupled_size){4, 1, 16}, PRECISION_DOUBLE, "cuda");
  expect_quadrature((coupled_size){2, 2, 16}, PRECISION_SINGLE, "cuda");
  expect_quadrature((coupled_size){2, 1, 16}, PRECISION_DOUBLE, "cuda-unfused");
}

Test(energy, is_right_in_single_precision_and_over_several_groups_of_blocks) {
  expect_quadrature((coupled_size){4, 2, 16}, PRECISION_SINGLE, "simd");
  expect_quadrature((coupled_size){2, 4, 16}, PRECISION_SINGLE, "reference");
}

static void evaluate_uniform(const void *context, local_index cell, const double position[3],
                             double values[COMPONENTS]) {
  (void)cell, (void)position;
  const double size = *(const double *)context;
  for (int u = 0; u < COMPONENTS; u++) values[u] = u <= SZZ ? 1e6 * size : 0;
  values[VY] = size;
}

/* The squares of these values are far outside single precision. */
Test(energy, neither_overflows_nor_vanishes_in_single_precision) {
  const double sizes[] = {1e-30, 1e25};
  for (const double *size = sizes; size < sizes + 2; size++) {
    coupled c;
    error err = {{0}};
    SUCCEEDS(coupled_create(&c, (coupled_size){2, 1, 8}, "cuda", &err));
    c.problem.precision = PRECISION_SINGLE;
    c.at_rest = true;
    SUCCEEDS(coupled_start(&c, &err));
    SUCCEEDS(
        solver_set_field(c.solver, (field){.size = COMPONENTS, .evaluate = evaluate_uniform, .context = size}, &err));
    energies got, exact = {0};
    SUCCEEDS(solver_energies(c.solver, &got, &err));
    for (local_index cell = 0; cell < c.mesh.cell_count; cell++) {
      const material *m = &c.materials[cell];
      const double half = fabs(mesh_cell_signed_volume(&c.mesh, cell)) * *size * *size / 2;
      *(m->mu > 0 ? &exact.of[SOLID].kinetic : &exact.of[FLUID].kinetic) += half * m->rho;
      *(m->mu > 0 ? &exact.of[SOLID].strain : &exact.of[FLUID].strain) += half * 1e12 / (m->lambda + 2 * m->mu / 3);
    }
    expect_energies(got, exact, 1e-6);
    coupled_free(&c);
  }
}
