#include "observers/measures.h"

#include "text/text.h"

#include <string.h>

static const node *keys_of(const node *config) { return node_find(node_find(config, "output"), "intensities"); }

measure_name measures_name(const oscillators *o, int measure) {
  static const measure_name plain[FIRST_SPECTRAL] = {[PGA] = {"pga", "m/s^2"},
                                                     [PGV] = {"pgv", "m/s"},
                                                     [PGD] = {"pgd", "m"},
                                                     [ARIAS] = {"arias", "m/s"},
                                                     [DURATION] = {"duration_5_95", "s"}};
  if (measure < FIRST_SPECTRAL) return plain[measure];
  const int spectral = measure - FIRST_SPECTRAL;
  const bool is_flag = measure >= intensity_count(o);
  const char *rotated = spectral % 2 == 0 ? "rotd50" : "rotd100";
  measure_name name = {"", is_flag ? "1" : "m/s^2"};
  text_append(name.text, sizeof name.text, "%s_%.10g", is_flag ? "resolved" : rotated,
              o->periods[is_flag ? measure - intensity_count(o) : spectral / 2]);
  return name;
}

status measures_read(const node *config, oscillators *out, error *err) {
  const node *periods = node_find(keys_of(config), "periods");
  if (periods->count > MAX_PERIODS) return refuse(err, periods, "has more than %d periods; give fewer", MAX_PERIODS);
  *out = (oscillators){.damping = config_number(keys_of(config), "damping")};
  for (const node *period = periods->first; period != NULL; period = period->next) {
    out->periods[out->count++] = period->number;
    const measure_name own = measures_name(out, intensity_count(out) - 2);
    for (int k = 0; k < out->count - 1; k++) {
      if (strcmp(own.text, measures_name(out, FIRST_SPECTRAL + 2 * k).text) == 0)
        return refuse(err, period, "the period %g s is given twice; remove one", period->number);
    }
  }
  return OK;
}

bool measures_are_on_maps(const node *config) {
  const node *maps = node_find(node_find(config, "output"), "maps");
  return keys_of(config) != NULL && node_find(keys_of(config), "on_maps")->choice && node_find(maps, "enabled")->choice;
}

void measures_warn(const node *config, const oscillators *o, double frequency, const char *where, model *m) {
  const double least = comm_reduce_real(m->problem.ranks, COMM_MIN, frequency);
  int unresolved = 0;
  for (int k = 0; k < o->count; k++) unresolved += !measures_resolve(o->periods[k], least);
  if (unresolved == 0) return;
  warn_with(&m->warnings, node_error, node_find(keys_of(config), "periods"),
            "%s the mesh resolves only periods from %.3g s up, so %d of these will be marked there; use smaller cells, "
            "a higher order or longer periods",
            where, 1 / least, unresolved);
}
