/* A large box takes minutes to mesh, so the caller hears first how many cells are coming, and what asks for them. */
#include "setup/box_request.h"

#include "mesher/mesher.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>

static const double MANY_CELLS = 1e6;

static double cells_of_group(const mesh_sample *s, int32_t group) {
  double cells = 0;
  for (const sampled_cell *c = s->cells; c < s->cells + s->count; c++) cells += c->group == group ? c->weight : 0;
  return cells;
}

static int32_t largest_group(const layered_box *b, const mesh_sample *s, double *cells) {
  int32_t group = b->layers[0].group;
  *cells = 0;
  for (const box_layer *layer = b->layers; layer < b->layers + b->layer_count; layer++) {
    const double own = cells_of_group(s, layer->group);
    if (own <= *cells) continue;
    *cells = own;
    group = layer->group;
  }
  return group;
}

static void tighten(fineness *all, fineness one) {
  all->frequency = fmax(all->frequency, one.frequency);
  if (one.size > 0) all->size = fmin(all->size, one.size);
}

/* The most that the config asks for anywhere in a group. The size is infinite if it gives none. */
static fineness demand_of_group(const layered_box *b, int32_t group) {
  fineness all = {.size = INFINITY};
  for (const box_layer *layer = b->layers; layer < b->layers + b->layer_count; layer++) {
    if (layer->group != group) continue;
    tighten(&all, layer->cells);
    for (const box_region *r = b->regions; r < b->regions + b->region_count; r++)
      if (!r->is_optional && box_region_holds_in(r, layer)) tighten(&all, r->cells);
  }
  return all;
}

static void tell(const model *m, const layered_box *b, const mesh_sample *s) {
  double cells = 0;
  const int32_t group = largest_group(b, s, &cells);
  const fineness asked = demand_of_group(b, group);
  const bool has_size = isfinite(asked.size);
  char text[400] = "";
  text_append(text, sizeof text, "about %.*f million cells; %.0f%% are in group %d, for ", s->total < 1e7,
              1e-6 * s->total, 100 * cells / s->total, group);
  if (has_size) text_append(text, sizeof text, "a size of %.4g m%s", asked.size, asked.frequency > 0 ? " and " : "");
  if (asked.frequency > 0) text_append(text, sizeof text, "%.3g Hz", asked.frequency);
  if (m->meshing.follows_band && asked.frequency == b->band)
    text_append(text, sizeof text, ", the top of the sources' band; a 'low_pass' or a box's 'frequency' lowers that");
  if (b->fault.size > 0) text_append(text, sizeof text, "; the fault's size is %.4g m", b->fault.size);
  m->meshing.listener.hear(m->meshing.listener.context, text);
}

void box_give_notice(const model *m, const layered_box *b) {
  if (m->meshing.listener.hear == NULL || comm_rank(m->problem.ranks) != 0 || model_is_stand_in(m)) return;
  mesh_sample sample = {0};
  error unused; /* The mesher will refuse it too. */
  if (mesher_sample(b, INFINITY, &sample, &(padding){0}, &unused) == OK && sample.total > MANY_CELLS)
    tell(m, b, &sample);
  free(sample.cells);
}
