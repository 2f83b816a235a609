#include "grids/frame.h"

#include "text/text.h"

#include <math.h>
#include <string.h>

double frame_unit_of(meaning m, const char *unit) {
  const double factor = unit_factor(MEANS_X, unit);
  if (factor > 0) return factor;
  if (unit_is_degrees(unit)) return UNIT_DEGREES;
  if (meaning_is_angle(m)) return strcasestr(unit, "rad") == NULL ? UNIT_DEGREES : UNIT_STRANGE;
  return unit_is_given(unit) ? UNIT_STRANGE : UNIT_UNKNOWN;
}

double frame_common_unit(double of_x, double of_y) {
  if (of_x == UNIT_STRANGE || of_y == UNIT_STRANGE) return UNIT_STRANGE;
  if (of_x == UNIT_UNKNOWN) return of_y;
  return of_y == UNIT_UNKNOWN || of_y == of_x ? of_x : UNIT_MIXED;
}

/* Numbers that could be degrees are taken for them, unless as metres they make a grid as large as half the model. */
static double guess_unit(const rectangle *nodes, const rectangle *box) {
  const rectangle globe = {{-361, -91}, {361, 91}};
  if (!rectangle_holds(&globe, nodes->low) || !rectangle_holds(&globe, nodes->high)) return 1;
  for (int d = 0; d < 2; d++) {
    const double shared = fmin(nodes->high[d], box->high[d]) - fmax(nodes->low[d], box->low[d]);
    if (shared < (box->high[d] - box->low[d]) / 2) return UNIT_DEGREES;
  }
  return 1;
}

static status open_own_system(const grid_request *r, const node *crs, frame *f, error *err) {
  if (f->map == NULL) return refuse(err, crs, "the model's place on the map is not known; add the key `projection`");
  if (f->unit == UNIT_DEGREES) return refuse(err, crs, "is for a projected grid, and this is in degrees; remove it");
  const status st = projection_create(crs->text, NULL, r->as_version1, &f->own, err);
  if (st == BAD_INPUT) node_error(err, crs, "%s", err->message);
  if (st == OK && f->unit == UNIT_UNKNOWN) f->unit = projection_unit(f->own);
  return st;
}

/* A model with no projection is taken to be in the grid's system. A system that does not suit the unit of x and y is
 * that of other coordinates in the file. */
static status open_declared_system(const grid_request *r, const grid_system *declared, frame *f, error *err) {
  status st = declared->flaw[0] != '\0' ? fail(err, BAD_INPUT, "%s", declared->flaw) : OK;
  if (st == OK && declared->crs[0] != '\0') st = projection_of_grid(declared->crs, &f->own, err);
  const double middle[2] = {(r->box.low[0] + r->box.high[0]) / 2, (r->box.low[1] + r->box.high[1]) / 2};
  double at[2];
  const bool is_placed = f->own != NULL && f->map != NULL && projection_inverse(f->map, middle[0], middle[1], at);
  if (is_placed && !projection_forward(f->own, at[0], at[1], at))
    st = fail(err, BAD_INPUT, "PROJ cannot put the model on it");
  if (st == BAD_INPUT && f->map == NULL) return OK;
  if (st == BAD_INPUT) {
    return fail_at(err, BAD_INPUT, r->path, 0,
                   "its map cannot be used: %s; name the projected system of its x and y with the key `crs`, or "
                   "resample it, as with `gdalwarp -t_srs EPSG:4326`",
                   err->message);
  }
  if (f->own == NULL) return st;
  if (f->unit == UNIT_UNKNOWN) f->unit = projection_unit(f->own);
  const bool projected = projection_unit(f->own) > 0;
  const bool suits = projected == (f->unit != UNIT_DEGREES);
  if (f->map == NULL || !suits || (projected && projection_is_alike(f->map, f->own, middle, f->origin))) {
    projection_destroy(f->own);
    f->own = NULL;
  }
  return OK;
}

static status choose_meridian(const grid_request *r, frame *f, error *err) {
  const rectangle *nodes = &f->extent, *box = &r->box;
  const double middle[2] = {(nodes->low[0] + nodes->high[0]) / 2, (nodes->low[1] + nodes->high[1]) / 2};
  if (f->map == NULL) {
    return fail_at(err, BAD_INPUT, r->path, 0,
                   "%s in degrees (%s), and the config has no projection; add one, such as `projection: {origin: "
                   "[%.6g, %.6g]}`%s",
                   f->is_guessed ? "seems to be" : "is", frame_describe(f, nodes).text, remainder(middle[0], 360),
                   middle[1], f->is_guessed ? ", or give the grid `coordinates: m` or `km`" : "");
  }
  double center[2];
  if (!projection_inverse(f->map, (box->low[0] + box->high[0]) / 2, (box->low[1] + box->high[1]) / 2, center)) {
    return fail_at(err, BAD_INPUT, r->path, 0, "is in degrees, and the model's middle lies off the projection's map");
  }
  f->meridian = center[0] + 360 * round((middle[0] - center[0]) / 360);
  return OK;
}

/* A grid's x and y are taken for the model's, unless the file shows that they are not. */
static status check_landmarks(const grid_request *r, const grid_system *declared, const frame *f, error *err) {
  const double diagonal = hypot(f->extent.high[0] - f->extent.low[0], f->extent.high[1] - f->extent.low[1]) * f->unit;
  for (const struct landmark *l = declared->landmarks; l < declared->landmarks + declared->landmark_count; l++) {
    double taken[2], placed[2];
    frame_to_model(f, l->xy, taken);
    if (!projection_forward(f->map, l->degrees[0], l->degrees[1], placed)) continue;
    const double apart = hypot(taken[0] - placed[0], taken[1] - placed[1]);
    if (!(apart > 0.01 * diagonal)) continue;
    return fail_at(err, BAD_INPUT, r->path, 0,
                   "its x and y are not the model's: it has (%.10g, %.10g) at longitude %.8g and latitude %.8g, %.0f m "
                   "from there; "
                   "name their system with `crs`, or to take them for the model's give their unit as `coordinates`",
                   l->xy[0], l->xy[1], l->degrees[0], l->degrees[1], apart);
  }
  return OK;
}

status frame_create(const grid_request *r, const grid_system *declared, const rectangle *extent, frame *out,
                    error *err) {
  const node *crs = r->given.crs;
  const bool has_unit = r->given.unit != UNIT_UNKNOWN;
  *out = (frame){.map = r->map, .unit = has_unit ? r->given.unit : declared->unit, .extent = *extent};
  if (out->unit == UNIT_MIXED) {
    return fail_at(err, BAD_INPUT, r->path, 0,
                   "has x and y in different units; convert one, or if they are in one, name it with `coordinates`");
  }
  if (out->unit == UNIT_STRANGE) {
    return fail_at(err, BAD_INPUT, r->path, 0,
                   "has x or y in a unit that is not known; convert them, or if they are in m, km or degrees, say so "
                   "with `coordinates`");
  }
  TRY(crs != NULL ? open_own_system(r, crs, out, err) : open_declared_system(r, declared, out, err));
  out->is_guessed = out->unit == UNIT_UNKNOWN;
  if (out->is_guessed) out->unit = guess_unit(extent, &r->box);
  if (out->unit == UNIT_DEGREES) return choose_meridian(r, out, err);
  const bool is_assumed = r->map != NULL && !has_unit && crs == NULL && declared->crs[0] == '\0';
  return is_assumed ? check_landmarks(r, declared, out, err) : OK;
}

void frame_to_grid(const frame *f, const double xy[2], double out[2]) {
  double place[2] = {xy[0] + f->origin[0], xy[1] + f->origin[1]};
  bool found = (f->own == NULL && f->unit != UNIT_DEGREES) || projection_inverse(f->map, xy[0], xy[1], place);
  if (found && f->own != NULL) found = projection_forward(f->own, place[0], place[1], place);
  if (f->unit == UNIT_DEGREES) place[0] += 360 * round((f->meridian - place[0]) / 360);
  for (int d = 0; d < 2; d++) out[d] = f->unit == UNIT_DEGREES ? place[d] : place[d] / f->unit;
  if (!found) out[0] = out[1] = NAN;
}

void frame_to_model(const frame *f, const double place[2], double out[2]) {
  for (int d = 0; d < 2; d++) out[d] = f->unit == UNIT_DEGREES ? place[d] : place[d] * f->unit - f->origin[d];
  bool found = f->own == NULL || projection_inverse(f->own, out[0], out[1], out);
  if (found && (f->own != NULL || f->unit == UNIT_DEGREES)) found = projection_forward(f->map, out[0], out[1], out);
  if (!found) out[0] = out[1] = NAN;
}

rectangle frame_span(const frame *f, const rectangle *box) {
  rectangle span = rectangle_empty();
  for (int i = 0; i < NET_POINTS; i++) {
    double point[2];
    rectangle_net_point(box, i, point);
    frame_to_grid(f, point, point);
    rectangle_add(&span, point);
  }
  return span;
}

frame_words frame_describe(const frame *f, const rectangle *r) {
  frame_words words = {""};
  const char *const names[2][2] = {{"x", " and y"}, {"longitude", " and latitude"}};
  for (int d = 0; d < 2; d++) {
    text_append(words.text, sizeof words.text, "%s %.8g", names[f->unit == UNIT_DEGREES][d], r->low[d]);
    if (r->high[d] > r->low[d]) text_append(words.text, sizeof words.text, " to %.8g", r->high[d]);
  }
  return words;
}

void frame_free(frame *f) {
  projection_destroy(f->own);
  *f = (frame){0};
}
