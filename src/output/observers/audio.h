/* receivers/NAME.wav: the pressure at receivers in a fluid, sped up so that it can be heard. The key `output.audio`. */
#pragma once

#include "folder/recording.h"
#include "setup/model.h"

typedef struct audio {
  double speedup; /* 0 if none is written. */
  bool *heard;    /* For each receiver of this rank. */
  double bytes;   /* Of all ranks' files. */
} audio;

/* Collective. Free `out` after a failure too. */
status audio_read(const node *config, const model *m, const recording *what, audio *out, error *err);

/* Collective. Makes the files from the finished seismograms. */
status audio_write(const audio *a, const model *m, const char *directory, error *err);

void audio_free(audio *a);
