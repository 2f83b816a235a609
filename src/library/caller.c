#include "library/caller.h"

#include "base/numbers.h"
#include "base/plain_locale.h"
#include "comm/launch.h"

#include <omp.h>

static _Thread_local error last_failure;

caller_settings caller_enter(int most_threads) {
  const caller_settings saved = {plain_locale_use(), omp_get_max_threads(), h5_swap_handler((h5_handler){0})};
  omp_set_num_threads(min_int(saved.threads, most_threads));
  return saved;
}

void caller_restore(caller_settings saved) {
  h5_swap_handler(saved.on_hdf5_failure);
  omp_set_num_threads(saved.threads);
  uselocale(saved.locale);
}

seissolc_status caller_answer(status st, const error *err) {
  if (st != OK) last_failure = *err;
  return (seissolc_status)st;
}

const char *seissolc_message(void) { return last_failure.message; }
const char *seissolc_version(void) { return SEISSOLC_VERSION; }
int seissolc_is_launched(void) { return launch_find().size != 1; }
