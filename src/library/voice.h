/* All that a job has to say: lines and warnings for the listener, and figures for seissolc_number. Nothing here is
 * collective. */
#pragma once

#include "library/caller.h"
#include "text/path.h"
#include "text/warnings.h"

#include <stdio.h>

enum { VOICE_MAX_FIGURES = 32 };

typedef struct voice {
  seissolc_listener *listener; /* May be NULL. */
  void *context;
  caller_settings *caller; /* NULL, or what holds while the listener runs. */
  FILE *log, *report;      /* Their lines go to the listener. */
  char buffers[2][4 * PATH_MAX];

  int figure_count;
  struct {
    const char *name;
    double value;
  } figures[VOICE_MAX_FIGURES];
} voice;

/* Gives a zeroed voice its streams, after which it cannot be moved. Call voice_close after a failure too. */
bool voice_open(voice *v);
void voice_close(voice *v);

void voice_tell(const voice *v, seissolc_event event, const char *text);

/* On rank 0, a line of the log: the label in a column of its own, and then the text. */
__attribute__((format(printf, 4, 5))) void voice_log(const voice *v, int rank, const char *label, const char *format,
                                                     ...);

__attribute__((format(printf, 2, 3))) void voice_warn(const voice *v, const char *format, ...);
void voice_warn_of_all(const voice *v, const warnings *list);

void voice_note(voice *v, const char *name, double value); /* The name is static text. */
double voice_figure(const voice *v, const char *name);     /* NAN if there is none. */
