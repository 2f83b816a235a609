/* How a source unfolds in time: a function g(t), which has unit area unless it is a Ricker wavelet or a table. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* With s = (t - center) / sigma: */
typedef enum time_function_kind {
  TIME_GAUSSIAN, /* exp(-s^2 / 2), scaled. */
  TIME_RICKER,   /* (1 - s^2) exp(-s^2 / 2) per second. Its area is 0. */
  TIME_BRUNE,    /* s exp(-s) from s = 0 on, scaled. */
  TIME_TRIANGLE, /* 1 - |s|, scaled. */
  TIME_YOFFE,    /* Yoffe's function from s = 0 on, which lasts `rise`, convolved with a triangle from s = 0 to 2. */
  TIME_TABLE     /* `table`, whose times count from `center`. */
} time_function_kind;

typedef struct time_knot {
  double rate, released; /* g and its integral. Between two knots the integral is the cubic that fits both. */
} time_knot;

/* One block, released with free(). */
typedef struct time_table {
  int64_t count;       /* At least 2. */
  double first, step;  /* The first knot's time, and the mean time between two. */
  const double *times; /* NULL if the knots are evenly spaced. */
  time_knot knots[];
} time_table;

typedef struct time_function {
  time_function_kind kind;
  double center, sigma, rise;
  const time_table *table; /* Borrowed. */
} time_function;

/* The function's integral up to a time. It is 0 up to the start, and the same from the end on. */
double time_function_released(const time_function *f, double time);
double time_function_rate(const time_function *f, double time); /* Its derivative, which is g. */
double time_function_start(const time_function *f);
double time_function_end(const time_function *f);

/* The largest size that the integral ever has. */
double time_function_most_released(const time_function *f);

/* The times between which all happens but this share, at either end, of the most that is ever released. */
void time_function_span(const time_function *f, double share, double span[2]);

/* For a table: the time of the last knot before its rate first exceeds this share of its peak. */
double time_function_onset(const time_function *f, double share);

/* The integral of g(t) exp(-2 pi i frequency t). */
double _Complex time_function_spectrum(const time_function *f, double frequency);

/* The frequency in Hz above which an amplitude spectrum stays under `level` times its peak, for two octaves at least.
 * The signal lasts no longer than `duration`. */
double spectrum_top_frequency(double (*amplitude)(const void *context, double frequency), const void *context,
                              double duration, double level);

/* The table of a function that is linear between `count` samples, each times `scale`. Without `times`, which must rise,
 * they are `step` apart from 0 on. NULL if memory runs out. */
time_table *time_table_of_samples(const double *samples, const double *times, int64_t count, double step, double scale);

/* A Butterworth filter. Unless it is causal it is run both ways, which squares its gain and leaves no phase. */
typedef struct low_pass {
  double frequency; /* In Hz. */
  int order;
  bool causal;
} low_pass;

enum { LOW_PASS_MAX_ORDER = 8, TIME_TABLE_MAX_KNOTS = 4000000 };

/* The table of a filtered function. Like any, it counts from `center`. Refuses one that would be too long. */
status time_table_of_filtered(const time_function *f, const low_pass *filter, time_table **out, error *err);
