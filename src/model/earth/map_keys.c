#include "earth/map_keys.h"

#include "config/config.h"

status projection_read(const node *keys, bool may_be_mirrored, projection **out, error *err) {
  *out = NULL;
  if (keys == NULL) return OK;
  const node *crs = node_find(keys, "crs");
  const node *origin = node_find(keys, "origin");
  double place[2] = {0};
  if (origin != NULL) config_numbers(origin, place);
  const status st =
      projection_create(crs != NULL ? crs->text : NULL, origin != NULL ? place : NULL, may_be_mirrored, out, err);
  if (st == BAD_INPUT) node_error(err, keys, "%s", err->message);
  return st;
}

grid_overrides grid_overrides_read(const node *keys) {
  const node *coordinates = node_find(keys, "coordinates");
  return (grid_overrides){.unit = coordinates != NULL ? coordinates->choice : UNIT_UNKNOWN,
                          .crs = node_find(keys, "crs"),
                          .variable = node_find(keys, "variable"),
                          .has_height_unit = node_find(keys, "unit") != NULL};
}

bool grid_takes_nearest(const node *keys, const char *key) {
  const node *value = node_find(keys, key);
  return value != NULL && value->choice;
}
