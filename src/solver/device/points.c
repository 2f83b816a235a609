#include "solver/device/points.h"

#include "solver/anisotropy.h"

#include <assert.h>

enum { MAX_ARGUMENTS = 8 };

typedef struct named {
  const char *name;
  const void *data;
} named;

/* `given` ends with a NULL name. */
static void call(const tg_program *points, const char *kernel, const named *given) {
  const tg_kernel *k = tg_find_kernel(points, kernel);
  void *arguments[MAX_ARGUMENTS] = {0};
  for (; given->name != NULL; given++) {
    const int position = tg_find_argument(k, given->name);
    assert(position >= 0 && position < MAX_ARGUMENTS);
    arguments[position] = (void *)given->data;
  }
  k->run(arguments, 0, 1);
}

void points_basis(const tg_program *points, const double barycentric[4], double *basis) {
  call(points, "basis", (named[]){{"barycentric", barycentric}, {"basis", basis}, {0}});
}

void points_basis_slope(const tg_program *points, const double barycentric[4], const double direction[4],
                        double *basis) {
  call(points, "basis_slope", (named[]){{"barycentric", barycentric}, {"direction", direction}, {"basis", basis}, {0}});
}

void points_delta(const tg_program *points, const double barycentric[4], double volume, double *delta) {
  call(points, "delta", (named[]){{"barycentric", barycentric}, {"volume", &volume}, {"delta", delta}, {0}});
}

void points_evaluate(const tg_program *points, const double barycentric[4], const double *q, double values[UNKNOWNS]) {
  call(points, "evaluate", (named[]){{"barycentric", barycentric}, {"q", q}, {"values", values}, {0}});
}

void points_nodes(const tg_program *points, double (*nodes)[4]) {
  call(points, "nodes", (named[]){{"nodes", nodes}, {0}});
}

void points_interpolate(const tg_program *points, const double *nodal, double *q) {
  call(points, "interpolate", (named[]){{"nodal", nodal}, {"q", q}, {0}});
}

series_sampler points_sampler(const tg_program *points) {
  const tg_kernel *k = tg_find_kernel(points, "sample");
  return (series_sampler){.kernel = k,
                          .series = tg_find_argument(k, "series"),
                          .share = tg_find_argument(k, "share"),
                          .values = tg_find_argument(k, "values"),
                          .rate = tg_find_argument(k, "rate"),
                          .integral = tg_find_argument(k, "integral")};
}

series_value points_sample(const series_sampler *s, const double *series, double share) {
  series_value v;
  void *arguments[MAX_ARGUMENTS] = {0};
  arguments[s->series] = (void *)series;
  arguments[s->share] = &share;
  arguments[s->values] = v.values;
  arguments[s->rate] = v.rate;
  arguments[s->integral] = v.integral;
  s->kernel->run(arguments, 0, 1);
  return v;
}

cell_energy points_energy(const tg_program *points, const double *q, double volume, const material *m) {
  double compliance[STIFFNESS_SIZE], energy[2] = {0};
  material_compliance(m, compliance);
  call(points, "energy",
       (named[]){{"q", q}, {"volume", &volume}, {"rho", &m->rho}, {"compliance", compliance}, {"energy", energy}, {0}});
  return (cell_energy){energy[0], energy[1]};
}
