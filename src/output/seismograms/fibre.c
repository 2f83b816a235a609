#include "seismograms/fibre.h"

#include "base/alloc.h"
#include "base/lagrange.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

enum { STENCIL = 4 };

bool fibre_has(const char *name, const char *receiver) {
  const size_t length = strlen(name);
  if (strncmp(receiver, name, length) != 0 || receiver[length] != '_') return false;
  const char *number = receiver + length + 1;
  return number[0] != '\0' && number[strspn(number, "0123456789")] == '\0';
}

static status share_nodes(const model *m, const comm_received *all, fibre *f, error *err) {
  const comm *ranks = m->problem.ranks;
  station_row *rows = all->items;
  for (int64_t i = 0; i < all->count; i++) {
    if (fibre_has(f->name, rows[i].name)) rows[f->count++] = rows[i];
  }
  f->count = comm_reduce_integer(ranks, COMM_MAX, f->count);
  f->nodes = alloc_array(f->count, sizeof *f->nodes);
  f->distances = alloc_array(f->count, sizeof *f->distances);
  TRY(comm_agree(ranks, f->nodes != NULL && f->distances != NULL ? OK : fail_memory(err), err));
  if (comm_rank(ranks) == 0) memcpy(f->nodes, rows, (size_t)f->count * sizeof *rows);
  comm_broadcast(ranks, 0, f->nodes, (size_t)f->count * sizeof *f->nodes);
  return OK;
}

/* Gives the direction of the piece after a node, and returns its length. */
static double piece_after(const fibre *f, int64_t at, double direction[3]) {
  vector_difference(f->nodes[at + 1].position, f->nodes[at].position, direction);
  return vector_length(direction) > 0 ? vector_normalize(direction) : 0;
}

status fibre_find(const model *m, fibre *f, error *err) {
  static const double rounding = 1e-6;
  comm_received all = {0};
  status st = gather_stations(m, &all, err);
  if (st == OK) st = share_nodes(m, &all, f, err);
  comm_received_free(&all);
  if (st != OK) return st;
  for (int64_t i = 1; i < f->count; i++) f->distances[i] = f->distances[i - 1] + piece_after(f, i - 1, (double[3]){0});
  const double half = (1 - rounding) * f->gauge_length / 2;
  for (int64_t i = 0; i < f->count; i++) {
    f->first_channel += f->distances[i] < half;
    f->channels += f->distances[i] >= half && f->distances[i] + half <= f->distances[f->count - 1];
  }
  return OK;
}

/* The strain of the nodes from `first` to before `end`, and their weights in the channel at hand. */
typedef struct window {
  const fibre *fibre;
  traces *records;
  int64_t samples, first, end;
  trace *traces;
  double (*weights)[STRESSES];
  double *sum;
} window;

static int64_t stencil_start(const fibre *f, int64_t piece) {
  return clamp_int64(piece + 1 - STENCIL / 2, 0, max_int64(f->count - STENCIL, 0));
}

static status read_node(window *w, int64_t at, error *err) {
  const station_row *s = &w->fibre->nodes[at];
  trace *t = &w->traces[at];
  TRY(traces_read(w->records, s->index, s->name, t, err));
  bool is_whole = t->samples == w->samples;
  for (int c = 0; c < STRESSES; c++) is_whole &= trace_of(t, QUANTITY_STRAIN, c) != NULL;
  return is_whole ? OK : fail(err, FAILED, "the record of '%s' was changed during the run, and lacks strain", s->name);
}

static status move_window(window *w, int64_t first, int64_t end, error *err) {
  for (; w->first < first; w->first++) trace_free(&w->traces[w->first]);
  for (w->end = max_int64(w->end, first); w->end < end; w->end++) TRY(read_node(w, w->end, err));
  memset(w->weights + first, 0, (size_t)(end - first) * sizeof *w->weights);
  return OK;
}

/* Adds the part of a piece between two distances, by Gauss's rule of two points. */
static void weigh_piece(window *w, int64_t piece, double from, double to) {
  const fibre *f = w->fibre;
  const int64_t first = stencil_start(f, piece);
  const int width = (int)min_int64(STENCIL, f->count);
  double direction[3];
  piece_after(f, piece, direction);
  for (int sign = -1; sign <= 1; sign += 2) {
    double of_nodes[STENCIL];
    lagrange_weights(f->distances + first, width, (from + to + sign * (to - from) / sqrt(3)) / 2, of_nodes);
    for (int k = 0; k < width; k++) {
      const double share = of_nodes[k] * (to - from) / (2 * f->gauge_length);
      for (int n = 0; n < 9; n++)
        w->weights[first + k][stress_of_axes[n / 3][n % 3]] += share * direction[n / 3] * direction[n % 3];
    }
  }
}

static status measure_channel(window *w, int64_t centre, error *err) {
  const fibre *f = w->fibre;
  const double from = f->distances[centre] - f->gauge_length / 2;
  const double to = from + f->gauge_length;
  int64_t first = centre - 1, last = centre;
  while (first > 0 && f->distances[first] > from) first--;
  while (last < f->count - 2 && f->distances[last + 1] < to) last++;
  TRY(move_window(w, stencil_start(f, first), min_int64(stencil_start(f, last) + STENCIL, f->count), err));
  for (int64_t piece = first; piece <= last; piece++)
    weigh_piece(w, piece, fmax(from, f->distances[piece]), fmin(to, f->distances[piece + 1]));
  memset(w->sum, 0, (size_t)w->samples * sizeof *w->sum);
  for (int64_t at = w->first; at < w->end; at++) {
    for (int c = 0; c < STRESSES; c++) {
      const double weight = w->weights[at][c];
      const double *strain = trace_of(&w->traces[at], QUANTITY_STRAIN, c);
      for (int64_t i = 0; i < w->samples && weight != 0; i++) w->sum[i] += weight * strain[i];
    }
  }
  return OK;
}

status fibre_measure(const fibre *f, traces *records, int64_t samples, int64_t first, int64_t end, channel_sink *take,
                     void *context, error *err) {
  window w = {f,
              records,
              samples,
              .traces = alloc_array(f->count, sizeof *w.traces),
              .weights = alloc_array(f->count, sizeof *w.weights),
              .sum = alloc_array(samples, sizeof *w.sum)};
  status st = w.traces != NULL && w.weights != NULL && w.sum != NULL ? OK : fail_memory(err);
  for (int64_t channel = first; channel < end && st == OK; channel++) {
    st = measure_channel(&w, f->first_channel + channel, err);
    if (st == OK) take(context, channel, w.sum);
  }
  for (int64_t at = w.first; at < f->count && w.traces != NULL; at++) trace_free(&w.traces[at]);
  free(w.traces);
  free(w.weights);
  free(w.sum);
  return st;
}

void fibre_free(fibre *f) {
  free(f->nodes);
  free(f->distances);
}
