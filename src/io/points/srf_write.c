#include "points/srf.h"

#include <inttypes.h>
#include <math.h>

enum { RATES_IN_LINE = 6 };

/* The header of planes is optional, and is left out: the points need lie on none. */
void srf_print_heading(FILE *file, const char *comment, int64_t points) {
  fprintf(file, "2.0\n# %s\nPOINTS %" PRId64 "\n", comment, points);
}

void srf_print_point(FILE *file, const srf_point *p) {
  const bool has_rock = p->speed > 0;
  const double strike = fmod(round(p->strike * 1e5) / 1e5 + 360, 360);
  fprintf(file, "%.9f %.9f %.7f %.5f %.5f %.7e %.8g %.8g %.7e %.7g\n", p->place[0] + 0.0, p->place[1] + 0.0,
          p->depth / 1000 + 0.0, strike, p->dip, p->area / (SRF_CM * SRF_CM), p->start, p->step,
          has_rock ? p->speed / SRF_CM : -1, has_rock ? p->density / 1000 : -1);
  fprintf(file, "%.5f %.7g %" PRId32 " %.7g %" PRId32 " 0 0\n", p->rake + 0.0, p->slips[0] / SRF_CM, p->counts[0],
          p->slips[1] / SRF_CM, p->counts[1]);
  for (int c = 0; c < 2; c++) {
    for (int32_t i = 0; i < p->counts[c]; i++) {
      const bool ends_line = (i + 1) % RATES_IN_LINE == 0 || i + 1 == p->counts[c];
      fprintf(file, "%.5e%c", p->rates[c][i] / SRF_CM + 0.0, ends_line ? '\n' : ' ');
    }
  }
}
