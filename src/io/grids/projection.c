#include "grids/projection.h"

#include "base/numbers.h"
#include "text/text.h"

#include <geodesic.h>
#include <math.h>
#include <proj.h>
#include <proj_experimental.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In degrees, for differences: about 10 m. */
static const double SMALL_ANGLE = 1e-4;

struct projection {
  PJ_CONTEXT *context;
  PJ *system, *transform;
  PJ *as_given;    /* The system with its heights and datum shift. */
  bool in_degrees; /* A grid's system may be longitude and latitude on another datum. */
  double metres;   /* In the system's unit of length. */
  double shift[2]; /* The origin, in metres. */
  char complaint[200];
};

static void keep_complaint(void *owner, int level, const char *text) {
  projection *p = owner;
  (void)level;
  if (p->complaint[0] == '\0') text_append(p->complaint, sizeof p->complaint, "%s", text);
}

/* Takes over a system, and returns its map without any heights or datum shift that come with it. */
static PJ *horizontal_part(PJ_CONTEXT *context, PJ *crs) {
  const PJ_TYPE type = crs != NULL ? proj_get_type(crs) : PJ_TYPE_UNKNOWN;
  if (type != PJ_TYPE_BOUND_CRS && type != PJ_TYPE_COMPOUND_CRS) return crs;
  PJ *part = type == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(context, crs) : proj_crs_get_sub_crs(context, crs, 0);
  proj_destroy(crs);
  return horizontal_part(context, part);
}

static status open_system(projection *p, const char *text, error *err) {
  p->as_given = proj_create(p->context, text);
  if (p->as_given != NULL) p->system = horizontal_part(p->context, proj_clone(p->context, p->as_given));
  if (p->system == NULL) {
    return fail(err, BAD_INPUT, "PROJ does not know '%.200s' (%s); give a code like EPSG:32611, or a +proj= string",
                text, p->complaint);
  }
  const PJ_TYPE type = proj_get_type(p->system);
  p->in_degrees = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
  if (p->in_degrees) p->metres = 1;
  PJ *axes = type == PJ_TYPE_PROJECTED_CRS ? proj_crs_get_coordinate_system(p->context, p->system) : NULL;
  if (axes != NULL) proj_cs_get_axis_info(p->context, axes, 0, NULL, NULL, NULL, &p->metres, NULL, NULL, NULL);
  proj_destroy(axes);
  return OK;
}

/* Takes over a transform, and returns it with longitude before latitude and easting before northing. */
static PJ *east_first(PJ_CONTEXT *context, PJ *raw) {
  PJ *transform = raw != NULL ? proj_normalize_for_visualization(context, raw) : NULL;
  proj_destroy(raw);
  return transform;
}

static status connect_systems(projection *p, const char *text, error *err) {
  p->transform = east_first(p->context, proj_create_crs_to_crs(p->context, "EPSG:4326", text, NULL));
  if (p->transform != NULL) return OK;
  return fail(err, BAD_INPUT, "PROJ finds no way from longitude and latitude to '%.200s' (%s)", text, p->complaint);
}

/* The step in x and y for a small one in longitude and latitude. */
static bool difference(const projection *p, double longitude, double latitude, double east, double north,
                       double out[2]) {
  double from[2], to[2];
  if (!projection_forward(p, longitude - east, fmax(latitude - north, -90), from)) return false;
  if (!projection_forward(p, longitude + east, fmin(latitude + north, 90), to)) return false;
  for (int d = 0; d < 2; d++) out[d] = to[d] - from[d];
  return true;
}

/* Far from its own region a projection may fold over, so this looks for a place that it maps there and back. It
 * keeps off round longitudes, where a map may have its seam. */
static bool find_mapped_place(const projection *p, double at[2]) {
  enum { COLUMNS = 36, ROWS = 18 };
  for (int i = 0; i < COLUMNS * ROWS; i++) {
    const int row = i / COLUMNS;
    double xy[2], back[2];
    at[0] = -174.321 + 10 * (i % COLUMNS);
    at[1] = 5 + 10 * row - (row < ROWS / 2 ? 0 : 180);
    if (!projection_forward(p, at[0], at[1], xy) || !projection_inverse(p, xy[0], xy[1], back)) continue;
    if (hypot(back[0] - at[0], back[1] - at[1]) < SMALL_ANGLE) return true;
  }
  return false;
}

/* A mirrored map, such as one with +axis=neu, would mirror every source. */
static status refuse_mirror(const projection *p, error *err) {
  double at[2], east[2], north[2];
  if (!find_mapped_place(p, at) || !difference(p, at[0], at[1], SMALL_ANGLE, 0, east) ||
      !difference(p, at[0], at[1], 0, SMALL_ANGLE, north) || east[0] * north[1] >= east[1] * north[0]) {
    return OK;
  }
  return fail(err, BAD_INPUT, "this system's axes are mirrored; give one with x east and y north");
}

static status set_origin(projection *p, const double origin[2], error *err) {
  double shift[2];
  if (!projection_forward(p, origin[0], origin[1], shift)) {
    return fail(err, BAD_INPUT, "cannot map the origin, longitude %g and latitude %g", origin[0], origin[1]);
  }
  for (int d = 0; d < 2; d++) p->shift[d] = shift[d];
  return OK;
}

static void spell_system(const char *crs, char *out, size_t size) {
  text_append(out, size, "%s%s", strspn(crs, "0123456789") == strlen(crs) ? "EPSG:" : "", crs);
  text_make_plain(out);
  const bool parameters = strstr(out, "proj=") != NULL || strstr(out, "+init=") != NULL;
  if (parameters && strchr(out, '[') == NULL && strstr(out, "type=crs") == NULL) text_append(out, size, " +type=crs");
}

/* One with no system yet, or NULL if memory runs out. */
static projection *start_projection(void) {
  projection *p = calloc(1, sizeof *p);
  if (p != NULL) p->context = proj_context_create();
  if (p == NULL || p->context == NULL) {
    free(p);
    return NULL;
  }
  proj_log_func(p->context, p, keep_complaint);
  proj_context_set_enable_network(p->context, false);
  proj_context_use_proj4_init_rules(p->context, true);
  return p;
}

static status complete(projection *p, const char *text, const double origin[2], bool may_be_mirrored, error *err) {
  TRY(connect_systems(p, text, err));
  if (origin != NULL) TRY(set_origin(p, origin, err));
  return !may_be_mirrored ? refuse_mirror(p, err) : OK;
}

status projection_create(const char *crs, const double origin[2], bool may_be_mirrored, projection **out, error *err) {
  char text[PROJECTION_MAX_TEXT] = "";
  *out = NULL;
  if (crs == NULL && origin == NULL) return fail(err, BAD_INPUT, "give crs, or origin, or both");
  if (origin != NULL && fabs(origin[1]) > 90) {
    return fail(err, BAD_INPUT, "the origin's latitude is %g; write the longitude first", origin[1]);
  }
  if (crs != NULL) {
    spell_system(crs, text, sizeof text);
  } else {
    snprintf(text, sizeof text, "+proj=tmerc +datum=WGS84 +k=1 +lon_0=%.17g +lat_0=%.17g +type=crs", origin[0],
             origin[1]);
  }
  projection *p = start_projection();
  status st = p != NULL ? open_system(p, text, err) : fail_memory(err);
  if (st == OK && !(projection_unit(p) > 0)) {
    st = fail(err, BAD_INPUT, "'%.200s' is not a map projection; give one with x and y as lengths, such as a UTM zone",
              text);
  }
  if (st == OK) st = complete(p, text, origin, may_be_mirrored, err);
  if (st == OK) *out = p;
  if (st != OK) projection_destroy(p);
  return st;
}

status projection_of_grid(const char *crs, projection **out, error *err) {
  char text[PROJECTION_MAX_TEXT] = "";
  spell_system(crs, text, sizeof text);
  projection *p = start_projection();
  status st = p != NULL ? open_system(p, text, err) : fail_memory(err);
  const bool is_on_earth = st == OK && p->metres > 0;
  if (is_on_earth) st = complete(p, text, NULL, false, err);
  *out = is_on_earth && st == OK ? p : NULL;
  if (*out == NULL) projection_destroy(p);
  return st;
}

/* PROJ keeps state in a transform and its context. */
static PJ_COORD transform_point(const projection *p, PJ_DIRECTION direction, PJ_COORD from) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&turn);
  const PJ_COORD to = proj_trans(p->transform, direction, from);
  pthread_mutex_unlock(&turn);
  return to;
}

bool projection_forward(const projection *p, double longitude, double latitude, double xy[2]) {
  const PJ_COORD c = transform_point(p, PJ_FWD, proj_coord(remainder(longitude, 360), latitude, 0, HUGE_VAL));
  for (int d = 0; d < 2; d++) xy[d] = c.v[d] * p->metres - p->shift[d];
  return isfinite(xy[0]) && isfinite(xy[1]);
}

bool projection_inverse(const projection *p, double x, double y, double longitude_latitude[2]) {
  const PJ_COORD from = proj_coord((x + p->shift[0]) / p->metres, (y + p->shift[1]) / p->metres, 0, HUGE_VAL);
  const PJ_COORD c = transform_point(p, PJ_INV, from);
  for (int d = 0; d < 2; d++) longitude_latitude[d] = c.v[d];
  return isfinite(c.v[0]) && isfinite(c.v[1]);
}

double projection_convergence(const projection *p, double longitude, double latitude) {
  double north[2];
  return difference(p, longitude, latitude, 0, SMALL_ANGLE, north) ? -atan2(north[0], north[1]) / DEGREE : NAN;
}

double projection_scale(const projection *p, double x, double y) {
  static const double radius = 6378137; /* Of WGS 84, in m. */
  static const double flattening = 1 / 298.257223563;
  static const double step = 10; /* In m. */
  struct geod_geodesic earth;
  geod_init(&earth, radius, flattening);
  double from[2], to[2], worst = 1, length = 0;
  if (!projection_inverse(p, x, y, from)) return NAN;
  for (int d = 0; d < 2; d++) {
    if (!projection_inverse(p, x + step * (d == 0), y + step * (d == 1), to)) return NAN;
    geod_inverse(&earth, from[1], from[0], to[1], to[0], &length, NULL, NULL);
    if (fabs(step / length - 1) > fabs(worst - 1)) worst = step / length;
  }
  return worst;
}

double projection_unit(const projection *p) { return p->in_degrees ? 0 : p->metres; }

/* Of two points, on the system's own datum. They are given in m, with no origin taken off. */
static void own_degrees(const projection *p, const double points[2][2], double out[2][2]) {
  PJ *datum = proj_crs_get_geodetic_crs(p->context, p->system);
  PJ *raw = datum != NULL ? proj_create_crs_to_crs_from_pj(p->context, p->system, datum, NULL, NULL) : NULL;
  PJ *transform = east_first(p->context, raw);
  for (int i = 0; i < 2; i++) {
    const PJ_COORD from = proj_coord(points[i][0] / p->metres, points[i][1] / p->metres, 0, HUGE_VAL);
    for (int d = 0; d < 2; d++) out[i][d] = transform != NULL ? proj_trans(transform, PJ_FWD, from).v[d] : NAN;
  }
  proj_destroy(transform);
  proj_destroy(datum);
}

bool projection_is_alike(const projection *p, const projection *other, const double xy[2], double origin[2]) {
  static const double apart = 1e4, tolerance = 1e-7; /* In m, and in degrees: about a centimetre. */
  const double x = xy[0] + p->shift[0];
  const double y = xy[1] + p->shift[1];
  const double points[2][2] = {{x, y}, {x + apart, y + apart}};
  double ours[2][2], theirs[2][2];
  own_degrees(p, points, ours);
  own_degrees(other, points, theirs);
  bool alike = true;
  for (int i = 0; i < 4; i++) alike &= fabs(ours[i / 2][i % 2] - theirs[i / 2][i % 2]) < tolerance;
  for (int d = 0; d < 2 && alike; d++) origin[d] = p->shift[d];
  return alike;
}

double projection_height_unit(int code) {
  char name[32];
  snprintf(name, sizeof name, "EPSG:%d", code);
  projection *p = start_projection();
  PJ *crs = p != NULL ? proj_create(p->context, name) : NULL;
  const bool vertical = crs != NULL && proj_get_type(crs) == PJ_TYPE_VERTICAL_CRS;
  PJ *axes = vertical ? proj_crs_get_coordinate_system(p->context, crs) : NULL;
  const char *direction = "";
  double metres = 1;
  if (axes != NULL) proj_cs_get_axis_info(p->context, axes, 0, NULL, NULL, &direction, &metres, NULL, NULL, NULL);
  if (strcmp(direction, "down") == 0) metres = -metres;
  proj_destroy(axes);
  proj_destroy(crs);
  projection_destroy(p);
  return metres;
}

void projection_set_datum(char crs[PROJECTION_MAX_TEXT], int code) {
  char name[32], text[PROJECTION_MAX_TEXT] = "";
  snprintf(name, sizeof name, "EPSG:%d", code);
  spell_system(crs, text, sizeof text);
  projection *p = start_projection();
  if (p == NULL) return;
  PJ *map = horizontal_part(p->context, proj_create(p->context, text));
  PJ *datum = proj_create(p->context, name);
  PJ *both = map != NULL && datum != NULL ? proj_crs_alter_geodetic_crs(p->context, map, datum) : NULL;
  const char *wkt = both != NULL ? proj_as_wkt(p->context, both, PJ_WKT2_2019, NULL) : NULL;
  if (wkt != NULL) snprintf(crs, PROJECTION_MAX_TEXT, "%s", wkt);
  proj_destroy(both);
  proj_destroy(datum);
  proj_destroy(map);
  projection_destroy(p);
}

static int code_of(const char *text) { return text != NULL ? (int)strtol(text, NULL, 10) : 0; }

static void describe_method(const projection *p, projection_facts *out) {
  PJ *method = proj_crs_get_coordoperation(p->context, p->system);
  if (method == NULL) return;
  const char *code = NULL, *kind = NULL;
  proj_coordoperation_get_method_info(p->context, method, NULL, NULL, &code);
  out->method = code_of(code);
  for (int n = 0; n < min_int(proj_coordoperation_get_param_count(p->context, method), PROJECTION_MAX_PARAMETERS);
       n++) {
    double value = 0, unit = 1;
    if (!proj_coordoperation_get_param(p->context, method, n, NULL, NULL, &code, &value, NULL, &unit, NULL, NULL, NULL,
                                       &kind)) {
      continue;
    }
    if (strcmp(kind, "angular") == 0) unit /= DEGREE;
    if (strcmp(kind, "linear") == 0) unit /= p->metres;
    out->codes[n] = code_of(code);
    out->values[n] = value * unit;
  }
  proj_destroy(method);
}

static void describe_earth(const projection *p, projection_facts *out) {
  PJ *ellipsoid = proj_get_ellipsoid(p->context, p->system);
  PJ *meridian = proj_get_prime_meridian(p->context, p->system);
  double unit = DEGREE;
  if (ellipsoid != NULL)
    proj_ellipsoid_get_parameters(p->context, ellipsoid, &out->semi_axes[0], &out->semi_axes[1], NULL, NULL);
  if (meridian != NULL) proj_prime_meridian_get_parameters(p->context, meridian, &out->prime_meridian, &unit, NULL);
  out->prime_meridian *= unit / DEGREE;
  proj_destroy(ellipsoid);
  proj_destroy(meridian);
}

status projection_describe(const projection *p, projection_facts *out, error *err) {
  *out = (projection_facts){.metres = p->metres, .origin = {p->shift[0], p->shift[1]}};
  const char *wkt = proj_as_wkt(p->context, p->as_given, PJ_WKT2_2019, (const char *[]){"MULTILINE=NO", NULL});
  if (wkt == NULL || strlen(wkt) >= sizeof out->wkt)
    return fail(err, FAILED, "PROJ cannot write the projection as WKT");
  text_append(out->wkt, sizeof out->wkt, "%s", wkt);
  describe_method(p, out);
  describe_earth(p, out);
  return OK;
}

double projection_parameter(const projection_facts *f, int code) {
  for (int n = 0; n < PROJECTION_MAX_PARAMETERS; n++) {
    if (f->codes[n] == code) return f->values[n];
  }
  return 0;
}

void projection_destroy(projection *p) {
  if (p == NULL) return;
  proj_destroy(p->transform);
  proj_destroy(p->system);
  proj_destroy(p->as_given);
  if (p->context != NULL) proj_context_destroy(p->context);
  free(p);
}
