#include "grids/window.h"

#include "base/numbers.h"

enum { MARGIN = 2 }; /* Nodes that are read beyond the model on each side. */

static int64_t turns_of(const window *w, int64_t i) {
  return w->period > 0 ? (int64_t)floor((double)(w->first + i) / (double)w->period) : 0;
}

int64_t window_node(const window *w, int64_t i) { return w->first + i - turns_of(w, i) * w->period; }

/* A global grid may repeat its first meridian at the end, or stop one step short of it. */
static int64_t period_of(const grid_axis *a) {
  const double step = a->at[1] - a->at[0];
  const double gap = a->at[0] + 360 - a->at[a->count - 1];
  if (fabs(gap) < 0.1 * step) return a->count - 1;
  return fabs(gap - step) < 0.1 * step ? a->count : 0;
}

static window choose_window(const grid_axis *a, bool circular, double low, double high) {
  const int64_t period = circular && low <= high ? period_of(a) : 0;
  int64_t ends[2];
  for (int k = 0; k < 2; k++) {
    const double x = k == 0 ? low : high;
    const double turns = period > 0 ? floor((x - a->at[0]) / 360) : 0;
    ends[k] = axis_node_before(a, x - 360 * turns) + (int64_t)turns * period + (k == 0 ? -MARGIN : MARGIN + 1);
    if (period == 0) ends[k] = clamp_int64(ends[k], 0, a->count - 1);
  }
  return ends[0] < ends[1] ? (window){ends[0], ends[1] - ends[0] + 1, period} : (window){0, 2, 0};
}

status window_open(const grid_request *r, const grid_system *declared, const grid_axis axes[3], grid_part *part,
                   error *err) {
  const grid_axis *x = &axes[0], *y = &axes[1];
  const rectangle extent = {{x->at[0], y->at[0]}, {x->at[x->count - 1], y->at[y->count - 1]}};
  TRY(frame_create(r, declared, &extent, part->frame, err));
  const rectangle span = frame_span(part->frame, &r->box);
  window *w = part->along;
  for (int d = 0; d < 2; d++)
    w[d] = choose_window(&axes[d], d == 0 && part->frame->unit == UNIT_DEGREES, span.low[d], span.high[d]);
  w[2] = (window){.count = axes[2].count > 0 ? axis_nodes_to(&axes[2], r->deepest) : 1};
  TRY(grid_create(r->path, (int64_t[]){w[0].count, w[1].count, w[2].count}, part->components, part->nodes, err));
  for (int d = 0; d < 3; d++) {
    for (int64_t i = 0; i < w[d].count && axes[d].count > 0; i++)
      part->nodes->axes[d].at[i] = axes[d].at[window_node(&w[d], i)] + 360 * (double)turns_of(&w[d], i);
  }
  return OK;
}
