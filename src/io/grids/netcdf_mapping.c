/* The grid mappings of the CF conventions (their section 5.6 and appendix F), as texts for PROJ. */
#include "grids/netcdf_file.h"

#include "base/numbers.h"
#include "text/text.h"

#include <netcdf.h>
#include <string.h>

typedef struct mapping {
  const char *name, *projection;
  bool conic; /* Its standard parallels are where a cone cuts the globe, and not just where the scale is true. */
} mapping;

static const mapping mappings[] = {{"albers_conical_equal_area", "aea", true},
                                   {"azimuthal_equidistant", "aeqd", false},
                                   {"lambert_azimuthal_equal_area", "laea", false},
                                   {"lambert_conformal_conic", "lcc", true},
                                   {"lambert_cylindrical_equal_area", "cea", false},
                                   {"mercator", "merc", false},
                                   {"orthographic", "ortho", false},
                                   {"polar_stereographic", "stere", false},
                                   {"sinusoidal", "sinu", false},
                                   {"stereographic", "stere", false},
                                   {"transverse_mercator", "tmerc", false}};

/* CF's name, and PROJ's. */
static const char *const parameters[][2] = {
    {"longitude_of_central_meridian", "lon_0"},         {"longitude_of_projection_origin", "lon_0"},
    {"straight_vertical_longitude_from_pole", "lon_0"}, {"latitude_of_projection_origin", "lat_0"},
    {"scale_factor_at_central_meridian", "k_0"},        {"scale_factor_at_projection_origin", "k_0"}};

/* Those that hold a whole system. The first is CF's, and the second GDAL's. */
static const char *const whole_texts[] = {"crs_wkt",   "spatial_ref",  "esri_pe_string", "proj4",
                                          "proj4text", "proj4_params", "epsg_code"};

static void add_parameter(grid_system *s, const char *name, double value) {
  text_append(s->crs, sizeof s->crs, " +%s=%.17g", name, value);
}

static void add_parallels(const netcdf_file *f, int variable, const mapping *kind, grid_system *s) {
  double parallels[2];
  const int count = netcdf_numbers(f, variable, "standard_parallel", 2, parallels);
  if (count == 0) return;
  add_parameter(s, kind->conic ? "lat_1" : "lat_ts", parallels[0]);
  if (kind->conic) add_parameter(s, "lat_2", parallels[count - 1]);
  if (strstr(s->crs, "lat_0") != NULL) return;
  if (strcmp(kind->projection, "stere") == 0) add_parameter(s, "lat_0", copysign(90, parallels[0]));
  if (kind->conic && count == 1) add_parameter(s, "lat_0", parallels[0]);
}

static void add_figure_of_earth(const netcdf_file *f, int variable, grid_system *s) {
  double major = 0, minor = 0, inverse_flattening = 0, meridian = 0, shifts[7];
  if (netcdf_number(f, variable, "semi_major_axis", &major) || netcdf_number(f, variable, "earth_radius", &major)) {
    if (!netcdf_number(f, variable, "semi_minor_axis", &minor)) minor = major;
    if (netcdf_number(f, variable, "inverse_flattening", &inverse_flattening) && inverse_flattening > 0)
      minor = major * (1 - 1 / inverse_flattening);
    add_parameter(s, "a", major);
    add_parameter(s, "b", minor);
  } else {
    text_append(s->crs, sizeof s->crs, " +ellps=WGS84");
  }
  if (netcdf_number(f, variable, "longitude_of_prime_meridian", &meridian) && meridian != 0)
    add_parameter(s, "pm", meridian);
  const int count = netcdf_numbers(f, variable, "towgs84", COUNT_OF(shifts), shifts);
  const int wanted = count <= 3 ? count : COUNT_OF(shifts);
  for (int i = 0; i < wanted; i++)
    text_append(s->crs, sizeof s->crs, "%s%.17g", i == 0 ? " +towgs84=" : ",", i < count ? shifts[i] : 0);
}

/* The false easting and northing are in the unit of x and y. */
static void spell_projection(const netcdf_file *f, int variable, const mapping *kind, grid_system *s) {
  const double unit = s->unit > 0 ? s->unit : 1;
  double value = 0;
  text_append(s->crs, sizeof s->crs, "+proj=%s", kind->projection);
  for (int i = 0; i < COUNT_OF(parameters); i++) {
    if (netcdf_number(f, variable, parameters[i][0], &value)) add_parameter(s, parameters[i][1], value);
  }
  if (netcdf_number(f, variable, "false_easting", &value)) add_parameter(s, "x_0", value * unit);
  if (netcdf_number(f, variable, "false_northing", &value)) add_parameter(s, "y_0", value * unit);
  add_parallels(f, variable, kind, s);
  add_figure_of_earth(f, variable, s);
}

static void read_system(const netcdf_file *f, int variable, grid_system *s) {
  for (int i = 0; i < COUNT_OF(whole_texts); i++) {
    netcdf_long_text(f, variable, whole_texts[i], s->crs, sizeof s->crs);
    if (s->crs[0] != '\0') return;
  }
  const netcdf_words name = netcdf_text(f, variable, "grid_mapping_name");
  if (name.text[0] == '\0') return;
  if (strcmp(name.text, "latitude_longitude") == 0) {
    text_append(s->crs, sizeof s->crs, "+proj=longlat");
    add_figure_of_earth(f, variable, s);
    return;
  }
  for (int i = 0; i < COUNT_OF(mappings); i++) {
    if (strcmp(name.text, mappings[i].name) == 0) spell_projection(f, variable, &mappings[i], s);
  }
  if (s->crs[0] == '\0') text_append(s->flaw, sizeof s->flaw, "the grid mapping '%.60s' has no crs_wkt", name.text);
}

/* The attribute is one name, or names with their coordinates: "utm: x y wgs84: lat lon". Cuts it into words. */
static const char *choose_mapping(char *attribute, const char *x_name) {
  const char *name = "";
  char *state = NULL;
  const bool is_list = strchr(attribute, ':') != NULL;
  for (char *word = strtok_r(attribute, " ", &state); word != NULL; word = strtok_r(NULL, " ", &state)) {
    char *colon = strchr(word, ':');
    if (!is_list) return word;
    if (colon == NULL && strcmp(word, x_name) == 0) return name;
    if (colon == NULL) continue;
    *colon = '\0';
    name = word;
  }
  return "";
}

void netcdf_read_mapping(const netcdf_file *f, const netcdf_array *const *arrays, int count, const char *x_name,
                         grid_system *system) {
  netcdf_words attribute = {""};
  for (int i = 0; i < count && attribute.text[0] == '\0'; i++)
    attribute = netcdf_text(f, arrays[i]->variable, "grid_mapping");
  /* xarray's arithmetic drops the attribute, and keeps the variable. */
  const bool is_named = attribute.text[0] != '\0';
  const char *name = is_named ? choose_mapping(attribute.text, x_name) : "spatial_ref";
  int variable = 0;
  if (nc_inq_varid(f->id, name, &variable) == NC_NOERR ||
      (!is_named && nc_inq_varid(f->id, "crs", &variable) == NC_NOERR)) {
    read_system(f, variable, system);
  } else if (is_named && name[0] != '\0' && system->unit != UNIT_DEGREES) {
    text_append(system->flaw, sizeof system->flaw, "it lacks the variable '%.60s', which its grid_mapping names", name);
  }
}

/* Of a variable over x and y alone, with this meaning, or -1. */
static int find_auxiliary(const netcdf_file *f, const netcdf_axes *axes, meaning wanted) {
  const int x = axes->of[0].dimension, y = axes->of[1].dimension;
  netcdf_words name = {""};
  int rank = 0, along[2];
  for (int v = 0; nc_inq_var(f->id, v, name.text, NULL, &rank, NULL, NULL) == NC_NOERR; v++) {
    if (rank != 2 || label_read(name.text).means != wanted || nc_inq_vardimid(f->id, v, along) != NC_NOERR) continue;
    if ((along[0] == y && along[1] == x) || (along[0] == x && along[1] == y)) return v;
  }
  return -1;
}

/* They are the file's first and last node. */
status netcdf_read_landmarks(const netcdf_file *f, const netcdf_axes *axes, grid_system *system, error *err) {
  const int variables[2] = {find_auxiliary(f, axes, MEANS_LONGITUDE), find_auxiliary(f, axes, MEANS_LATITUDE)};
  if (variables[0] < 0 || variables[1] < 0) return OK;
  status st = OK;
  for (int d = 0; d < 2 && st == OK; d++) {
    const struct netcdf_axis *a = &axes->of[d];
    int along[2] = {0};
    size_t starts[2][2] = {{0}};
    nc_inq_vardimid(f->id, variables[d], along);
    for (int k = 0; k < 2; k++) starts[1][k] = (size_t)axes->of[along[k] != axes->of[0].dimension].nodes.count - 1;
    for (int end = 0; end < 2 && st == OK; end++) {
      system->landmarks[end].xy[d] = a->nodes.at[end != a->reversed ? a->nodes.count - 1 : 0];
      st = netcdf_read_values(f, variables[d], starts[end], (size_t[]){1, 1}, 1, &system->landmarks[end].degrees[d],
                              err);
    }
  }
  system->landmark_count = 2;
  return st;
}
