#include "import/import.h"

#include "base/numbers.h"
#include "import/importer.h"
#include "lts/clusters.h"
#include "mesh/upright.h"
#include "meshes/mesh_file.h"
#include "seissol/namelist.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const double DEFAULT_END_TIME = 15; /* SeisSol's. */

static const char TURNED[] =
    "its ground faces down, so its axes are taken as north, east and down, and the whole set-up is turned to "
    "east, north and up. Our x, y, z are SeisSol's y, x, -z. So vx, vy, vz are its v2, v1, -v3, and sxx, syy, szz, "
    "sxy, syz, sxz are its yy, xx, zz, xy, -xz, -yz";

/* SeisSol lets the name go without its ending. */
static char *find_mesh(const node *name) {
  static const char *const endings[] = {"", ".puml.h5", ".h5"};
  for (int i = 0; i < COUNT_OF(endings); i++) {
    char *path = import_path(name, endings[i]);
    if (path == NULL || access(path, F_OK) == 0) return path;
    free(path);
  }
  return import_path(name, "");
}

static status import_mesh(importer *im) {
  const node *name = import_take(im, "MeshNml", "MeshFile");
  const node *format = import_take(im, "MeshNml", "MeshGenerator");
  if (format != NULL && strcasecmp(format->text, "PUML") != 0) {
    import_note(im->omissions, format, "only PUML and Gmsh meshes are read; convert it with PUMGen, or use mesh.box");
    return OK;
  }
  if (name == NULL) {
    import_note(im->omissions, im->parameters, "there is no MeshFile in &MeshNml; add `mesh`");
    return OK;
  }
  char *path = find_mesh(name);
  if (path == NULL) return fail_memory(im->err);
  status st = mesh_file_read(path, NULL, 0, MESH_MUST_BE_JOINED, &im->mesh, im->err);
  im->turns = st == OK ? mesh_is_upside_down(NULL, &im->mesh) : mesh_file_is_upside_down(path);
  if (st != OK) mesh_free(&im->mesh);
  im->turns = im->turns || import_has_air_below(im);
  st = import_tolerate(im, st, NAMED_BUT_BROKEN);
  fputs("mesh: {file: ", im->config);
  if (st == OK) st = import_write_path(im, path);
  fputs(im->turns ? ", axes: north_east_down}\n" : "}\n", im->config);
  free(path);
  if (im->turns) import_note(im->remarks, name, "%s", TURNED);
  return st;
}

static status import_stepping(importer *im) {
  double end_time = DEFAULT_END_TIME, cfl = NAN, rate = NAN, max_dt = NAN, clusters = NAN, wiggle = 1;
  bool merges = false;
  TRY(import_number(im, "AbortCriteria", "EndTime", &end_time));
  TRY(import_number(im, "Discretization", "CFL", &cfl));
  TRY(import_number(im, "Discretization", "ClusteredLTS", &rate));
  TRY(import_number(im, "Discretization", "FixTimeStep", &max_dt));
  TRY(import_number(im, "Discretization", "LtsMaxNumberOfClusters", &clusters));
  TRY(import_number(im, "Discretization", "LtsWiggleFactorMin", &wiggle));
  TRY(import_logical(im, "Discretization", "LtsAutoMergeClusters", &merges));
  fprintf(im->config, "order: 6\nend_time: %.15g\ntime_stepping:\n", end_time);
  import_note(im->remarks, im->parameters,
              "SeisSol's order and precision are built into it; the config has order 6, in double precision");
  if (!isnan(cfl)) fprintf(im->config, "  cfl: %.15g\n", cfl);
  if (!isnan(rate)) fprintf(im->config, "  rate: %.15g\n", rate);
  if (!isnan(max_dt)) fprintf(im->config, "  max_dt: %.15g\n", max_dt);
  if (wiggle < 1) fputs("  dt: auto\n", im->config);
  if (clusters <= LTS_MAX_CLUSTERS) {
    fprintf(im->config, "  clusters: %.15g\n", clusters);
  } else if (merges) {
    fputs("  clusters: auto\n", im->config);
  }
  return OK;
}

/* SeisSol's band is FreqRatio wide, and has FreqCentral at its geometric middle. */
static status import_materials_and_band(importer *im) {
  double central = 0, ratio = 0;
  TRY(import_number(im, "Equations", "FreqCentral", &central));
  TRY(import_number(im, "Equations", "FreqRatio", &ratio));
  im->attenuates = central > 0 && ratio > 1;
  TRY(import_materials(im));
  if (im->attenuates && im->has_q) {
    fprintf(im->config, "attenuation: {band: [%.10g, %.10g], reference_frequency: %.15g}\n", central / sqrt(ratio),
            central * sqrt(ratio), central);
    import_note(im->remarks, import_take(im, "Equations", "FreqCentral"),
                "taken to mean a viscoelastic build of SeisSol; for an elastic one, write `attenuation: false`");
  } else if (im->has_q) {
    fputs("attenuation: false\n", im->config);
    import_note(
        im->remarks, import_take(im, "Equations", "MaterialFileName"),
        "Qp and Qs are left out, as in an elastic build of SeisSol, since FreqCentral and FreqRatio give no band");
  } else if (im->attenuates) {
    import_note(im->remarks, import_take(im, "Equations", "FreqCentral"),
                "the material has no Qp and Qs, so the run is elastic");
  }
  return OK;
}

static status import_gravity(importer *im) {
  double gravity = NAN;
  TRY(import_number(im, "Equations", "GravitationalAcceleration", &gravity));
  if (!isnan(gravity)) fprintf(im->config, "gravity: %.15g\n", gravity);
  return OK;
}

/* In ASCII, so that no byte of the input can end a comment or spoil the file. */
static void write_comments(FILE *stream, const char *title, const char *lines) {
  if (lines[0] != '\0') fprintf(stream, "#\n# %s\n", title);
  for (const char *c = lines; *c != '\0'; c++) {
    if (c == lines || c[-1] == '\n') fputs("#   ", stream);
    fputc(*c == '\n' || (*c >= ' ' && *c <= '~') ? *c : '?', stream);
  }
}

static bool close_text(FILE *stream) {
  const bool is_whole = stream != NULL && ferror(stream) == 0;
  return stream != NULL && fclose(stream) == 0 && is_whole;
}

static status join(const char *body, imported *out, error *err) {
  size_t size = 0;
  FILE *stream = open_memstream(&out->config, &size);
  if (stream == NULL) return fail_memory(err);
  fputs("# Written by seissolc import. Compare it with the SeisSol set-up, and try it with --check.\n", stream);
  write_comments(stream, "NOT CARRIED OVER", out->omissions);
  write_comments(stream, "Remarks", out->remarks);
  fprintf(stream, "\n%s", body);
  return close_text(stream) ? OK : fail_memory(err);
}

static status import_all(importer *im) {
  TRY(import_read_materials(im));
  TRY(import_mesh(im));
  TRY(import_stepping(im));
  TRY(import_materials_and_band(im));
  TRY(import_gravity(im));
  TRY(import_plasticity(im));
  TRY(import_faults(im));
  TRY(import_outputs(im));
  TRY(import_sources(im));
  import_leftovers(im);
  return OK;
}

status seissol_import(const char *parameters, const char *destination, imported *out, error *err) {
  tree names = {0};
  char *body = NULL;
  size_t sizes[3];
  *out = (imported){0};
  status st = namelist_read(parameters, &names, err);
  importer im = {.parameters = names.root,
                 .destination = destination,
                 .config = open_memstream(&body, &sizes[0]),
                 .omissions = open_memstream(&out->omissions, &sizes[1]),
                 .remarks = open_memstream(&out->remarks, &sizes[2]),
                 .err = err};
  if (st == OK) st = im.config && im.omissions && im.remarks ? import_all(&im) : fail_memory(err);
  const int closed = close_text(im.config) + close_text(im.omissions) + close_text(im.remarks);
  if (st == OK) st = closed == 3 ? join(body, out, err) : fail_memory(err);
  free(body);
  mesh_free(&im.mesh);
  easi_query_destroy(im.material_query);
  import_free_easi(&im.materials);
  tree_free(&names);
  return st;
}

void imported_free(imported *i) {
  free(i->config);
  free(i->omissions);
  free(i->remarks);
  *i = (imported){0};
}
