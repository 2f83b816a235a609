#include "text/utc.h"

#include "text/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool utc_of_calendar(const double parts[6], double *out) {
  static const double least[5] = {1, 1, 1, 0, 0}, most[5] = {9999, 12, 31, 23, 59};
  for (int i = 0; i < 5; i++)
    if (!(parts[i] >= least[i] && parts[i] <= most[i]) || parts[i] != floor(parts[i])) return false;
  struct tm date = {.tm_year = (int)parts[0] - 1900,
                    .tm_mon = (int)parts[1] - 1,
                    .tm_mday = (int)parts[2],
                    .tm_hour = (int)parts[3],
                    .tm_min = (int)parts[4]};
  *out = (double)timegm(&date) + parts[5];
  return date.tm_mday == (int)parts[2] && parts[5] >= 0 && parts[5] < 61;
}

bool utc_of_text(const char *text, double *out) {
  static const char *const separators[5] = {"-", "-", "Tt ", ":", ":"};
  char plain[64] = "";
  text_append(plain, sizeof plain, "%s", text);
  text_make_plain(plain);
  text = plain;
  double parts[6];
  for (int i = 0; i < 6; i++) {
    char *end = NULL;
    if (!isdigit((unsigned char)*text)) return false;
    parts[i] = strtod(text, &end);
    if (end > text + strspn(text, "0123456789.")) return false; /* strtod takes 1e1 and 0x10 too. */
    if (i < 5 && (*end == '\0' || strchr(separators[i], *end) == NULL)) return false;
    text = i < 5 ? end + 1 : end;
  }
  return (*text == '\0' || strcmp(text, "Z") == 0 || strcmp(text, "+00:00") == 0) && utc_of_calendar(parts, out);
}

utc_text utc_text_of(double seconds) {
  utc_text out = {""};
  const double whole = floor(seconds + 5e-7);
  struct tm date;
  if (isnan(seconds) || gmtime_r(&(time_t){(time_t)whole}, &date) == NULL) return out;
  strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", &date);
  text_append(out.text, sizeof out.text, ".%06.0fZ", fmin(999999, fabs(1e6 * (seconds - whole))));
  return out;
}
