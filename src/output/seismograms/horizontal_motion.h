/* A record's horizontal motion, on a grid of times that is fine enough for its peaks and for oscillators. */
#pragma once

#include "physics/intensity.h"
#include "seismograms/traces.h"

/* It follows all up to that frequency. All comes from the displacement if that was recorded: near a source the velocity
 * has a small sawtooth from step to step, whose slope can dwarf the true acceleration. Otherwise what was not recorded
 * comes from the nearest quantity that was. Release `out` after a failure too. */
status horizontal_motion_of(const trace *t, double interval, double frequency, horizontal_motion *out, error *err);

void horizontal_motion_free(horizontal_motion *m);
