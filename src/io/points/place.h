/* A point as a user gives it. */
#pragma once

#include <stdbool.h>

typedef struct given_place {
  double at[3];      /* x, y and z in m, unless: */
  bool in_degrees;   /* the first two are longitude and latitude, */
  bool below_ground; /* or the third is a depth below the ground. */
} given_place;

/* What a file's longitudes and latitudes are. SPECFEM's files may have metres in those columns. */
typedef enum coordinate_kind { COORDINATES_AUTO, COORDINATES_DEGREES, COORDINATES_METRES } coordinate_kind;

/* Whether one of these shows that a file's columns are metres. */
static inline bool beyond_degrees(double longitude, double latitude) {
  return longitude < -360 || longitude > 360 || latitude < -360 || latitude > 360;
}
