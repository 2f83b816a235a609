/* The units that may follow a column's name. */
#include "inverse/observed.h"

#include "base/numbers.h"

#include <ctype.h>
#include <string.h>

typedef struct unit {
  const char *name;
  double factor;
  quantity of;
} unit;

/* A micrometre may have the sign for micro or the Greek letter. */
static const unit UNITS[] = {{"m", 1, QUANTITY_DISPLACEMENT},
                             {"km", 1e3, QUANTITY_DISPLACEMENT},
                             {"cm", 1e-2, QUANTITY_DISPLACEMENT},
                             {"mm", 1e-3, QUANTITY_DISPLACEMENT},
                             {"um", 1e-6, QUANTITY_DISPLACEMENT},
                             {"\xC2\xB5m", 1e-6, QUANTITY_DISPLACEMENT},
                             {"\xCE\xBCm", 1e-6, QUANTITY_DISPLACEMENT},
                             {"nm", 1e-9, QUANTITY_DISPLACEMENT},
                             {"g", 9.80665, QUANTITY_ACCELERATION},
                             {"gal", 1e-2, QUANTITY_ACCELERATION},
                             {"pa", 1, QUANTITY_PRESSURE},
                             {"hpa", 1e2, QUANTITY_PRESSURE},
                             {"kpa", 1e3, QUANTITY_PRESSURE}};

/* What may follow a length. */
static const unit RATES[] = {
    {"/s", 1, QUANTITY_VELOCITY},        {"/sec", 1, QUANTITY_VELOCITY},           {"s-1", 1, QUANTITY_VELOCITY},
    {"/s2", 1, QUANTITY_ACCELERATION},   {"/s\xC2\xB2", 1, QUANTITY_ACCELERATION}, {"/s/s", 1, QUANTITY_ACCELERATION},
    {"/sec2", 1, QUANTITY_ACCELERATION}, {"s-2", 1, QUANTITY_ACCELERATION}};

/* In lower case, and without brackets, blanks and signs of a power or a product. */
static void simplify(const char *text, char *out, size_t size) {
  size_t length = 0;
  for (; *text != '\0' && length + 1 < size; text++) {
    if (strchr(" ()[]^*._", *text) == NULL) out[length++] = (char)tolower((unsigned char)*text);
  }
  out[length] = '\0';
}

double observed_unit(const char *text, quantity of) {
  char word[32];
  simplify(text, word, sizeof word);
  if (word[0] == '\0') return 1;
  const quantity wanted = of == QUANTITY_STRESS ? QUANTITY_PRESSURE : of;
  for (const unit *u = UNITS; u < UNITS + COUNT_OF(UNITS); u++) {
    const size_t length = strlen(u->name);
    if (strncmp(word, u->name, length) != 0) continue;
    if (u->of == wanted && word[length] == '\0') return u->factor;
    for (const unit *rate = RATES; rate < RATES + COUNT_OF(RATES) && u->of == QUANTITY_DISPLACEMENT; rate++) {
      if (rate->of == wanted && strcmp(word + length, rate->name) == 0) return u->factor;
    }
  }
  return NAN;
}

double observed_time_unit(const char *text) {
  static const char *const seconds[] = {"", "s", "sec", "secs", "second", "seconds"};
  char word[32];
  simplify(text, word, sizeof word);
  for (int i = 0; i < COUNT_OF(seconds); i++) {
    if (strcmp(word, seconds[i]) == 0) return 1;
  }
  return strcmp(word, "ms") == 0 ? 1e-3 : NAN;
}
