#include "grids/labels.h"

#include "base/numbers.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

/* In these lists each word has a blank on both sides. */
static const struct {
  const char *name, *dimension, *spellings;
} meanings[MEANS_NOTHING] = {
    {"rho", "density", " rho density dens den rh ro "},
    {"vp", "speed", " vp alpha pvel pvelocity velp pwavevelocity pwavespeed "},
    {"vs", "speed", " vs beta svel svelocity vels swavevelocity swavespeed shearvelocity shearwavevelocity "},
    {"lambda", "modulus", " lambda lam "},
    {"mu", "modulus", " mu "},
    {"qp", NULL, " qp qalpha "},
    {"qs", NULL, " qs qbeta qmu "},
    {"depth", "length", " depth dep depthtop topdepth depthtotop depthoftop "},
    {"height", "length", " height elevation elev altitude alt "},
    {"thickness", "length", " thickness thick thk layerthickness "},
    {"bottom", "length", " depthbottom depthbot depthbase bottomdepth basedepth depthtobottom depthtobase "},
    {"x", "length", " x easting east utmx utme utmeasting xutm "},
    {"y", "length", " y northing north utmy utmn utmnorthing yutm "},
    {"z", "length", " z "},
    {"longitude", NULL, " longitude lon long lng "},
    {"latitude", NULL, " latitude lat "},
};

static const struct {
  const char *dimension, *spellings;
  double factor;
} units[] = {
    {"length", " m meter meters metre metres masl mbsl mamsl ", 1},
    {"length", " km kilometer kilometers kilometre kilometres ", 1000},
    {"length", " dm decimeter decimeters decimetre decimetres ", 0.1},
    {"length", " cm centimeter centimeters centimetre centimetres ", 0.01},
    {"length", " mm millimeter millimeters millimetre millimetres ", 0.001},
    {"length", " ft foot feet internationalfoot internationalfeet ", 0.3048},
    {"length", " ussurveyfoot ussurveyfeet surveyfoot surveyfeet usft ftus footus feetus usfoot usfeet ",
     1200.0 / 3937},
    {"length", " yd yard yards ", 0.9144},
    {"length", " fathom fathoms ", 1.8288},
    {"length", " mi mile miles ", 1609.344},
    {"length", " nmile nauticalmile nauticalmiles ", 1852},
    {"speed", " ms ms1 msec mps meterpersecond meterspersecond metrespersecond metersecond meterssecond ", 1},
    {"speed", " kms kms1 kmsec kmps kilometerpersecond kilometerspersecond kilometresecond kilometersecond ", 1000},
    {"speed", " msec1 metrepersecond metresecond metressecond metersecond1 metresecond1 meterss1 ", 1},
    {"speed", " kmsec1 kilometrespersecond kilometerssecond kilometersecond1 kilometresecond1 kmsecond kmpersecond ",
     1000},
    {"speed", " cms cms1 ", 0.01},
    {"speed", " fts fts1 ftsec feetpersecond ", 0.3048},
    {"density", " kgm3 kilogrammeter3 kilogrammetre3 kilogramspercubicmeter kilogrampercubicmeter ", 1},
    {"density", " gcm3 gcc gmcc gmcm3 grcm3 tm3 kgdm3 mgm3 gramcentimeter3 kgl ", 1000},
    {"modulus", " pa pascal nm2 ", 1},
    {"modulus", " kpa ", 1e3},
    {"modulus", " mpa ", 1e6},
    {"modulus", " gpa ", 1e9},
};

/* Words that leave a quantity what it is, and words that make another of it. */
static const char neutral_words[] =
    " mean avg average median model final abs absolute value values iso isotropic voigt "
    "wave velocity speed bulk above below sea level msl asl amsl bsl bmsl surface "
    "ground navd88 egm96 egm2008 wgs84 utm ";
static const char other_words[] =
    " std sd stdev stddev sigma dev err error errors unc uncertainty var variance min max "
    "lower upper ratio over grad gradient anom anomaly pert perturbation diff residual "
    "resolution mask flag count index weight bounds bnds range mid middle bottom base inv "
    "inverse vp vs qp qs ";

/* The speeds of one polarisation, or along an axis, in an anisotropic model. */
static const char *const directed_speeds[] = {[MEANS_VP] = " vpv vph vp0 ", [MEANS_VS] = " vsv vsh vs0 "};

enum { LONGEST_LABEL = 40 };

/* A superscript one, two or three counts as a digit. Gives '\0' for what is neither a letter nor a digit. */
static char letter_of(char byte) {
  const char *const superscripts = "\xB9\xB2\xB3";
  const char *found = byte != '\0' ? strchr(superscripts, byte) : NULL;
  if (found != NULL) return (char)('1' + (found - superscripts));
  return (char)(isalnum((unsigned char)byte) ? tolower((unsigned char)byte) : '\0');
}

bool label_is_listed(const char *list, const char *text, size_t length) {
  char word[LONGEST_LABEL + 3] = " ";
  size_t used = 1;
  for (size_t i = 0; i < length && used <= LONGEST_LABEL; i++) {
    if (letter_of(text[i]) != '\0') word[used++] = letter_of(text[i]);
  }
  word[used] = ' ';
  return strstr(list, word) != NULL;
}

/* Moves *at to the start of the next word, and returns its length: 0 at the end of the text. */
static size_t find_word(const char **at) {
  while (**at != '\0' && letter_of(**at) == '\0') ++*at;
  size_t length = 0;
  while (letter_of((*at)[length]) != '\0') length++;
  return length;
}

static bool has_word_of(const char *list, const char *text) {
  for (size_t length = find_word(&text); length > 0; text += length, length = find_word(&text)) {
    if (label_is_listed(list, text, length)) return true;
  }
  return false;
}

/* At the end of a text, "in" is an inch. */
static bool is_neutral(const char *word, size_t length) {
  const char *next = word + length;
  return label_is_listed(neutral_words, word, length) ||
         (label_is_listed(" in ", word, length) && find_word(&next) > 0);
}

/* The words of a text, up to `end`, that are not neutral, with nothing between them. */
typedef struct essence {
  char text[LONGEST_LABEL + 1];
} essence;

static essence essence_of(const char *text, const char *end) {
  essence e = {""};
  size_t used = 0;
  for (size_t length = find_word(&text); length > 0 && text < end; text += length, length = find_word(&text)) {
    if (is_neutral(text, length)) continue;
    for (size_t i = 0; i < length && used < LONGEST_LABEL; i++) e.text[used++] = letter_of(text[i]);
  }
  return e;
}

/* What is in brackets, or else the longest end of the text that is a unit, or else its very end. */
static const char *find_unit(meaning m, const char *rest) {
  const char *bracket = strpbrk(rest, "([%");
  if (bracket != NULL) return bracket;
  for (size_t length = find_word(&rest); length > 0; rest += length, length = find_word(&rest)) {
    const bool is_unit = m != MEANS_NOTHING && meanings[m].dimension != NULL && unit_factor(m, rest) > 0;
    if (is_unit || label_is_listed(" percent ", rest, length)) break;
  }
  return rest;
}

/* A coordinate on the map may be followed by any name of its system. */
static label qualify(meaning m, const char *rest) {
  label l = {.means = MEANS_NOTHING, .named_after = m, .unit = find_unit(m, rest)};
  if (has_word_of(other_words, rest)) return l;
  const bool known = essence_of(rest, l.unit).text[0] == '\0';
  l.unsure = !known && !meaning_is_on_map(m);
  l.means = l.unsure ? MEANS_NOTHING : m;
  const bool known_unit = !unit_is_given(l.unit) || unit_factor(m, l.unit) > 0;
  l.plain = known && known_unit && !has_word_of(neutral_words, rest);
  return l;
}

/* The longest start that ends with a word and is a name wins, so that V_p_km is vp. A Greek letter is in no name. */
label label_read(const char *text) {
  size_t longest = 0;
  while (longest < LONGEST_LABEL && text[longest] != '\0' && isascii(text[longest])) longest++;
  for (size_t length = longest; length > 0; length--) {
    if (!isalnum((unsigned char)text[length - 1]) || isalnum((unsigned char)text[length])) continue;
    for (meaning m = 0; m < MEANS_NOTHING; m++) {
      if (label_is_listed(meanings[m].spellings, text, length)) return qualify(m, text + length);
    }
    for (meaning m = MEANS_VP; m <= MEANS_VS; m++) {
      if (!label_is_listed(directed_speeds[m], text, length)) continue;
      return (label){.means = MEANS_NOTHING, .named_after = m, .unsure = true, .unit = find_unit(m, text + length)};
    }
  }
  return (label){.means = MEANS_NOTHING, .named_after = MEANS_NOTHING, .unit = find_unit(MEANS_NOTHING, text)};
}

bool label_speaks_of_sea_level(const char *text) {
  static const char *const phrases[] = {"sea level", "sea-level", "sea_level", "sealevel", "msl", "bsl", "geoid"};
  for (int i = 0; i < COUNT_OF(phrases); i++) {
    if (strcasestr(text, phrases[i]) != NULL) return true;
  }
  return false;
}

const char *meaning_name(meaning m) { return meanings[m].name; }

const char *meaning_dimension(meaning m) { return meanings[m].dimension; }

int meaning_axis(meaning m) {
  if (m == MEANS_X || m == MEANS_LONGITUDE) return 0;
  if (m == MEANS_Y || m == MEANS_LATITUDE) return 1;
  return m == MEANS_Z || m == MEANS_DEPTH || m == MEANS_HEIGHT ? 2 : NO_AXIS;
}

bool unit_is_given(const char *text) {
  return strchr(text, '%') != NULL || essence_of(text, strchr(text, '\0')).text[0] != '\0';
}

bool unit_is_degrees(const char *text) {
  return has_word_of(" deg degree degrees degreee degreen degreese degreesn ", text);
}

double unit_factor(meaning m, const char *text) {
  const char *dimension = meanings[m].dimension;
  if (dimension == NULL) return 1;
  const essence unit = essence_of(text, strchr(text, '\0'));
  for (int i = 0; i < COUNT_OF(units); i++) {
    if (strcmp(units[i].dimension, dimension) == 0 && label_is_listed(units[i].spellings, unit.text, strlen(unit.text)))
      return units[i].factor;
  }
  return 0;
}
