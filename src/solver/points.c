#include "solver/points.h"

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

void points_sample(const tg_program *points, const double *series, double share, double values[UNKNOWNS]) {
  call(points, "sample", (named[]){{"series", series}, {"share", &share}, {"values", values}, {0}});
}

double points_energy(const tg_program *points, const double *q, double volume, const material *m) {
  const double bulk = 1 / (m->lambda + 2 * m->mu / 3), shear = m->mu > 0 ? 1 / m->mu : 0;
  double energy = 0;
  call(points, "energy",
       (named[]){{"q", q},
                 {"volume", &volume},
                 {"rho", &m->rho},
                 {"bulk_compliance", &bulk},
                 {"shear_compliance", &shear},
                 {"energy", &energy},
                 {0}});
  return energy;
}
