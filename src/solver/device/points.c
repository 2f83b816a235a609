#include "solver/device/points.h"

#include "base/numbers.h"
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

/* The kernel works on portable vectors, of which this fills one lane. */
void points_evolve(const tg_program *evolve, const cell_geometry *g, const material *m, double elapsed, double *q) {
  enum { LANES = 2, OTHERS = 64 }; /* Room for all arguments but q. */
  double moduli[STIFFNESS_SIZE];
  material_stiffness(m, moduli);
  const double buoyancy = 1 / m->rho;
  const named given[] = {
      {"q", q}, {"elapsed", &elapsed}, {"gradient", g->gradient[1]}, {"moduli", moduli}, {"buoyancy", &buoyancy}};
  const tg_kernel *k = evolve->kernels;
  _Alignas(16) double room[LANES * (MAX_COEFFICIENTS + OTHERS)] = {0};
  void *arguments[MAX_ARGUMENTS] = {0};
  double *next = room;
  assert(evolve->lanes == LANES);
  for (int i = 0; i < COUNT_OF(given); i++) {
    const int position = tg_find_argument(k, given[i].name);
    arguments[position] = next;
    tg_pack(evolve, &k->arguments[position], next, 0, 1, given[i].data);
    next += LANES * k->arguments[position].size;
  }
  k->run(arguments, 0, 1);
  const int result = tg_find_argument(k, "q");
  tg_unpack(evolve, &k->arguments[result], arguments[result], 0, 1, q);
}
