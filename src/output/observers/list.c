#include "observers/list.h"

/* They start in this order, and finish in the reverse one. So audio, fibres and intensities finish after the
 * seismograms that they are made from, and as_run names the stations before they have files. */
#define OBSERVERS(X)                                                                                                   \
  X(energy_observer)                                                                                                   \
  X(plastic_strain_observer)                                                                                           \
  X(maps_observer)                                                                                                     \
  X(intensities_observer)                                                                                              \
  X(fibres_observer)                                                                                                   \
  X(audio_observer)                                                                                                    \
  X(model_observer)                                                                                                    \
  X(as_run_observer)                                                                                                   \
  X(seismograms_observer)                                                                                              \
  X(displacements_observer)                                                                                            \
  X(reciprocal_observer)                                                                                               \
  X(volume_observer)                                                                                                   \
  X(surface_observer)                                                                                                  \
  X(fault_receivers_observer)                                                                                          \
  X(fault_snapshots_observer)                                                                                          \
  X(sea_snapshots_observer)                                                                                            \
  X(srf_observer)                                                                                                      \
  X(rupture_observer)                                                                                                  \
  X(sea_surface_observer)

#define DECLARE(name) extern const observer name;
OBSERVERS(DECLARE)

#define ADDRESS(name) &(name),
const observer *const observer_list[MAX_OBSERVERS + 1] = {OBSERVERS(ADDRESS)};
