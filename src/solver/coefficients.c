#include "solver/coefficients.h"

#include "mesh/geometry.h"

#include <string.h>

/* Named as in kernels/waves.tg. A kind takes those that its kernels have. */
typedef struct coefficients {
  double step, gradient[3][3], normal[4][3], lambda, mu, buoyancy, zp, zs, root_mass;
  double other_zp[4], other_zs[4], yield_p[4], yield_s[4];
} coefficients;

#define FIELD(name)                                                                                                    \
  { #name, offsetof(coefficients, name) }
static const struct {
  const char *name;
  size_t offset;
} fields[] = {FIELD(step),     FIELD(gradient), FIELD(normal), FIELD(lambda),    FIELD(mu),
              FIELD(buoyancy), FIELD(zp),       FIELD(zs),     FIELD(root_mass), FIELD(other_zp),
              FIELD(other_zs), FIELD(yield_p),  FIELD(yield_s)};
enum { FIELDS = sizeof fields / sizeof fields[0] };

static coefficients coefficients_of(const problem *p, local_index cell, double step) {
  const material *own = &p->materials[cell];
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  coefficients c = {.step = step, .lambda = own->lambda, .mu = own->mu, .buoyancy = 1 / own->rho};
  c.zp = material_zp(own);
  c.zs = material_zs(own);
  c.root_mass = sqrt(own->rho * g.volume);
  memcpy(c.gradient, g.gradient + 1, sizeof c.gradient);
  memcpy(c.normal, g.normal, sizeof c.normal);
  for (int f = 0; f < CELL_FACES; f++) {
    const local_index twin = p->mesh->twin[cell][f];
    if (p->mesh->boundary[cell][f] != BOUNDARY_FREE_SURFACE) {
      const material *other = twin == NO_SIDE ? own : &p->materials[twin / CELL_FACES];
      c.other_zp[f] = material_zp(other);
      c.other_zs[f] = material_zs(other);
    }
    c.yield_p[f] = g.area_over_volume[f] / (c.zp + c.other_zp[f]);
    c.yield_s[f] = c.zs > 0 ? g.area_over_volume[f] / (c.zs + c.other_zs[f]) : 0;
  }
  return c;
}

void coefficients_fill(const problem *p, const lts_clusters *c, const store *s) {
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const kind_layout *own = &s->layout->kind[kind];
    const array *arrays[FIELDS];
    for (int i = 0; i < FIELDS; i++) arrays[i] = store_find(s, kind, fields[i].name, 0);
#pragma omp parallel for schedule(static)
    for (int64_t element = 0; element < own->elements; element++) {
      const local_index cell = own->cell[element];
      if (cell == IDLE_LANE) continue;
      const coefficients values = coefficients_of(p, cell, (double)c->period[c->of_cell[cell]] * c->dt);
      for (int i = 0; i < FIELDS; i++) {
        if (arrays[i] != NULL)
          store_put(s, arrays[i], element, (const double *)((const char *)&values + fields[i].offset));
      }
    }
  }
}
