/* What a public call sets for its own work, and gives back to the caller when it returns or calls the listener. */
#pragma once

#include "base/error.h"
#include "hdf5/h5_host.h"
#include "seissolc.h"

#include <locale.h>

typedef struct caller_settings {
  locale_t locale;
  int threads;
  h5_handler on_hdf5_failure;
} caller_settings;

/* Takes the C locale, a silent HDF5, and no more than so many OpenMP threads. Returns the caller's own. */
caller_settings caller_enter(int most_threads);
void caller_restore(caller_settings saved);

/* Keeps the message of a failure for seissolc_message. */
seissolc_status caller_answer(status st, const error *err);
