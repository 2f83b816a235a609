/* The numbers by which a stored mesh knows its box. They are stored, so what goes into them must stay as it is. */
#include "setup/box_request.h"

#include "base/alloc.h"

#include <math.h>

enum {
  BOX_NUMBERS = 6 + 2 * BOX_SIDES,
  LAYER_NUMBERS = 7,
  REGION_NUMBERS = 12,
  FAULT_NUMBERS = 10,
  SURFACE_POINTS = 65
};

/* Numbers may differ by this share, as on another machine. */
static const double ROUNDING = 1e-9;

static void add(box_description *d, int count, const double *numbers) {
  for (int i = 0; i < count; i++) d->numbers[d->count++] = numbers[i];
}

/* A surface is known by three uneven means of its height above the bottom. */
static void add_top(box_description *d, const layered_box *b, const box_layer *layer) {
  double means[3] = {layer->top}, x[SURFACE_POINTS], y[SURFACE_POINTS];
  box_even_planes(b->x[0], b->x[1], SURFACE_POINTS - 1, x);
  box_even_planes(b->y[0], b->y[1], SURFACE_POINTS - 1, y);
  for (int i = 0; i < SURFACE_POINTS * SURFACE_POINTS && layer->surface != NULL; i++) {
    const double height = surface_height(layer->surface, x[i % SURFACE_POINTS], y[i / SURFACE_POINTS]) - b->bottom;
    for (int k = 0; k < 3; k++) means[k] += height * (1 + i % (7 + 4 * k)) / (SURFACE_POINTS * SURFACE_POINTS);
  }
  add(d, 3, means);
}

/* NAN stands for any number. Whether there is air on top is not known if the materials are in a file. */
status box_describe(const box_request *r, const model *m, box_description *d, error *err) {
  const layered_box *b = &r->box;
  const int64_t count =
      BOX_NUMBERS + FAULT_NUMBERS + (int64_t)LAYER_NUMBERS * b->layer_count + (int64_t)REGION_NUMBERS * b->region_count;
  *d = (box_description){.numbers = alloc_array(count, sizeof *d->numbers)};
  if (d->numbers == NULL) return fail_memory(err);
  add(d, 6, (double[]){b->x[0], b->x[1], b->y[0], b->y[1], b->bottom, b->max_aspect});
  for (int side = 0; side < BOX_SIDES; side++) {
    const bool is_known = side != BOX_TOP || r->top_is_given || m->materials.path == NULL;
    add(d, 2, is_known ? (double[]){b->sides[side], b->padded[side]} : (double[]){NAN, NAN});
  }
  for (const box_layer *l = b->layers; l < b->layers + b->layer_count; l++) {
    add(d, 4, (double[]){l->group, l->cells.size, l->cells.frequency, l->min_thickness});
    add_top(d, b, l);
  }
  for (const box_region *g = b->regions; g < b->regions + b->region_count; g++) {
    const double datum = m->materials.path == NULL ? (double)g->datum : NAN; /* That of a depth is the first solid. */
    add(d, 3, g->core.low);
    add(d, 3, g->core.high);
    add(d, 6,
        (double[]){g->radius, g->cells.size, g->cells.frequency, g->grading, datum, g->has_group ? g->group : -1});
  }
  const box_fault *f = &b->fault;
  if (box_has_fault(b))
    add(d, FAULT_NUMBERS,
        (double[]){POINT_VALUES(f->center), f->strike, f->dip, f->length, f->width, f->size, f->grading, f->kind});
  return OK;
}

bool box_descriptions_agree(const box_description *a, const box_description *b) {
  bool agree = a->count == b->count;
  for (int64_t i = 0; i < a->count && agree; i++) {
    const double x = a->numbers[i], y = b->numbers[i];
    agree = isnan(x) || isnan(y) || x == y || fabs(x - y) <= ROUNDING * (1 + fmin(fabs(x), fabs(y)));
  }
  return agree;
}
