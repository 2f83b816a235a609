/* Writes a record of pressure as sound: one channel of 16-bit PCM, scaled to its peak. */
#pragma once

#include "seismograms/resampler.h"

enum { WAV_FRAME_RATE = 44100 };

double wav_bytes(double seconds); /* The disk that it takes. */

/* `speedup` goes into a comment. */
status wav_write(const char *path, const resampled *sound, double speedup, error *err);
