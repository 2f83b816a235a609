#include "targets.h"

#include "config/config.h"
#include "import/import.h"
#include "inverse/misfit.h"
#include "meshes/mesh_file.h"
#include "observers/observers.h"
#include "setup/model.h"
#include "text/text.h"

#include <stdlib.h>

/* Stops before the mesh, which a damaged size could make as large as the memory. */
static status read_config(const target *t, error *err) {
  tree config = {0};
  model m = {0};
  status st = config_read(t->file, NULL, 0, &config, err);
  if (st == OK) st = model_begin(config.root, NULL, NULL, &m, err);
  model_free(&m);
  tree_free(&config);
  return st;
}

/* As a run reads the file: the target's argument is the --set that makes a tiny model name it. */
static status load(const char *const *assignments, int count, error *err) {
  tree config = {0};
  model m = {0};
  status st = config_read("base.yaml", assignments, count, &config, err);
  if (st == OK) st = model_load(config.root, NULL, &m, err);
  model_free(&m);
  tree_free(&config);
  return st;
}

static status load_model(const target *t, error *err) { return load(&t->argument, 1, err); }

static status load_on_map(const target *t, error *err) {
  return load((const char *[]){t->argument, "projection.origin=[25, 60]"}, 2, err);
}

/* The file's text is the --set. */
static status load_assignment(const target *t, error *err) {
  char *text = NULL;
  status st = text_load(t->file, 1, &text, err);
  if (st == OK) st = load(&(const char *){text}, 1, err);
  free(text);
  return st;
}

static status read_mesh(const target *t, error *err) {
  mesh m = {0};
  const status st = mesh_file_read(t->file, NULL, 0, MESH_MUST_BE_JOINED, &m, err);
  mesh_free(&m);
  return st;
}

/* A loss counts as a refusal. Whatever the input, what is written must be YAML. */
static status import(const target *t, error *err) {
  imported result = {0};
  tree config = {0};
  status st = seissol_import(t->argument, "imported.yaml", &result, err);
  if (st == OK && tree_parse(&config, result.config, "imported.yaml", true, &config.root, err) != OK) st = FAILED;
  if (st == OK && result.omissions[0] != '\0') st = fail(err, BAD_INPUT, "%s", result.omissions);
  tree_free(&config);
  imported_free(&result);
  return st;
}

static status report(const target *t, error *err) { return observers_write_report(t->argument, err); }

static status read_data(const target *t, error *err) {
  tree config = {0};
  model m = {0};
  misfit *f = NULL;
  status st = config_read("base.yaml", NULL, 0, &config, err);
  if (st == OK) st = model_load(config.root, NULL, &m, err);
  if (st == OK) st = misfit_create(config.root, (misfit_data){.directory = t->argument}, &m, &f, err);
  misfit_destroy(f);
  model_free(&m);
  tree_free(&config);
  return st;
}

bool targets_prepare(void) {
  const char *run = "'" PROGRAM "' base.yaml 2>log.txt";
  const char *run_for_sac = "'" PROGRAM "' base.yaml -o sac --set 'output.seismograms.formats=[sac]' 2>log.txt";
  const char *make_mesh = "'" PROGRAM "' mesh faulted.yaml -o faulted.puml.h5 2>log.txt >&2";
  const char *make_study = "mkdir -p study/as_run study/events && cp -r out study/events/a && "
                           "printf 'file\\nevents/**\\n' >study/as_run/files.csv && "
                           "printf 'name,folder,status\\na,events/a,done\\nb,events/b,unfinished\\n' >study/events.csv";
  return system(make_mesh) == 0 && system(run) == 0 && system(run_for_sac) == 0 && system(make_study) == 0;
}

const target targets[] = {
    {"config", "config.yaml", read_config, NULL},
    {"set_sources", "sources.set", load_assignment, NULL},
    {"set_receivers", "receivers.set", load_assignment, NULL},
    {"set_materials", "materials.set", load_assignment, NULL},
    {"gmsh_22", "cube_22.msh", read_mesh, NULL},
    {"gmsh_41", "cube_41.msh", read_mesh, NULL},
    {"gmsh_22_binary", "cube_22_binary.msh", read_mesh, NULL},
    {"gmsh_41_binary", "cube_41_binary.msh", read_mesh, NULL},
    {"gmsh_partitions", "partitions.msh", read_mesh, NULL},
    {"xdmf", "cube.xdmf", read_mesh, NULL},
    {"stations", "stations.csv", load_model, "receivers.file=stations.csv"},
    {"stations_specfem", "STATIONS", load_on_map, "receivers.file=STATIONS"},
    {"stations_seissol", "receivers.dat", load_model, "receivers.file=receivers.dat"},
    {"stations_xml", "stations.xml", load_on_map, "receivers={file: stations.xml, interval: 0.1, outside: skip}"},
    {"stations_fdsn", "channels.txt", load_on_map, "receivers.file=channels.txt"},
    {"stations_bbp", "stations.stl", load_on_map, "receivers.file=stations.stl"},
    {"srf", "fault.srf", load_on_map, "sources=[{file: fault.srf}]"},
    {"cmt", "CMTSOLUTION", load_on_map, "sources=[{file: CMTSOLUTION}]"},
    {"cmt_external", "external.cmt", load_on_map, "sources=[{file: external.cmt}]"},
    {"samples_columns", "rate.csv", load_model, "sources.0.time_function={sampled: {file: rate.csv}}"},
    {"forces", "FORCESOLUTION", load_on_map, "sources=[{file: FORCESOLUTION}]"},
    {"ndk", "events.ndk", load_on_map, "sources=[{file: events.ndk, event: 2}]"},
    {"quakeml", "event.xml", load_on_map, "sources=[{file: event.xml}]"},
    {"fsp", "fault.fsp", load_on_map, "sources=[{file: fault.fsp}]"},
    {"param", "fault.param", load_on_map, "sources=[{file: fault.param}]"},
    {"samples_dt", "rate_dt.txt", load_model, "sources.0.time_function={sampled: {file: rate_dt.txt}}"},
    {"samples", "rate.txt", load_model, "sources.0.time_function={sampled: {file: rate.txt}}"},
    {"table_nd", "earth.nd", load_model, "materials=[{group: 1, file: earth.nd}]"},
    {"table_vel", "earth.vel", load_model, "materials=[{group: 1, file: earth.vel}]"},
    {"table_csv", "earth.csv", load_model, "materials=[{group: 1, file: earth.csv, interpolation: linear}]"},
    {"esri", "ground.asc", load_model, "mesh.box.layers.0.top=ground.asc"},
    {"xyz", "ground.xyz", load_model, "mesh.box.layers.0.top=ground.xyz"},
    {"geoclaw", "ground.tt3", load_model, "mesh.box.layers.0.top=ground.tt3"},
    {"surfer", "ground.grd", load_model, "mesh.box.layers.0.top=ground.grd"},
    {"sw4", "ground.topo", load_on_map, "mesh.box.layers.0.top=ground.topo"},
    {"gmt_3", "ground_gmt.grd", load_model, "mesh.box.layers.0.top=ground_gmt.grd"},
    {"srtm", "N60E025.hgt", load_on_map, "mesh.box.layers.0.top=N60E025.hgt"},
    {"geotiff_tiles", "ground_tiles.tif", load_on_map, "mesh.box.layers.0.top=ground_tiles.tif"},
    {"geotiff_strips", "ground_strips.tif", load_on_map, "mesh.box.layers.0.top=ground_strips.tif"},
    {"geotiff_cone", "ground_cone.tif", load_on_map, "mesh.box.layers.0.top={file: ground_cone.tif, unit: m}"},
    {"geotiff_feet", "ground_feet.tif", load_on_map, "mesh.box.layers.0.top=ground_feet.tif"},
    {"geotiff_masked", "ground_masked.tif", load_on_map, "mesh.box.layers.0.top={file: ground_masked.tif, fill: 0}"},
    {"netcdf_mapping", "ground_mapped.nc", load_on_map, "mesh.box.layers.0.top=ground_mapped.nc"},
    {"model96", "earth.mod", load_model, "materials=[{group: 1, file: earth.mod}]"},
    {"tomography", "tomography_model.xyz", load_model, "materials=[{group: 1, file: tomography_model.xyz}]"},
    {"grid_rows", "earth_grid.csv", load_on_map, "materials=[{group: 1, file: earth_grid.csv}]"},
    {"geocsv", "earth_geocsv.csv", load_on_map, "materials=[{group: 1, file: earth_geocsv.csv}]"},
    {"netcdf_ground", "ground.nc", load_on_map, "mesh.box.layers.0.top=ground.nc"},
    {"netcdf_earth", "earth.nc", load_model, "materials=[{group: 1, file: earth.nc}]"},
    {"report_summary", "out/summary.json", report, "out"},
    {"report_stations", "out/as_run/stations.csv", report, "out"},
    {"report_sources", "out/as_run/sources.csv", report, "out"},
    {"report_overview", "out/as_run/overview.json", report, "out"},
    {"report_displacements", "out/as_run/displacements.csv", report, "out"},
    {"report_study", "study/events.csv", report, "study"},
    {"report_energy", "out/energy.csv", report, "out"},
    {"report_trace", "out/receivers/top.csv", report, "out"},
    {"report_sac", "sac/receivers/top.vz.sac", report, "sac"},
    {"data_csv", "out/receivers/top.csv", read_data, "out"},
    {"data_sac", "sac/receivers/top.vz.sac", read_data, "sac"},
    {"namelist", "parameters.par", import, "parameters.par"},
    {"easi", "easi.yaml", import, "parameters.par"},
    {"easi_layers", "easi_layers.yaml", import, "parameters.par"},
    {"easi_values", "easi_values.yaml", load_model, "materials=[{group: 1, easi: easi_values.yaml}]"},
    {"easi_functions", "easi_functions.yaml", load_model, "materials=[{group: 1, easi: easi_values.yaml}]"},
    {"easi_scec", "scec.txt", load_model, "materials=[{group: 1, easi: easi_values.yaml}]"},
    {"easi_asagi", "earth.nc", load_model, "materials=[{group: 1, easi: easi_values.yaml}]"},
    {"formula", "formula.set", load_assignment, NULL},
    {"value_table", "density.csv", load_model, "materials.0.rho={file: density.csv, interpolation: linear}"},
    {"samples_seissol", "source.dat", load_model,
     "sources.0.time_function={sampled: {file: source.dat, seissol_source: 1, normalize: false}}"},
    {"namelist_fault", "fault.par", import, "fault.par"},
    {"fsrm", "source.dat", import, "parameters.par"},
    {0}};
