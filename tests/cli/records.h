/* Compares folders of seismograms. */
#pragma once

/* The largest relative L2 difference over whole records, at any receiver of `expected`, of the six stresses together
 * or the three velocities together. `found` is divided by `scale` first. The times must agree. */
double worst_misfit(const char *found, const char *expected, double scale);
