#include "observers/energy.h"

#include "folder/folder.h"
#include "folder/output_file.h"
#include "lts/schedule.h"
#include "text/path.h"

#include <math.h>

/* A row costs about one update of every cell, and makes the host wait for the device. */
static const double UPDATES_BETWEEN_ROWS = 500;

double energy_interval(const node *config, const model *m) {
  const node *given = node_find(node_find(node_find(config, "output"), "energy"), "interval");
  if (given->choice != CHOICE_AUTO) return given->number;
  const int64_t period = m->clusters.period[m->clusters.count - 1];
  const double periods = UPDATES_BETWEEN_ROWS * (double)m->whole.cells / (double)lts_updates(&m->clusters, period);
  return fmax(1, round(periods)) * (double)period * m->clusters.dt;
}

status energy_check(const comm *ranks, const char *directory, int64_t kept, error *err) {
  const file_path path = path_in(directory, OUTPUT_ENERGY);
  return comm_agree(ranks, comm_rank(ranks) == 0 ? output_measure_lines(path.text, kept + 1, &(int64_t){0}, err) : OK,
                    err);
}

static status start_file(const char *path, int64_t kept, error *err) {
  int64_t bytes = 0;
  FILE *file = NULL;
  const status st =
      kept > 0 ? output_measure_lines(path, kept + 1, &bytes, err) : output_file_open(path, "wx", &file, err);
  if (st != OK) return st;
  if (kept > 0) return output_cut(path, bytes, err);
  fputs("t,solid_kinetic,solid_strain,fluid_kinetic,fluid_strain,total,moment\n", file);
  return output_file_close(file, path, err);
}

status energy_start(const comm *ranks, const char *directory, int64_t kept, error *err) {
  const file_path path = path_in(directory, OUTPUT_ENERGY);
  return comm_agree(ranks, comm_rank(ranks) == 0 ? start_file(path.text, kept, err) : OK, err);
}

static status append_row(const char *path, double time, const energies *e, double moment, error *err) {
  FILE *file = NULL;
  const status st = output_file_open(path, "a", &file, err);
  if (st != OK) return st;
  fprintf(file, "%.15g", time);
  for (int n = 0; n < e->count; n++) fprintf(file, ",%.17g,%.17g", e->of[n].kinetic, e->of[n].strain);
  fprintf(file, ",%.17g,%.17g\n", energies_total(e), moment);
  return output_file_close(file, path, err);
}

status energy_record(const model *m, solver *s, const char *directory, error *err) {
  const comm *ranks = m->problem.ranks;
  const file_path path = path_in(directory, OUTPUT_ENERGY);
  const char *media[MAX_EQUATIONS];
  energies parts = {.count = physics_media(m->problem.physics, media)};
  const double time = (double)solver_describe(s).tick * m->clusters.dt;
  const bool at_rest = time == 0 && m->physics.initial == NULL;
  const status st = at_rest ? OK : solver_energies(s, &parts, err);
  if (st != OK) return st;
  const double moment = m->points.event.moment > 0 ? model_moment_released(m, time) : 0;
  return comm_agree(
      ranks, comm_rank(ranks) == 0 ? append_row(path.text, clock_time(&m->clock, time), &parts, moment, err) : OK, err);
}
