/* Moments in UTC, as seconds since 1970 without leap seconds. */
#pragma once

#include <stdbool.h>

/* From year, month, day, hour, minute and second. False if there is no such moment. */
bool utc_of_calendar(const double parts[6], double *out);

/* From ISO 8601, as 2018-07-16T17:26:02.9. A blank may stand for the T, and a Z may follow. */
bool utc_of_text(const char *text, double *out);

typedef struct utc_text {
  char text[64];
} utc_text;

/* Seconds since 1970 as "2019-07-06T03:19:53.040000Z", and NAN as "". */
utc_text utc_text_of(double seconds);
