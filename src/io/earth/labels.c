#include "earth/labels.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

/* In these lists each word has a blank on both sides. */
static const struct {
  const char *name, *dimension, *spellings;
} meanings[MEANS_NOTHING] = {
    {"rho", "density", " rho density dens den rh ro "},
    {"vp", "speed", " vp alpha pvel pvelocity velp "},
    {"vs", "speed", " vs beta svel svelocity vels "},
    {"lambda", "modulus", " lambda lam "},
    {"mu", "modulus", " mu "},
    {"qp", NULL, " qp qalpha "},
    {"qs", NULL, " qs qbeta qmu "},
    {"depth", "length", " depth dep "},
    {"height", "length", " height elevation elev altitude alt "},
    {"thickness", "length", " thickness thick thk "},
    {"x", "length", " x easting east "},
    {"y", "length", " y northing north "},
    {"z", "length", " z "},
    {"longitude", NULL, " longitude lon long lng "},
    {"latitude", NULL, " latitude lat "},
};

static const struct {
  const char *dimension, *spellings;
  double factor;
} units[] = {
    {"length", " m meter meters metre metres masl ", 1},
    {"length", " km kilometer kilometers kilometre kilometres ", 1000},
    {"length", " cm ", 0.01},
    {"length", " mm ", 0.001},
    {"length", " ft foot feet ", 0.3048},
    {"speed", " ms ms1 msec mps meterpersecond meterspersecond metrespersecond metersecond meterssecond ", 1},
    {"speed", " kms kms1 kmsec kmps kilometerpersecond kilometerspersecond kilometresecond kilometersecond ", 1000},
    {"speed", " cms cms1 ", 0.01},
    {"density", " kgm3 ", 1},
    {"density", " gcm3 gcc gmcc gmcm3 grcm3 tm3 kgdm3 ", 1000},
    {"modulus", " pa nm2 ", 1},
    {"modulus", " mpa ", 1e6},
    {"modulus", " gpa ", 1e9},
};

enum { LONGEST_LABEL = 40 };

/* Looks for the letters and digits among the first `length` bytes. A superscript three counts as a digit. */
static bool is_listed(const char *list, const char *text, size_t length) {
  char word[LONGEST_LABEL + 3] = " ";
  size_t used = 1;
  for (size_t i = 0; i < length && used <= LONGEST_LABEL; i++) {
    const unsigned char c = (unsigned char)text[i];
    if (isalnum(c) || c == 0xB3) word[used++] = (char)(c == 0xB3 ? '3' : tolower(c));
  }
  word[used] = ' ';
  return strstr(list, word) != NULL;
}

/* The longest start that ends with a word and is a name wins, so that V_p_km is vp. */
label label_read(const char *text) {
  for (size_t length = strnlen(text, LONGEST_LABEL); length > 0; length--) {
    if (!isalnum((unsigned char)text[length - 1]) || isalnum((unsigned char)text[length])) continue;
    for (meaning m = 0; m < MEANS_NOTHING; m++) {
      if (is_listed(meanings[m].spellings, text, length)) return (label){m, text + length};
    }
  }
  return (label){MEANS_NOTHING, ""};
}

const char *meaning_name(meaning m) { return meanings[m].name; }

const char *meaning_dimension(meaning m) { return meanings[m].dimension; }

int meaning_axis(meaning m) {
  if (m == MEANS_X || m == MEANS_LONGITUDE) return 0;
  if (m == MEANS_Y || m == MEANS_LATITUDE) return 1;
  return m == MEANS_Z || m == MEANS_DEPTH || m == MEANS_HEIGHT ? 2 : NO_AXIS;
}

bool unit_is_given(const char *text) {
  while (*text != '\0' && !isalnum((unsigned char)*text) && *text != '%') text++;
  return *text != '\0';
}

double unit_factor(meaning m, const char *text) {
  const char *dimension = meanings[m].dimension;
  if (dimension == NULL) return 1;
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
    if (strcmp(units[i].dimension, dimension) == 0 && is_listed(units[i].spellings, text, strlen(text))) {
      return units[i].factor;
    }
  }
  return 0;
}
