/* The group &Output. */
#include "import/importer.h"

#include "base/numbers.h"
#include "mesh/upright.h"
#include "points/stations.h"
#include "seissol/namelist.h"
#include "text/text.h"

#include <stdlib.h>
#include <unistd.h>

static const double DEFAULT_PICK_INTERVAL = 0.005; /* SeisSol's. */
enum { XDMF_FORMAT = 6 };                          /* Older set-ups turn the wave field off with another `Format`. */
enum { MOST_HALVINGS = 3 };                        /* A surface has at most 8 subdivisions. */

enum { MOST_COPIED_RECEIVERS = 50000 };
enum { FAULT_POINTS = 3, FAULT_FACES, FAULT_POINTS_AND_FACES }; /* The values of OutputPointType. */

/* Reads up to `most` numbers, and says how many there were before the first that is none. */
static int read_numbers(const node *list, int most, double *out) {
  int count = 0;
  const char *at = list == NULL ? "" : list->text;
  namelist_item item;
  while (count < most && namelist_next_item(&at, &item) && text_number(item.text, &out[count])) count++;
  return count;
}

/* The config holds the list's points, under a key of `receivers`. *is_open says whether that has been begun. */
static status write_points(importer *im, const node *file, const char *key, bool *is_open) {
  char *path = import_path(file, "");
  if (path == NULL) return fail_memory(im->err);
  stations list = {0};
  warnings unused = {0};
  status st = stations_read(&list, path, &(station_options){.format = STATIONS_SEISSOL}, &unused, im->err);
  if (st == OK && list.count > MOST_COPIED_RECEIVERS)
    st = refuse(im->err, file, "over %d receivers do not fit in a config", MOST_COPIED_RECEIVERS);
  if (st == OK) fprintf(im->config, "%s  %s:\n", *is_open ? "" : "receivers:\n", key);
  *is_open |= st == OK;
  for (int64_t i = 0; i < list.count && st == OK; i++) {
    double *at = list.items[i].given.at;
    if (im->turns) upright_vector(at);
    fprintf(im->config, "    \"%s\": [%.15g, %.15g, %.15g]\n", list.items[i].name, at[0], at[1], at[2]);
  }
  stations_free(&list);
  free(path);
  return import_tolerate(im, st,
                         im->turns ? "The config lacks these receivers; add them at SeisSol's y, x and -z"
                                   : "The config lacks these receivers");
}

static status name_receivers(importer *im, const node *file, bool *is_open) {
  char *path = import_path(file, "");
  if (path == NULL) return fail_memory(im->err);
  if (access(path, R_OK) != 0) import_note(im->omissions, file, "%.400s is not there, and the config needs it", path);
  fputs("receivers:\n  format: seissol\n  file: ", im->config);
  const status st = import_write_path(im, path);
  fputc('\n', im->config);
  *is_open = true;
  free(path);
  return st;
}

static status read_fault_outputs(importer *im, bool *at_points, bool *of_faces) {
  double type = 0;
  if (im->has_faults) TRY(import_number(im, "DynamicRupture", "OutputPointType", &type));
  *at_points = type == FAULT_POINTS || type == FAULT_POINTS_AND_FACES;
  *of_faces = type == FAULT_FACES || type == FAULT_POINTS_AND_FACES;
  return OK;
}

/* SeisSol leaves out those that are outside the mesh. */
static status import_receivers(importer *im, bool on_faults) {
  const node *list = import_take(im, "Output", "RFileName");
  const node *fault_list = on_faults ? import_take(im, "Pickpoint", "PPFileName") : NULL;
  double interval = DEFAULT_PICK_INTERVAL;
  bool wanted = true, is_open = false;
  TRY(import_number(im, "Output", "pickdt", &interval));
  TRY(import_logical(im, "Output", "ReceiverOutput", &wanted));
  if (list != NULL && wanted)
    TRY(im->turns ? write_points(im, list, "points", &is_open) : name_receivers(im, list, &is_open));
  if (is_open) fputs("  outside: skip\n", im->config);
  if (fault_list != NULL) TRY(write_points(im, fault_list, "on_faults", &is_open));
  if (is_open) fprintf(im->config, "  interval: %.15g\n", interval);
  return OK;
}

static status import_quantities(importer *im) {
  bool has_rotation = false, has_strain = false;
  TRY(import_logical(im, "Output", "ReceiverComputeRotation", &has_rotation));
  TRY(import_logical(im, "Output", "ReceiverComputeStrain", &has_strain));
  if (has_rotation || has_strain) {
    fprintf(im->config, "  seismograms: {quantities: [stress, velocity%s%s]}\n", has_rotation ? ", rotation" : "",
            has_strain ? ", strain" : "");
  }
  if (has_rotation) {
    import_note(im->remarks, import_take(im, "Output", "ReceiverComputeRotation"),
                "receivers record half the curl of the velocity, and SeisSol's the whole curl");
  }
  if (has_strain) {
    import_note(im->remarks, import_take(im, "Output", "ReceiverComputeStrain"),
                "receivers record the strain, and SeisSol's its rate");
  }
  return OK;
}

static void write_variables(importer *im) {
  static const char *const names[] = {"sxx", "syy", "szz", "sxy", "syz", "sxz", "vx", "vy", "vz"};
  double mask[COUNT_OF(names)] = {0};
  read_numbers(import_take(im, "Output", "iOutputMask"), COUNT_OF(mask), mask);
  bool any = false;
  if (im->turns) upright_vector(mask + 6);
  for (int i = 0; i < COUNT_OF(names); i++) {
    if (mask[im->turns && i < 6 ? UPRIGHT_COMPONENT[i] : i] == 0) continue;
    fprintf(im->config, "%s%s", any ? ", " : "    variables: [", names[i]);
    any = true;
  }
  if (any) fputs("]\n", im->config);
}

static void write_limits(importer *im) {
  double b[6], groups[EASI_MAX_GROUPS];
  if (read_numbers(import_take(im, "Output", "OutputRegionBounds"), 6, b) == 6 && b[0] < b[1]) {
    const double turned[6] = {b[2], b[3], b[0], b[1], 0 - b[5], 0 - b[4]};
    const double *r = im->turns ? turned : b;
    fprintf(im->config, "    region: {x: [%.15g, %.15g], y: [%.15g, %.15g], z: [%.15g, %.15g]}\n", r[0], r[1], r[2],
            r[3], r[4], r[5]);
  }
  const int count = read_numbers(import_take(im, "Output", "OutputGroups"), EASI_MAX_GROUPS, groups);
  for (int i = 0; i < count; i++) {
    fprintf(im->config, "%s%.15g%s", i == 0 ? "    groups: [" : ", ", groups[i], i == count - 1 ? "]\n" : "");
  }
}

/* SeisSol's refinements 1, 2 and 3 cut a cell in 4, 8 and 32; two subdivisions cut it in 8, and three in 27. */
static status import_volume(importer *im) {
  double interval = 0, format = XDMF_FORMAT, refinement = 0;
  bool wanted = true;
  TRY(import_number(im, "Output", "TimeInterval", &interval));
  TRY(import_number(im, "Output", "Format", &format));
  TRY(import_number(im, "Output", "refinement", &refinement));
  TRY(import_logical(im, "Output", "WavefieldOutput", &wanted));
  if (!wanted || format != XDMF_FORMAT || interval <= 0) return OK;
  const int subdivisions = 1 + (refinement >= 1) + (refinement >= 3);
  fprintf(im->config, "  volume:\n    interval: %.15g\n    subdivisions: %d\n", interval, subdivisions);
  write_variables(im);
  write_limits(im);
  return OK;
}

/* Each of SeisSol's refinements halves the edges. */
static status import_surface(importer *im) {
  double interval = 0, refinement = 0;
  bool wanted = false;
  TRY(import_number(im, "Output", "SurfaceOutputInterval", &interval));
  TRY(import_number(im, "Output", "SurfaceOutputRefinement", &refinement));
  TRY(import_logical(im, "Output", "SurfaceOutput", &wanted));
  if (!wanted || interval <= 0) return OK;
  fprintf(im->config, "  surface: {interval: %.15g, subdivisions: %d, variables: [velocity, displacement]}\n", interval,
          1 << (int)clamp_real(refinement, 0, MOST_HALVINGS));
  return OK;
}

/* Leaves *interval 0 unless the output is on. */
static status read_interval(importer *im, const char *on, bool wanted, const char *name, double *interval) {
  TRY(import_number(im, "Output", name, interval));
  TRY(import_logical(im, "Output", on, &wanted));
  if (!wanted) *interval = 0;
  return OK;
}

status import_outputs(importer *im) {
  const node *prefix = import_take(im, "Output", "OutputFile");
  bool at_fault_points = false, of_fault_faces = false;
  double energy = 0, checkpoint = 0, rupture = 0;
  TRY(read_fault_outputs(im, &at_fault_points, &of_fault_faces));
  if (of_fault_faces) TRY(import_number(im, "Elementwise", "printTimeInterval_sec", &rupture));
  TRY(import_receivers(im, at_fault_points));
  TRY(read_interval(im, "EnergyOutput", false, "EnergyOutputInterval", &energy));
  TRY(read_interval(im, "Checkpoint", true, "CheckPointInterval", &checkpoint));
  if (checkpoint > 0) fprintf(im->config, "checkpoint: {interval: %.15g}\n", checkpoint);
  fputs("output:\n  directory: out\n", im->config);
  if (prefix != NULL) import_note(im->remarks, prefix, "the results go to the folder out, apart from SeisSol's");
  TRY(import_quantities(im));
  if (energy > 0) fprintf(im->config, "  energy: {interval: %.15g}\n", energy);
  if (rupture > 0) fprintf(im->config, "  faults: {interval: %.15g}\n", rupture);
  TRY(import_volume(im));
  return import_surface(im);
}
