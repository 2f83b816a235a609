/* seissolc mesh: writes a config's mesh, or a mesh file, as PUML. */
#include "commands.h"
#include "console.h"
#include "options.h"

#include "base/alloc.h"
#include "library/describe.h"
#include "meshes/mesh_file.h"
#include "meshes/puml_write.h"

#include <stdlib.h>

typedef struct request {
  const char *input, *output;
  const char **assignments;
  int assignment_count;
  char *xdmf;
} request;

static status read_request(int argc, char **argv, request *out, error *err) {
  static const struct option options[] = {
      {"output", required_argument, NULL, 'o'}, {"set", required_argument, NULL, 's'}, {0}};
  for (int option = 0; option != OPTIONS_END;) {
    const status st = options_next(argc, argv, options, &option, err);
    if (st != OK) return st;
    if (option == OPTION_OPERAND && out->input != NULL)
      return fail(err, BAD_INPUT, "found both '%.200s' and '%.200s'; name the file to write with -o", out->input,
                  optarg);
    if (option == OPTION_OPERAND) out->input = optarg;
    if (option == 's') out->assignments[out->assignment_count++] = optarg;
    if (option == 'o') out->output = optarg;
  }
  if (out->input != NULL && out->output != NULL) return puml_name_xdmf(out->output, &out->xdmf, err);
  return fail(err, BAD_INPUT, "give a config and a file to write: seissolc mesh CONFIG.yaml -o mesh.h5");
}

static status write_mesh(const request *r, const mesh *m, const padding *around, const int32_t *codes,
                         const mesh_quality *quality, error *err) {
  const status st = puml_write(r->output, m, around, codes, err);
  if (st != OK) return st;
  fprintf(stderr, "mesh       %d cells, %d vertices\n", m->cell_count, m->vertex_count);
  describe_quality(stderr, quality);
  fprintf(stderr, "Wrote %s and %s.\n", r->output, r->xdmf);
  return OK;
}

static status convert(const request *r, error *err) {
  if (r->assignment_count > 0) return fail_at(err, BAD_INPUT, r->input, 0, "--set needs a config, and this is a mesh");
  mesh m = {0};
  int32_t *codes = NULL;
  status st = mesh_file_read_codes(r->input, &m, &codes, err);
  if (st == OK) {
    const padding around = mesh_file_padding(r->input);
    const mesh_quality quality = mesh_measure_quality(NULL, &m, &around);
    st = write_mesh(r, &m, &around, codes, &quality, err);
  }
  free(codes);
  mesh_free(&m);
  return st;
}

static void print_meshing(void *stream, const char *text) { fprintf(stream, "meshing    %s\n", text); }

static status mesh_config(const request *r, error *err) {
  tree config = {0};
  model m = {0};
  mesh_slice whole = {0};
  status st = config_read(r->input, r->assignments, r->assignment_count, &config, err);
  if (st == OK) st = model_begin(config.root, NULL, NULL, &m, err);
  m.meshing.listener = (mesh_listener){print_meshing, stderr};
  if (st == OK) st = model_load_mesh(config.root, &m, &whole, err);
  if (st == OK) voice_warn_of_all(&(voice){.listener = console_print}, &m.warnings);
  if (st == OK) st = write_mesh(r, &whole.mesh, &m.meshing.padding, NULL, &m.meshing.quality, err);
  slice_free(&whole);
  model_free(&m);
  tree_free(&config);
  return st;
}

status command_mesh(int argc, char **argv, const comm *ranks, error *err) {
  if (comm_rank(ranks) > 0) return OK;
  request r = {.assignments = alloc_array(argc, sizeof *r.assignments)};
  status st = r.assignments != NULL ? read_request(argc, argv, &r, err) : fail_memory(err);
  if (st == OK) st = mesh_file_is_mesh(r.input) ? convert(&r, err) : mesh_config(&r, err);
  free(r.assignments);
  free(r.xdmf);
  return st;
}
