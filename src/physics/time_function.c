#include "physics/time_function.h"

#include "base/numbers.h"
#include "physics/time_cursor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In sigmas. What lies beyond is below the rounding of 1. */
static const double GAUSSIAN_REACH = 9, BRUNE_REACH = 42;

enum { SPAN_SAMPLES = 512 };

static double knot_time(const time_table *t, int64_t i) {
  return t->times != NULL ? t->times[i] : t->first + (double)i * t->step;
}

/* The interval that holds a time inside the table. */
static int64_t knot_before(const time_table *t, double time) {
  if (t->times == NULL) return clamp_int64((int64_t)((time - t->first) / t->step), 0, t->count - 2);
  int64_t low = 0;
  for (int64_t high = t->count - 1; high - low > 1;) {
    const int64_t middle = (low + high) / 2;
    if (t->times[middle] <= time) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

static void move_cursor(time_cursor *c, double time) {
  const time_table *t = c->function.table;
  const int64_t i = knot_before(t, time);
  const double length = t->times != NULL ? t->times[i + 1] - t->times[i] : t->step;
  c->piece = (time_piece){knot_time(t, i), length, t->knots[i], t->knots[i + 1]};
  c->next = t->knots + i + 2;
}

static double piece_released(const time_piece *p, double time) {
  const time_knot a = p->first;
  const time_knot b = p->last;
  const double h = p->length;
  const double u = (time - p->start) / h;
  return a.released + (b.released - a.released) * u * u * (3 - 2 * u) +
         h * u * (1 - u) * (a.rate * (1 - u) - b.rate * u);
}

static double piece_rate(const time_piece *p, double time) {
  const double u = (time - p->start) / p->length;
  return 6 * u * (1 - u) * (p->last.released - p->first.released) / p->length + p->first.rate * (1 - u) * (1 - 3 * u) +
         p->last.rate * u * (3 * u - 2);
}

/* The second or the third integral of Yoffe's function 2 / pi sqrt((1 - x) / x), from its moments up to x. */
static double yoffe_integral(int times, double x) {
  if (x <= 0) return 0;
  const double u = fmin(x, 1);
  const double angle = asin(sqrt(u));
  const double root = sqrt(u * (1 - u));
  const double m0 = 2 * (angle + root);
  const double m1 = (angle + root * (2 * u - 1)) / 2;
  const double m2 = (angle + root * (u * (8 * u - 2) / 3 - 1)) / 4;
  return times == 2 ? (x * m0 - m1) / M_PI : (x * x * m0 - 2 * x * m1 + m2) / (2 * M_PI);
}

/* To convolve with a triangle is to take a second difference of the second integral. */
static double yoffe_difference(int times, double x, double h) {
  return (yoffe_integral(times, x) - 2 * yoffe_integral(times, x - h) + yoffe_integral(times, x - 2 * h)) / (h * h);
}

double time_function_start(const time_function *f) {
  switch (f->kind) {
  case TIME_TABLE: return f->center + f->table->first;
  case TIME_BRUNE:
  case TIME_YOFFE: return f->center;
  case TIME_TRIANGLE: return f->center - f->sigma;
  default: return f->center - f->sigma * GAUSSIAN_REACH;
  }
}

double time_function_end(const time_function *f) {
  switch (f->kind) {
  case TIME_TABLE: return f->center + knot_time(f->table, f->table->count - 1);
  case TIME_BRUNE: return f->center + f->sigma * BRUNE_REACH;
  case TIME_YOFFE: return f->center + f->rise + 2 * f->sigma;
  case TIME_TRIANGLE: return f->center + f->sigma;
  default: return f->center + f->sigma * GAUSSIAN_REACH;
  }
}

static double area(const time_function *f) {
  if (f->kind == TIME_TABLE) return f->table->knots[f->table->count - 1].released;
  return f->kind == TIME_RICKER ? 0 : 1;
}

static double formula_released(const time_function *f, double since) {
  const double s = since / f->sigma;
  switch (f->kind) {
  case TIME_GAUSSIAN: return erfc(-since / (f->sigma * M_SQRT2)) / 2;
  case TIME_RICKER: return since * exp(-s * s / 2);
  case TIME_BRUNE: return -expm1(-s) - s * exp(-s);
  case TIME_YOFFE: return yoffe_difference(3, since / f->rise, f->sigma / f->rise);
  default: return 0.5 + s * (1 - fabs(s) / 2);
  }
}

double time_cursor_released(time_cursor *c, double time) {
  const time_function *f = &c->function;
  if (!time_cursor_holds(c, time)) {
    if (time <= time_function_start(f)) return 0;
    if (time >= time_function_end(f)) return area(f);
    if (f->kind != TIME_TABLE) return formula_released(f, time - f->center);
    move_cursor(c, time - f->center);
  }
  return piece_released(&c->piece, time - f->center);
}

double time_function_released(const time_function *f, double time) {
  return time_cursor_released(&(time_cursor){.function = *f}, time);
}

double time_function_rate(const time_function *f, double time) {
  if (time <= time_function_start(f) || time >= time_function_end(f)) return 0;
  const double since = time - f->center;
  if (f->kind == TIME_TABLE) {
    time_cursor c = {.function = *f};
    move_cursor(&c, since);
    return piece_rate(&c.piece, since);
  }
  const double s = since / f->sigma;
  switch (f->kind) {
  case TIME_GAUSSIAN: return exp(-s * s / 2) / (f->sigma * sqrt(2 * M_PI));
  case TIME_RICKER: return (1 - s * s) * exp(-s * s / 2);
  case TIME_BRUNE: return s * exp(-s) / f->sigma;
  case TIME_YOFFE: return yoffe_difference(2, since / f->rise, f->sigma / f->rise) / f->rise;
  default: return (1 - fabs(s)) / f->sigma;
  }
}

/* The times at which a function is looked at: a table's knots, or even steps. */
static int64_t probe_count(const time_function *f) { return f->kind == TIME_TABLE ? f->table->count : SPAN_SAMPLES; }

static double probe_time(const time_function *f, int64_t i) {
  if (f->kind == TIME_TABLE) return f->center + knot_time(f->table, i);
  return time_function_start(f) + (time_function_end(f) - time_function_start(f)) * (double)i / (SPAN_SAMPLES - 1);
}

static double probe(const time_function *f, int64_t i) {
  return f->kind == TIME_TABLE ? f->table->knots[i].released : time_function_released(f, probe_time(f, i));
}

double time_function_most_released(const time_function *f) {
  if (f->kind != TIME_TABLE && f->kind != TIME_RICKER) return area(f); /* These are never negative. */
  double most = 0;
  for (int64_t i = 0; i < probe_count(f); i++) most = fmax(most, fabs(probe(f, i)));
  return most;
}

void time_function_span(const time_function *f, double share, double span[2]) {
  const int64_t count = probe_count(f);
  const double total = area(f);
  const double most = time_function_most_released(f);
  int64_t first = 0;
  int64_t last = count - 1;
  while (first + 1 < last && fabs(probe(f, first + 1)) <= share * most) first++;
  while (last - 1 > first && fabs(probe(f, last - 1) - total) <= share * most) last--;
  span[0] = probe_time(f, first);
  span[1] = probe_time(f, last);
}

double time_function_onset(const time_function *f, double share) {
  const time_table *t = f->table;
  double peak = 0;
  for (int64_t i = 0; i < t->count; i++) peak = fmax(peak, fabs(t->knots[i].rate));
  int64_t above = 0;
  while (above + 1 < t->count && fabs(t->knots[above].rate) <= share * peak) above++;
  return probe_time(f, above > 0 ? above - 1 : 0);
}

time_table *time_table_of_samples(const double *samples, const double *times, int64_t count, double step,
                                  double scale) {
  time_table *t = malloc(sizeof *t + (size_t)count * (sizeof *t->knots + (times != NULL ? sizeof *times : 0)));
  if (t == NULL) return NULL;
  *t = (time_table){.count = count, .step = step};
  if (times != NULL) {
    t->times = memcpy(t->knots + count, times, (size_t)count * sizeof *times);
    t->first = times[0];
    t->step = (times[count - 1] - times[0]) / (double)(count - 1);
  }
  double sum = 0;
  for (int64_t i = 0; i < count; i++) {
    if (i > 0) sum += (samples[i - 1] + samples[i]) / 2 * (times != NULL ? times[i] - times[i - 1] : step);
    t->knots[i] = (time_knot){scale * samples[i], scale * sum};
  }
  return t;
}
