#include "setup/stored.h"

#include "setup/cell_file.h"
#include "setup/materials_entry.h"
#include "setup/reuse.h"

/* What a file with a row for each cell says of its run. */
typedef struct stored_run {
  const char *path; /* NULL if there is no such file. */
  int defaults;     /* Their version, or 0 if it names none. */
  bool has_mesh;
} stored_run;

static status look_into(stored_run *run, error *err) {
  cell_file *file = NULL;
  const status st = cell_file_open(run->path, 0, &file, err);
  if (st == OK) {
    const double defaults = cell_file_number(file, STORED_DEFAULTS);
    run->has_mesh = cell_file_has_mesh(file);
    if (run->defaults == 0 && cell_file_number(file, "format_version") == 1) run->defaults = 1;
    if (run->defaults == 0 && defaults >= 1) run->defaults = defaults == 1 ? 1 : MODEL_DEFAULTS_VERSION;
  }
  cell_file_close(file);
  return st;
}

status model_consult_stored(const node *config, const model_checkpoint *from, model *m, error *err) {
  enum { CHECKPOINT, MATERIALS, STEPS, RUNS };
  const node *materials = materials_file_of(config);
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  stored_run runs[RUNS] = {{0}};
  if (from != NULL) runs[CHECKPOINT] = (stored_run){from->path, from->defaults_version, false};
  if (materials != NULL) TRY(model_input(m, materials, &m->materials.path, err));
  if (reuse != NULL) TRY(model_find_reused(reuse, m, err));
  runs[MATERIALS].path = m->materials.path;
  runs[STEPS].path = m->meshing.reused;

  const bool has_box = node_find(node_find(config, "mesh"), "box") != NULL;
  int version = 0;
  for (stored_run *run = runs; run < runs + RUNS && m->meshing.stored == NULL; run++) {
    if (run->path == NULL) continue;
    TRY(look_into(run, err));
    if (has_box && run->has_mesh) m->meshing.stored = run->path;
    if (version == 0 || (m->meshing.stored != NULL && from == NULL)) version = run->defaults;
  }
  /* Rows that name no version are for a box as the first version meshed it. */
  if (version == 0 && has_box && m->meshing.stored == NULL && (materials != NULL || reuse != NULL)) version = 1;
  m->defaults = (model_defaults){MODEL_DEFAULTS_VERSION,
                                 .pads = true,
                                 .air_absorbs = true,
                                 .height_is_in_fluid = true,
                                 .takes_q_of_files = true,
                                 .fits_any_band = true,
                                 .faults_keep_plane = true,
                                 .tells_earthquakes_apart = true,
                                 .finds_interval_in_samples = true,
                                 .reads_external_pulses = true,
                                 .starts_early = true,
                                 .checks_mesh_file = true,
                                 .stations_on_ground = true};
  if (version == 1) model_migrate(m);
  m->sources.on_time = from != NULL ? from->sources_on_time : m->problem.cfl == 0;
  if (from != NULL) model_migrate_inputs(config, from, m);
  m->meshing.is_resumed = from != NULL && m->meshing.stored == from->path;
  return OK;
}
