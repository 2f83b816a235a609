#include "earth/projection.h"

#include "base/numbers.h"
#include "config/config.h"
#include "text/text.h"

#include <geodesic.h>
#include <math.h>
#include <proj.h>
#include <stdlib.h>
#include <string.h>

/* In degrees, for differences: about 10 m. */
static const double SMALL_ANGLE = 1e-4;

struct projection {
  PJ_CONTEXT *context;
  PJ *transform;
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

static status check_system(projection *p, const char *text, error *err) {
  PJ *crs = horizontal_part(p->context, proj_create(p->context, text));
  if (crs == NULL) {
    return fail(err, BAD_INPUT, "PROJ does not know '%.200s' (%s); give a code like EPSG:32611, or a +proj= string",
                text, p->complaint);
  }
  PJ *axes = proj_get_type(crs) == PJ_TYPE_PROJECTED_CRS ? proj_crs_get_coordinate_system(p->context, crs) : NULL;
  if (axes != NULL) proj_cs_get_axis_info(p->context, axes, 0, NULL, NULL, NULL, &p->metres, NULL, NULL, NULL);
  proj_destroy(axes);
  proj_destroy(crs);
  if (p->metres > 0) return OK;
  return fail(err, BAD_INPUT, "'%.200s' is not a map projection; give one with x and y as lengths, such as a UTM zone",
              text);
}

static status connect_systems(projection *p, const char *text, error *err) {
  PJ *raw = proj_create_crs_to_crs(p->context, "EPSG:4326", text, NULL);
  p->transform = raw != NULL ? proj_normalize_for_visualization(p->context, raw) : NULL;
  proj_destroy(raw);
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

/* A mirrored map, such as one with +axis=neu, would mirror every source. */
static status refuse_mirror(const projection *p, error *err) {
  double at[2], east[2], north[2];
  if (!projection_inverse(p, 1000, 1000, at) || !difference(p, at[0], at[1], SMALL_ANGLE, 0, east) ||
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

static void spell_system(const char *crs, const double origin[2], char *out, size_t size) {
  if (crs == NULL) {
    text_append(out, size, "+proj=tmerc +datum=WGS84 +k=1 +lon_0=%.17g +lat_0=%.17g", origin[0], origin[1]);
  } else {
    text_append(out, size, "%s%s", strspn(crs, "0123456789") == strlen(crs) ? "EPSG:" : "", crs);
  }
  const bool parameters = strstr(out, "proj=") != NULL || strstr(out, "+init=") != NULL;
  if (parameters && strchr(out, '[') == NULL && strstr(out, "type=crs") == NULL) text_append(out, size, " +type=crs");
}

status projection_create(const char *crs, const double origin[2], projection **out, error *err) {
  char text[TREE_MAX_TEXT + 32] = "";
  *out = NULL;
  if (crs == NULL && origin == NULL) return fail(err, BAD_INPUT, "give crs, or origin, or both");
  if (origin != NULL && fabs(origin[1]) > 90) {
    return fail(err, BAD_INPUT, "the origin's latitude is %g; write the longitude first", origin[1]);
  }
  spell_system(crs, origin, text, sizeof text);
  projection *p = calloc(1, sizeof *p);
  if (p != NULL) p->context = proj_context_create();
  status st = p != NULL && p->context != NULL ? OK : fail_memory(err);
  if (st == OK) {
    proj_log_func(p->context, p, keep_complaint);
    proj_context_set_enable_network(p->context, false);
    proj_context_use_proj4_init_rules(p->context, true);
    st = check_system(p, text, err);
  }
  if (st == OK) st = connect_systems(p, text, err);
  if (st == OK && origin != NULL) st = set_origin(p, origin, err);
  if (st == OK) st = refuse_mirror(p, err);
  if (st == OK) *out = p;
  if (st != OK) projection_destroy(p);
  return st;
}

status projection_read(const node *keys, projection **out, error *err) {
  *out = NULL;
  if (keys == NULL) return OK;
  const node *crs = node_find(keys, "crs"), *origin = node_find(keys, "origin");
  double place[2] = {0};
  if (origin != NULL) config_numbers(origin, place);
  const status st = projection_create(crs != NULL ? crs->text : NULL, origin != NULL ? place : NULL, out, err);
  if (st == BAD_INPUT) node_error(err, keys, "%s", err->message);
  return st;
}

bool projection_forward(const projection *p, double longitude, double latitude, double xy[2]) {
  const PJ_COORD c = proj_trans(p->transform, PJ_FWD, proj_coord(remainder(longitude, 360), latitude, 0, HUGE_VAL));
  for (int d = 0; d < 2; d++) xy[d] = c.v[d] * p->metres - p->shift[d];
  return isfinite(xy[0]) && isfinite(xy[1]);
}

bool projection_inverse(const projection *p, double x, double y, double longitude_latitude[2]) {
  const PJ_COORD from = proj_coord((x + p->shift[0]) / p->metres, (y + p->shift[1]) / p->metres, 0, HUGE_VAL);
  const PJ_COORD c = proj_trans(p->transform, PJ_INV, from);
  for (int d = 0; d < 2; d++) longitude_latitude[d] = c.v[d];
  return isfinite(c.v[0]) && isfinite(c.v[1]);
}

double projection_convergence(const projection *p, double longitude, double latitude) {
  double north[2];
  return difference(p, longitude, latitude, 0, SMALL_ANGLE, north) ? -atan2(north[0], north[1]) / DEGREE : NAN;
}

double projection_scale(const projection *p, double x, double y) {
  static const double radius = 6378137, flattening = 1 / 298.257223563, step = 10; /* WGS 84, and metres. */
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

double projection_unit(const projection *p) { return p->metres; }

void projection_destroy(projection *p) {
  if (p == NULL) return;
  proj_destroy(p->transform);
  if (p->context != NULL) proj_context_destroy(p->context);
  free(p);
}
