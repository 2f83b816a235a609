/* What the keys of sources and receivers share. */
#pragma once

#include "config/key_tables.h"

extern const key_range place_longitudes, place_latitudes;
extern const key_choice coordinate_choices[];

/* Its values are those of `coordinate_kind` in points/place.h. */
#define COORDINATES(what)                                                                                              \
  CHOICE("coordinates", coordinate_choices, "whether " what " are degrees, or x and y in metres; the default is auto")

/* clang-format off */
#define LEVEL_KEYS \
  {NUMBER("z", coordinates, "the height above z = 0 in m"), .mistaken = "elevation"}, \
  {NUMBER("depth", coordinates, "the depth below the ground in m"), .mistaken = "burial"}, \
  {NUMBER("height", coordinates, "the height above the ground in m")}

#define PLACE_KEYS \
  {NUMBER("x", coordinates, "the coordinate to the east in m")}, \
  {NUMBER("y", coordinates, "the coordinate to the north in m")}, \
  {NUMBER("longitude", place_longitudes, "the longitude in degrees east"), .mistaken = "lon"}, \
  {NUMBER("latitude", place_latitudes, "the latitude in degrees north"), .mistaken = "lat"}, \
  LEVEL_KEYS
/* clang-format on */
