/* Outlines the finite faults. Subfaults of one strike and dip that lie in one plane are a *segment*, which gets a
 * rectangle. A rough or curved fault has too many of those, and is cut into strips along its strike instead. */
#include "setup/sources_list.h"

#include "base/numbers.h"
#include "base/vector.h"

#include <string.h>

enum { STRIPS = 8 };

typedef struct segment {
  int64_t first, count; /* Its first subfault, and the number of all. */
  double axes[3][3];    /* Along the strike, up the dip, and across. */
  bounds extent;        /* Along those. */
} segment;

typedef struct outliner {
  const subfault *subfaults;
  const model_point *points;
  int64_t count;
  double turn; /* From true north to the y axis. */
  int segment_count;
  segment segments[MODEL_MAX_OUTLINES];
  int strips; /* 0 if the segments are the file's own. Otherwise they divide `whole`. */
  segment whole;
} outliner;

/* The file's depths tell, since the terrain may have bent the fault. A map's bending of long lines is allowed for. */
static bool lies_in(const outliner *o, const segment *s, int64_t i) {
  const subfault *p = &o->subfaults[i], *first = &o->subfaults[s->first];
  if (p->strike != first->strike || p->dip != first->dip) return false;
  double apart[3];
  vector_difference(o->points[i].position, o->points[s->first].position, apart);
  apart[2] = first->depth - p->depth;
  return fabs(vector_dot(apart, s->axes[2])) < sqrt(p->area) + 0.03 * vector_length(apart);
}

/* It is segment_count if none has the subfault. */
static int segment_of(const outliner *o, int64_t i) {
  if (o->strips == 1) return 0;
  if (o->strips > 1) {
    const bounds *b = &o->whole.extent;
    const double share = (vector_dot(o->points[i].position, o->whole.axes[0]) - b->low[0]) / (b->high[0] - b->low[0]);
    return (int)clamp_real(share * o->strips, 0, o->strips - 1);
  }
  int k = 0;
  while (k < o->segment_count && !lies_in(o, &o->segments[k], i)) k++;
  return k;
}

/* A dip that passes through 90 degrees turns the strike round, so each direction is taken on the side of the sum. */
static void add_directions(const outliner *o, segment *s, int64_t i) {
  double own[2][3];
  fault_directions(o->subfaults[i].strike - o->turn, o->subfaults[i].dip, own[0], own[1]);
  for (int k = 0; k < 2; k++) {
    const double sign = vector_dot(own[k], s->axes[k]) < 0 ? -1 : 1;
    for (int d = 0; d < 3; d++) s->axes[k][d] += sign * own[k][d];
  }
}

static void square_axes(segment *s) {
  vector_normalize(s->axes[0]);
  vector_cross(s->axes[0], s->axes[1], s->axes[2]);
  vector_normalize(s->axes[2]);
  vector_cross(s->axes[2], s->axes[0], s->axes[1]);
}

static bool find_segments(outliner *o, int most) {
  for (int64_t i = 0; i < o->count; i++) {
    if (segment_of(o, i) < o->segment_count) continue;
    if (o->segment_count == most) return false;
    segment *s = &o->segments[o->segment_count++];
    s->first = i;
    add_directions(o, s, i);
    square_axes(s);
  }
  return true;
}

/* Each subfault is taken for a square. */
static void measure_segments(outliner *o) {
  for (int k = 0; k < o->segment_count; k++) o->segments[k].extent = bounds_empty();
  for (int64_t i = 0; i < o->count; i++) {
    segment *s = &o->segments[segment_of(o, i)];
    const double half = sqrt(o->subfaults[i].area) / 2;
    double at[3];
    vector_apply(s->axes, o->points[i].position, at);
    for (int side = -1; side <= 1; side += 2)
      bounds_add(&s->extent, (double[]){at[0] + side * half, at[1] + side * half, at[2]});
    s->count++;
  }
}

static void cut_into_strips(outliner *o, int strips) {
  o->whole = o->segments[0];
  o->strips = o->segment_count = strips;
  memset(o->segments, 0, sizeof o->segments);
  for (int64_t i = 0; i < o->count; i++) add_directions(o, &o->segments[segment_of(o, i)], i);
  for (segment *s = o->segments; s < o->segments + strips; s++) {
    if (vector_length(s->axes[0]) > 0) square_axes(s);
  }
  measure_segments(o);
}

static void add_outline(model_sketch *sketch, const segment *s) {
  const bounds *b = &s->extent;
  double(*corners)[3] = sketch->outlines[sketch->outline_count++];
  for (int c = 0; c < 4; c++) {
    const double along = c == 0 || c == 3 ? b->low[0] : b->high[0];
    const double up = c < 2 ? b->high[1] : b->low[1];
    for (int d = 0; d < 3; d++)
      corners[c][d] = along * s->axes[0][d] + up * s->axes[1][d] + (b->low[2] + b->high[2]) / 2 * s->axes[2][d];
  }
}

/* Returns whether there was room. */
static bool outline_fault(const source_list *l, const source_item *item, model_sketch *sketch) {
  const int room = MODEL_MAX_OUTLINES - sketch->outline_count;
  if (room == 0) return false;
  outliner o = {.subfaults = item->fault.points, .points = l->points + item->first_point, .count = item->point_count};
  const given_place *middle = &o.points[o.count / 2].given;
  if (middle->in_degrees) o.turn = projection_convergence(l->m->projection, middle->at[0], middle->at[1]);
  if (find_segments(&o, room)) {
    measure_segments(&o);
  } else {
    cut_into_strips(&o, 1);
    cut_into_strips(&o, min_int(STRIPS, room));
  }
  for (const segment *s = o.segments; s < o.segments + o.segment_count; s++) {
    if (s->count > 0) add_outline(sketch, s);
  }
  return true;
}

static void add_mark(model_sketch *sketch, const model_point *point) {
  if (sketch->mark_count < MODEL_MAX_MARKS)
    memcpy(sketch->marks[sketch->mark_count], point->position, sizeof point->position);
  sketch->mark_count++;
}

void sources_sketch(const source_list *l) {
  model_sketch *sketch = &l->m->points.sketch;
  *sketch = (model_sketch){0};
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    const bool is_outlined = item->kind == &source_in_fault && item->point_count > 1 && outline_fault(l, item, sketch);
    int64_t earliest = item->first_point;
    for (int64_t i = item->first_point; i < item->first_point + item->point_count; i++) {
      if (!is_outlined) add_mark(sketch, &l->points[i]);
      if (l->starts[i] < l->starts[earliest]) earliest = i;
    }
    if (is_outlined) add_mark(sketch, &l->points[earliest]);
  }
}
