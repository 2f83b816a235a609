/* The group &DynamicRupture, and plasticity. Their values stay in the easi files. */
#include "import/importer.h"

#include "base/numbers.h"
#include "base/stress.h"
#include "mesh/upright.h"

static const char GROUP[] = "DynamicRupture";
static const double DEFAULT_RELAXATION_TIME = 0.1; /* SeisSol's. */

/* A key's value is that of the easi file, or else that of the parameter file. */
typedef struct correspondence {
  const char *ours, *in_easi, *in_namelist;
  enum { NEEDED = 0, OPTIONAL = 1, NEGATED = 2, ALONG_FAULT = 4 } flags;
} correspondence;

/* clang-format off */
#define SLIP_WEAKENING \
  {"static", "mu_s", NULL, NEEDED}, {"dynamic", "mu_d", NULL, NEEDED}, {"distance", "d_c", NULL, NEEDED}, \
  {"cohesion", "cohesion", NULL, NEGATED}, {"forced_time", "forced_rupture_time", NULL, OPTIONAL}
#define RATE_AND_STATE \
  {"a", "rs_a", NULL, NEEDED}, {"b", "rs_b", "RS_b", NEEDED}, {"f0", "rs_f0", "RS_f0", NEEDED}, \
  {"v0", NULL, "RS_sr0", NEEDED}, {"distance", "rs_sl0", NULL, NEEDED}
#define IMPOSED_SLIP \
  {"strike", "strike_slip", NULL, ALONG_FAULT}, {"dip", "dip_slip", NULL, ALONG_FAULT}, \
  {"start", "rupture_onset", NULL, NEEDED}
/* clang-format on */

typedef enum family { BY_SLIP, BY_RATE, IMPOSED } family;

typedef struct friction_law {
  int number;
  family family;
  const char *key;
  correspondence values[8]; /* Ends at a NULL. */
} friction_law;

enum { FAST_WEAKENING = 103, GAUSSIAN_PULSE = 34 };

static const friction_law laws[] = {
    {16, BY_SLIP, "slip_weakening", {SLIP_WEAKENING}},
    {6,
     BY_SLIP,
     "regularized_slip_weakening",
     {SLIP_WEAKENING,
      {"relaxation_length", NULL, "pc_prakashLength", NEEDED},
      {"reference_rate", NULL, "pc_vStar", NEEDED}}},
    {3, BY_RATE, "ageing", {RATE_AND_STATE}},
    {4, BY_RATE, "slip_law", {RATE_AND_STATE}},
    {FAST_WEAKENING,
     BY_RATE,
     "fast_weakening",
     {RATE_AND_STATE, {"weak", "rs_muw", "RS_muW", NEEDED}, {"weak_rate", "rs_srW", NULL, NEEDED}}},
    {33,
     IMPOSED,
     "imposed_slip",
     {IMPOSED_SLIP, {"rise_time", "tau_R", NULL, NEEDED}, {"smoothing_time", "tau_S", NULL, NEEDED}}},
    {GAUSSIAN_PULSE, IMPOSED, "imposed_slip", {IMPOSED_SLIP, {"rise_time", "rupture_rise_time", NULL, NEEDED}}}};

/* SeisSol's pore pressure has the sign of a stress. */
static const correspondence pressurization[] = {{"thermal_diffusivity", NULL, "TP_thermalDiffusivity", NEEDED},
                                                {"hydraulic_diffusivity", "tp_hydraulicDiffusivity", NULL, NEEDED},
                                                {"heat_capacity", NULL, "TP_heatCapacity", NEEDED},
                                                {"pressure_per_kelvin", NULL, "TP_undrainedTPResponse", NEEDED},
                                                {"half_width", "tp_halfWidthShearZone", NULL, NEEDED},
                                                {"temperature", NULL, "TP_IniTemp", NEEDED},
                                                {"pressure", NULL, "TP_IniPressure", NEGATED},
                                                {0}};

/* Keys that are being written, from one easi file. */
typedef struct block {
  importer *im;
  named_easi *easi;
  const node *place; /* Names that file. */
  int indent;
  name_list *asked; /* The file's parameters, so far. */
} block;

static block open_block(block b, const char *key) {
  fprintf(b.im->config, "%*s%s:\n", b.indent, "", key);
  b.indent += 2;
  return b;
}

static void write_number(block b, const char *key, double value) {
  fprintf(b.im->config, "%*s%s: %.15g\n", b.indent, "", key, value + 0.0);
}

/* With z down, SeisSol's strike and dip both point the other way. */
static status write_value(block b, const correspondence *c) {
  importer *im = b.im;
  const bool is_negated = (c->flags & NEGATED) != 0 || ((c->flags & ALONG_FAULT) != 0 && im->turns);
  double number = NAN;
  if (c->in_namelist != NULL) TRY(import_number(im, GROUP, c->in_namelist, &number));
  bool is_in_easi = false;
  if (c->in_easi != NULL) TRY(easi_supplies(&b.easi->file, c->in_easi, &is_in_easi, im->err));
  if (is_in_easi) {
    fprintf(im->config, "%*s%s: {", b.indent, "", c->ours);
    TRY(import_write_easi(im, b.easi));
    fprintf(im->config, ", parameter: %s%s}\n", c->in_easi, is_negated ? ", scale: -1" : "");
    if (name_list_find(b.asked, c->in_easi) < 0) b.asked->names[b.asked->count++] = c->in_easi;
    return OK;
  }
  if (!isnan(number)) write_number(b, c->ours, is_negated ? -number : number);
  if (!isnan(number) || (c->flags & OPTIONAL) != 0) return OK;
  if (c->in_namelist != NULL) return refuse(im->err, im->parameters, "there is no %s in &%s", c->in_namelist, GROUP);
  return refuse(im->err, b.place, "%.300s gives no '%s'", b.place->text, c->in_easi);
}

static status write_values(block b, const correspondence *list) {
  for (const correspondence *c = list; c->ours != NULL; c++) TRY(write_value(b, c));
  return OK;
}

/* easi's names for a stress, and for a traction. */
typedef struct load_names {
  const char *of_stress[STRESSES], *of_traction[3];
} load_names;

static const load_names at_rest = {{"s_xx", "s_yy", "s_zz", "s_xy", "s_yz", "s_xz"}, {"T_n", "T_s", "T_d"}};
static const load_names of_nucleation = {{"nuc_xx", "nuc_yy", "nuc_zz", "nuc_xy", "nuc_yz", "nuc_xz"},
                                         {"Tnuc_n", "Tnuc_s", "Tnuc_d"}};

static status write_stress(block b, const load_names *names) {
  for (int c = 0; c < STRESSES; c++) {
    const char *theirs = names->of_stress[b.im->turns ? UPRIGHT_COMPONENT[c] : c];
    TRY(write_value(
        b, &(correspondence){stress_names[c], theirs, NULL, b.im->turns && UPRIGHT_SIGN[c] < 0 ? NEGATED : NEEDED}));
  }
  return OK;
}

static status write_load(block b, const load_names *names) {
  if (!import_supplies(b.easi, names->of_traction[0])) return write_stress(b, names);
  return write_values(b, (const correspondence[]){{"normal", names->of_traction[0], NULL, NEEDED},
                                                  {"strike", names->of_traction[1], NULL, ALONG_FAULT},
                                                  {"dip", names->of_traction[2], NULL, ALONG_FAULT},
                                                  {0}});
}

static status write_front(block b) {
  double method = 0, at[3] = {0};
  TRY(import_number(b.im, GROUP, "refPointMethod", &method));
  TRY(import_number(b.im, GROUP, "XRef", &at[0]));
  TRY(import_number(b.im, GROUP, "YRef", &at[1]));
  TRY(import_number(b.im, GROUP, "ZRef", &at[2]));
  if (b.im->turns) upright_vector(at);
  fprintf(b.im->config, "%*s%s: [%.15g, %.15g, %.15g]\n", b.indent, "", method == 1 ? "facing" : "behind", at[0], at[1],
          at[2]);
  return OK;
}

static status write_law(block b, const friction_law *law, double duration) {
  importer *im = b.im;
  double rates[2] = {0};
  bool heats = false;
  TRY(import_number(im, GROUP, "RS_iniSlipRate1", &rates[0]));
  TRY(import_number(im, GROUP, "RS_iniSlipRate2", &rates[1]));
  TRY(import_logical(im, GROUP, "thermalPress", &heats));
  TRY(write_values(b, law->values));
  if (law->family == BY_SLIP && import_supplies(b.easi, "forced_rupture_time"))
    write_number(b, "forced_duration", duration);
  if (law->family == BY_RATE) write_number(b, "initial_rate", hypot(rates[0], rates[1]));
  if (law->number == GAUSSIAN_PULSE) fprintf(im->config, "%*spulse: gaussian\n", b.indent, "");
  if (!heats || law->family != BY_RATE) return OK;
  if (law->number == FAST_WEAKENING) return write_values(open_block(b, "thermal_pressurization"), pressurization);
  return refuse(im->err, import_take(im, GROUP, "thermalPress"),
                "only fast weakening, FL = 103, has thermal pressurization");
}

/* In SeisSol the stress that loads the rock does not load a fault, and a nucleation that takes no time is never added.
 */
static status write_fault(block b, const friction_law *law, int tag) {
  double duration = 0;
  TRY(import_number(b.im, GROUP, "t_0", &duration));
  fprintf(b.im->config, "  - tag: %d\n", tag);
  TRY(write_front(b));
  if (b.im->has_prestress) fprintf(b.im->config, "%*sprestress: false\n", b.indent, "");
  if (law->family != IMPOSED) TRY(write_load(open_block(b, "traction"), &at_rest));
  const bool nucleates =
      import_supplies(b.easi, of_nucleation.of_stress[0]) || import_supplies(b.easi, of_nucleation.of_traction[0]);
  if (law->family != IMPOSED && nucleates && duration > 0) {
    const block nucleation = open_block(b, "nucleation");
    write_number(nucleation, "duration", duration);
    TRY(write_load(nucleation, &of_nucleation));
  }
  return write_law(open_block(b, law->key), law, duration);
}

/* Reads the scripts and the grids of all that has been written. */
static status try_file(block b) {
  easi_query *query = NULL;
  const status st = easi_query_create(&b.easi->file, b.asked, b.asked->count, &query, b.im->err);
  easi_query_destroy(query);
  return import_tolerate(b.im, st, NAMED_BUT_BROKEN);
}

/* Those of the mesh, or without it the usual one and those that the easi file names. Returns how many there are. */
static int find_tags(const importer *im, const easi_file *file, bool has_tag[BOUNDARY_LAST_TAG + 1]) {
  for (local_index side = 0; side < CELL_FACES * im->mesh.cell_count; side++) {
    const boundary kind = mesh_boundary(&im->mesh, side);
    if (boundary_is_fault(kind)) has_tag[boundary_fault_tag(kind)] = true;
  }
  for (int i = 0; i < file->group_count && im->mesh.cell_count == 0; i++) {
    if (file->groups[i] >= BOUNDARY_FIRST_TAG && file->groups[i] <= BOUNDARY_LAST_TAG) has_tag[file->groups[i]] = true;
  }
  has_tag[USUAL_FAULT_TAG] |= im->mesh.cell_count == 0;
  int count = 0;
  for (int tag = 0; tag <= BOUNDARY_LAST_TAG; tag++) count += has_tag[tag];
  return count;
}

static status write_faults(importer *im, const node *name, double number, named_easi *easi) {
  const friction_law *law = laws;
  while (law < laws + COUNT_OF(laws) && law->number != number) law++;
  if (law == laws + COUNT_OF(laws))
    return refuse(im->err, import_take(im, GROUP, "FL"), "only the laws 3, 4, 6, 16, 33, 34 and 103 are known");
  if (name == NULL) return refuse(im->err, im->parameters, "there is no ModelFileName in &%s", GROUP);
  TRY(import_read_easi(im, name, easi));
  bool has_tag[BOUNDARY_LAST_TAG + 1] = {false};
  if (find_tags(im, &easi->file, has_tag) == 0) return refuse(im->err, name, "the mesh has no face of a fault");
  if (im->mesh.cell_count == 0) import_note(im->remarks, name, "without the mesh the faults' tags are guessed");
  const block b = {im, easi, name, 4, &(name_list){0}};
  fputs("faults:\n", im->config);
  for (int tag = 0; tag <= BOUNDARY_LAST_TAG; tag++) {
    if (has_tag[tag]) TRY(write_fault(b, law, tag));
  }
  im->has_faults = true;
  return try_file(b);
}

static void lock_faults(importer *im) {
  bool has_tag[BOUNDARY_LAST_TAG + 1] = {false};
  if (im->mesh.cell_count == 0 || find_tags(im, &im->materials.file, has_tag) == 0) return;
  fputs("boundaries:\n", im->config);
  for (int tag = 0; tag <= BOUNDARY_LAST_TAG; tag++) {
    if (has_tag[tag]) fprintf(im->config, "  %d: locked\n", tag);
  }
  import_note(im->remarks, im->parameters, "there is no friction law, so the mesh's faults are locked");
}

status import_faults(importer *im) {
  double law = 0;
  TRY(import_number(im, GROUP, "FL", &law));
  if (law == 0) {
    lock_faults(im);
    return OK;
  }
  named_easi easi = {0};
  const status st = write_faults(im, import_take(im, GROUP, "ModelFileName"), law, &easi);
  import_free_easi(&easi);
  return import_insist(im, st, "fault");
}

status import_plasticity(importer *im) {
  static const correspondence strength[] = {
      {"cohesion", "plastCo", NULL, NEEDED}, {"friction", "bulkFriction", NULL, NEEDED}, {0}};
  bool is_on = false;
  double time = DEFAULT_RELAXATION_TIME;
  TRY(import_logical(im, "Equations", "Plasticity", &is_on));
  if (!is_on) return OK;
  TRY(import_number(im, "Equations", "Tv", &time));
  bool is_whole = import_supplies(&im->materials, "plastCo") && import_supplies(&im->materials, "bulkFriction");
  for (int c = 0; c < STRESSES; c++) is_whole &= import_supplies(&im->materials, at_rest.of_stress[c]);
  if (!is_whole) {
    import_note(im->omissions, import_take(im, "Equations", "Plasticity"),
                "the material lacks plastCo, bulkFriction or one of s_xx to s_xz, so the rock stays elastic");
    return OK;
  }
  const block top = {im, &im->materials, import_take(im, "Equations", "MaterialFileName"), 0, &(name_list){0}};
  TRY(write_stress(open_block(top, "prestress"), &at_rest));
  const block plasticity = open_block(top, "plasticity");
  TRY(write_values(plasticity, strength));
  write_number(plasticity, "relaxation_time", time);
  im->has_prestress = true;
  return try_file(top);
}
