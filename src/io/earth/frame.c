#include "earth/frame.h"

#include "text/text.h"

#include <math.h>

double frame_common_unit(double of_x, double of_y) {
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

static status open_own_system(const node *crs, frame *f, error *err) {
  if (f->map == NULL) return refuse(err, crs, "the model's place on the map is not known; add the key `projection`");
  if (f->unit == UNIT_DEGREES) return refuse(err, crs, "is for a projected grid, and this is in degrees; remove it");
  const status st = projection_create(crs->text, NULL, &f->own, err);
  if (st == BAD_INPUT) node_error(err, crs, "%s", err->message);
  if (st == OK && f->unit == UNIT_UNKNOWN) f->unit = projection_unit(f->own);
  return st;
}

status frame_create(const char *path, const node *settings, const projection *map, double unit, const rectangle *nodes,
                    const rectangle *box, frame *out, error *err) {
  const node *given = node_find(settings, "coordinates"), *crs = node_find(settings, "crs");
  *out = (frame){.map = map, .unit = given != NULL ? given->choice : unit};
  if (out->unit == UNIT_MIXED) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "has x and y in different units; convert one, or if they are in one, name it with `coordinates`");
  }
  if (crs != NULL) return open_own_system(crs, out, err);
  const bool guessed = out->unit == UNIT_UNKNOWN;
  if (guessed) out->unit = guess_unit(nodes, box);
  if (out->unit != UNIT_DEGREES) return OK;
  const double middle[2] = {(nodes->low[0] + nodes->high[0]) / 2, (nodes->low[1] + nodes->high[1]) / 2};
  if (map == NULL) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "%s in degrees (%s), and the config has no projection; add one, such as `projection: {origin: "
                   "[%.6g, %.6g]}`%s",
                   guessed ? "seems to be" : "is", frame_describe(out, nodes).text, remainder(middle[0], 360),
                   middle[1], guessed ? ", or give the grid `coordinates: m` or `km`" : "");
  }
  double center[2];
  if (!projection_inverse(map, (box->low[0] + box->high[0]) / 2, (box->low[1] + box->high[1]) / 2, center)) {
    return fail_at(err, BAD_INPUT, path, 0, "is in degrees, and the model's middle lies off the projection's map");
  }
  out->meridian = center[0] + 360 * round((middle[0] - center[0]) / 360);
  return OK;
}

void frame_to_grid(const frame *f, const double xy[2], double out[2]) {
  double place[2] = {xy[0], xy[1]};
  bool found = (f->own == NULL && f->unit != UNIT_DEGREES) || projection_inverse(f->map, xy[0], xy[1], place);
  if (found && f->own != NULL) found = projection_forward(f->own, place[0], place[1], place);
  if (f->unit == UNIT_DEGREES) place[0] += 360 * round((f->meridian - place[0]) / 360);
  for (int d = 0; d < 2; d++) out[d] = !found ? NAN : f->unit == UNIT_DEGREES ? place[d] : place[d] / f->unit;
}

void frame_to_model(const frame *f, const double place[2], double out[2]) {
  for (int d = 0; d < 2; d++) out[d] = f->unit == UNIT_DEGREES ? place[d] : place[d] * f->unit;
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
