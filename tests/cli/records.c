#include "records.h"

#include "../support/scratch.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>

enum { STRESSES = 6, COLUMNS = 9 };

static double record_misfit(const char *found_path, const char *expected_path, double scale) {
  const char *found = read_text(found_path), *expected = read_text(expected_path);
  const int rows = count_lines(expected) - 1;
  cr_assert_eq(count_lines(found) - 1, rows, "%s has %d rows, not %d", found_path, count_lines(found) - 1, rows);
  cr_assert_eq(strncmp(found, expected, strcspn(expected, "\n") + 1), 0, "%s has another header", found_path);
  char *a = strchr(found, '\n'), *b = strchr(expected, '\n');
  double difference[2] = {0}, norm[2] = {0}, lag = 0;
  for (int row = 0; row < rows; row++) {
    lag += fabs(strtod(a + 1, &a) - strtod(b + 1, &b));
    for (int column = 0; column < COLUMNS; column++) {
      const double value = strtod(a + 1, &a) / scale, wanted = strtod(b + 1, &b);
      difference[column >= STRESSES] += (value - wanted) * (value - wanted);
      norm[column >= STRESSES] += wanted * wanted;
    }
  }
  cr_assert_lt(lag, 1e-9, "%s has other times", found_path);
  cr_assert(norm[0] > 0 && norm[1] > 0, "nothing moves in %s", expected_path);
  cr_assert(isfinite(difference[0] + difference[1]), "%s is not finite", found_path);
  return sqrt(fmax(difference[0] / norm[0], difference[1] / norm[1]));
}

double worst_misfit(const char *found, const char *expected, double scale) {
  DIR *folder = opendir(expected);
  double worst = -1;
  for (const struct dirent *e; folder != NULL && (e = readdir(folder)) != NULL;) {
    if (strstr(e->d_name, ".csv") == NULL) continue;
    worst = fmax(worst,
                 record_misfit(formatted("%s/%s", found, e->d_name), formatted("%s/%s", expected, e->d_name), scale));
  }
  if (folder != NULL) closedir(folder);
  cr_assert_geq(worst, 0, "no seismograms in %s", expected);
  return worst;
}
