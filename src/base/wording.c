#include "base/wording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

duration_text duration_of(double seconds) {
  duration_text d;
  const double whole = round(seconds);
  const double minutes = floor(whole / 60);
  if (whole < 60) {
    snprintf(d.text, sizeof d.text, "%.*f s", seconds < 10, seconds);
  } else if (minutes < 60) {
    snprintf(d.text, sizeof d.text, "%.0f min %02.0f s", minutes, fmod(whole, 60));
  } else {
    snprintf(d.text, sizeof d.text, "%.0f h %02.0f min", floor(minutes / 60), fmod(minutes, 60));
  }
  return d;
}

status count_read(const char *option, const char *text, int least, int most, int64_t *out, error *err) {
  char *end = NULL;
  const double value = strtod(text, &end);
  if (*end != '\0' || !(value >= least && value <= most) || value != floor(value)) {
    return fail(err, BAD_INPUT, "%s: found '%.60s'; give a whole number from %d to %d", option, text, least, most);
  }
  *out = (int64_t)value;
  return OK;
}
