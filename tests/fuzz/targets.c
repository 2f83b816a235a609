#include "targets.h"

#include "config/config.h"
#include "driver/compile.h"
#include "meshes/mesh_file.h"
#include "model/model.h"
#include "seissol/import.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

/* Stops before the mesh, which a damaged size could make as large as the memory. */
static status read_config(const target *t, error *err) {
  tree config = {0};
  model m = {0};
  status st = config_read(t->file, NULL, 0, &config, err);
  if (st == OK) st = model_begin(config.root, NULL, &m, err);
  model_free(&m);
  tree_free(&config);
  return st;
}

/* As a run reads the file: `argument` is the --set that makes a tiny model name it. */
static status load_model(const target *t, error *err) {
  tree config = {0};
  model m = {0};
  status st = config_read("base.yaml", &t->argument, 1, &config, err);
  if (st == OK) st = model_load(config.root, NULL, &m, err);
  model_free(&m);
  tree_free(&config);
  return st;
}

/* The file's text is the --set. */
static status load_assignment(const target *t, error *err) {
  char *text = NULL;
  status st = text_load(t->file, 1, &text, err);
  if (st == OK) st = load_model(&(target){.argument = text}, err);
  free(text);
  return st;
}

static status read_mesh(const target *t, error *err) {
  mesh m = {0};
  const status st = mesh_file_read(t->file, NULL, 0, &m, err);
  mesh_free(&m);
  return st;
}

/* A loss counts as a refusal. Whatever the input, what is written must be YAML. */
static status import(const target *t, error *err) {
  imported result = {0};
  tree config = {0};
  status st = seissol_import(t->argument, "imported.yaml", &result, err);
  if (st == OK && tree_parse(&config, result.config, "imported.yaml", true, &config.root, err) != OK) st = FAILED;
  if (st == OK && result.losses[0] != '\0') st = fail(err, BAD_INPUT, "%s", result.losses);
  tree_free(&config);
  imported_free(&result);
  return st;
}

static status compile_kernel(const target *t, error *err) {
  context *c = context_create();
  if (c == NULL) return fail_memory(err);
  const compile_request request = {
      .path = "kernel.tg", .name = "fuzzed", .backend = t->argument, .precision = "double"};
  const char *message = compile(c, &request).error;
  const bool is_fault = message != NULL && strstr(message, "tensorgen is at fault") != NULL;
  const status st = message == NULL ? OK : fail(err, is_fault ? FAILED : BAD_INPUT, "%s", message);
  context_destroy(c);
  return st;
}

const target targets[] = {
    {"config", "config.yaml", read_config, NULL},
    {"set_sources", "sources.set", load_assignment, NULL},
    {"gmsh_22", "cube_22.msh", read_mesh, NULL},
    {"gmsh_41", "cube_41.msh", read_mesh, NULL},
    {"gmsh_22_binary", "cube_22_binary.msh", read_mesh, NULL},
    {"gmsh_41_binary", "cube_41_binary.msh", read_mesh, NULL},
    {"xdmf", "cube.xdmf", read_mesh, NULL},
    {"stations", "stations.csv", load_model, "receivers.file=stations.csv"},
    {"namelist", "parameters.par", import, "parameters.par"},
    {"easi", "easi.yaml", import, "parameters.par"},
    {"easi_layers", "easi_layers.yaml", import, "parameters.par"},
    {"fsrm", "source.dat", import, "parameters.par"},
    {"tensorgen_simd", "kernel.tg", compile_kernel, "simd"},
    {"tensorgen_cuda", "kernel.tg", compile_kernel, "cuda"},
    {"tensorgen_matrix", "matrix.txt", compile_kernel, "simd"},
    {0}};
