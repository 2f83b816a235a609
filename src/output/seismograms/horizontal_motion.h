/* The intensity measures of a record. Its horizontal motion is first put on a grid of times that is fine enough for its
 * peaks and for oscillators. */
#pragma once

#include "physics/intensity.h"
#include "seismograms/traces.h"

/* It follows all up to that frequency. All comes from the displacement if that was recorded: near a source the velocity
 * has a small sawtooth from step to step, whose slope can dwarf the true acceleration. Otherwise what was not recorded
 * comes from the nearest quantity that was. */
status horizontal_motion_measure(const trace *t, double frequency, const oscillators *o, const compass *c, double *out,
                                 error *err);
