/* What the names and units of columns and variables mean, however they are spelt. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum meaning {
  /* The quantities of a material. */
  MEANS_RHO,
  MEANS_VP,
  MEANS_VS,
  MEANS_LAMBDA,
  MEANS_MU,
  MEANS_QP,
  MEANS_QS,
  /* Places. */
  MEANS_DEPTH,
  MEANS_HEIGHT,
  MEANS_THICKNESS,
  MEANS_BOTTOM, /* The depth at which a layer ends. */
  MEANS_X,
  MEANS_Y,
  MEANS_Z,
  MEANS_LONGITUDE,
  MEANS_LATITUDE,
  MEANS_NOTHING
} meaning;

enum { MATERIAL_PROPERTIES = MEANS_QS + 1 };

/* A text means a quantity if it has only that quantity's name, a unit, and words that change nothing, such as `mean`.
 */
typedef struct label {
  meaning means;
  meaning named_after; /* What its first words name, whatever follows: vs for vs_std. */
  bool plain;          /* It has nothing but the name and a unit. */
  bool unsure;         /* It has words that are not known, as vs_smooth has, so it means nothing. */
  const char *unit;    /* The end of the text: empty, or such as "(km/s)" or "km". */
} label;

label label_read(const char *text);

/* Whether the letters and digits among the first `length` bytes are in a list with a blank on both sides of each word.
 */
bool label_is_listed(const char *list, const char *text, size_t length);

/* Whether a text about a depth says that it counts from sea level. */
bool label_speaks_of_sea_level(const char *text);

/* The word for it in a config. */
const char *meaning_name(meaning m);

/* The key of `units` that a meaning goes by, or NULL if it has no unit. */
const char *meaning_dimension(meaning m);

/* 0, 1 or 2 for a coordinate to the east, to the north, or up or down. */
enum { NO_AXIS = -1 };
int meaning_axis(meaning m);

static inline bool meaning_is_on_map(meaning m) { return meaning_axis(m) == 0 || meaning_axis(m) == 1; }
static inline bool meaning_is_angle(meaning m) { return m == MEANS_LONGITUDE || m == MEANS_LATITUDE; }

/* Whether a text has anything that could be a unit. */
bool unit_is_given(const char *text);

bool unit_is_degrees(const char *text);

/* The SI units in one of those that `text` names, or 0 if it names none that suits the meaning. */
double unit_factor(meaning m, const char *text);
