/* Checkpoints and models of format version 1 hold no mesh, and their state and rows fit only the mesh, the steps and
 * the sources that their config had then. These are the parameters that make those again. tests/results/version1 pins
 * them.
 */
#include "setup/model.h"

#include "base/alloc.h"
#include "physics/material.h"
#include "setup/receivers_list.h"
#include "solver/steps.h"

void model_migrate(model *m) {
  static const double sizes_per_wavelength[MAX_ORDER + 1] = {[MIN_ORDER] = 20, 6, 3, 2, 1.5, 1.2};
  problem *p = &m->problem;
  m->defaults = (model_defaults){.version = 1, .kuhn_sizes_per_wavelength = sizes_per_wavelength[p->order]};
  if (p->cfl == 0) p->cfl = problem_safe_cfl(p->order);
}

void model_migrate_inputs(const node *config, const model_checkpoint *from, model *m) {
  m->points.has_old_codes = from->defaults_version == 1;
  m->defaults.reads_as_version1 = from->needs_old_readers;
  if (from->needs_old_readers) {
    warn_with(&m->warnings, error_set, from->path, 0,
              "its run goes on with the materials, terrain, projection and time functions as the release that began it "
              "read them; this one reads some otherwise, so a run from the start would differ or be refused");
  }
  if (from->stations != NULL) {
    m->points.stored = from->stations;
    warn_with(&m->warnings, node_error, node_find(config, "receivers"),
              "this release reads them otherwise than the one that began the run, which goes on with those in its "
              "as_run/stations.csv; a run from the start would differ");
  }
}

status model_migrate_stations(model *m, receiver_list *out, error *err) {
  const stations *stored = m->points.stored;
  stations *all = &m->points.stations;
  out->points = alloc_array(stored->count, sizeof *out->points);
  if (out->points == NULL) return fail_memory(err);
  for (const station *s = stored->items; all->count < stored->count; s++) {
    TRY(stations_add(all, s->name, s->position, s->origin, s->line, err));
    all->items[all->count - 1].longitude = s->longitude;
    all->items[all->count - 1].latitude = s->latitude;
    out->points[out->count++] = (model_point){.given = s->given, .prefers_fluid = s->in_fluid, .snap = STORED_ROUNDING};
  }
  return OK;
}

double model_migrated_frequency(const model *m, local_index cell) {
  double sum = 0;
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < i; j++) sum += mesh_squared_edge(&m->mesh, cell, i, j);
  const double size = sqrt(sum / 10);
  return material_slowest_speed(&m->materials.of_cell[cell]) / (size * m->defaults.kuhn_sizes_per_wavelength);
}
