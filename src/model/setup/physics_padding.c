/* The viscosity of the padding.
 *
 * A cell that is twice as long as a wave scatters a part of it back, a fifth for a Rayleigh wave. The viscosity takes
 * each wave out in the cells before that. A sponge would do so too, but it echoes the long waves and relaxes static
 * stress. */
#include "setup/model.h"

#include "base/alloc.h"
#include "physics/material.h"
#include "physics/viscosity.h"
#include "setup/foci.h"
#include "setup/reuse.h"

/* The viscosity is this times the wave speed and the depth in the padding. Less lets short waves echo, and more long
 * ones. */
static const double STRENGTH = 0.35;

/* To the nearest of a ladder with this many rungs an octave, since gradients take the viscosity to be fixed. A run
 * that reuses another's steps has its viscosity too. */
static double rounded_speed(const material *stuff) {
  static const double rungs = 4;
  return exp2(round(rungs * log2(material_slowest_speed(stuff))) / rungs);
}

static double rate_of(const model *m, local_index cell) {
  double center[3];
  mesh_cell_center(&m->mesh, cell, center);
  const padding *around = &m->meshing.padding;
  const double speed = rounded_speed(&m->problem.materials[cell]);
  const bool is_fluid = material_is_fluid(&m->problem.materials[cell]);
  const double margin = padding_margin(around, speed * around->period, is_fluid);
  const double depth = fmax(0, padding_distance_to(around, center) - margin);
  const double viscosity = STRENGTH / padding_stretch(around, is_fluid) * speed * depth;
  const double edge = mesh_longest_edge(&m->mesh, cell);
  return viscosity * viscosity_roughness(m->problem.order) / (edge * edge);
}

status model_damp_padding(const node *config, model *m, error *err) {
  const padding *around = &m->meshing.padding;
  const bool is_lengthened = model_foci_of(m) != NULL; /* By what only the pulses' first tails need. */
  if (clock_duration(&m->clock) > around->lasts && !is_lengthened) {
    warn_with(&m->warnings, node_error, node_find(config, "end_time"),
              "the stored mesh was padded for a shorter run, so waves may echo after %.3g s; for a mesh "
              "that suits this run, start it anew from mesh.box",
              around->lasts - m->clock.head_start);
  }
  m->physics.viscosity = alloc_array(m->mesh.cell_count, sizeof *m->physics.viscosity);
  problem_use_term(&m->problem, &viscosity_term, m->physics.viscosity);
  for (local_index cell = 0; cell < m->mesh.cell_count && m->physics.viscosity != NULL; cell++)
    if (padding_holds(around, &m->mesh, cell)) m->physics.viscosity[cell] = rate_of(m, cell);
  status st = m->physics.viscosity != NULL ? OK : fail_memory(err);
  if (st == OK && m->meshing.reused != NULL) st = model_reuse_viscosity(m, m->physics.viscosity, err);
  return comm_agree(m->problem.ranks, st, err);
}
