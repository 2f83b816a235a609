/* The components that take only some points, and change nothing. */
#include "seissol/easi_parts.h"

#include <math.h>

static status read_groups(builder *b, component *c, const name_list *in, name_list *out) {
  (void)in, (void)out;
  const node *groups = NULL;
  TRY(easi_key(b, c, "groups", NODE_EMPTY, &groups));
  c->count = groups->kind == NODE_LIST ? groups->count : 1;
  TRY(easi_reserve(b, c, c->count));
  if (groups->kind == NODE_LIST) return easi_numbers(b, groups, c->count, c->numbers);
  return easi_number(b, groups, groups->text, c->numbers);
}

static bool has_group(const component *c, const visit *v, const double *in) {
  (void)in;
  for (int64_t i = 0; i < c->count; i++) {
    if (c->numbers[i] == v->group) return true;
  }
  return false;
}

/* The numbers are the two limits of each input. */
static status read_cuboid(builder *b, component *c, const name_list *in, name_list *out) {
  (void)out;
  const node *limits = NULL;
  TRY(easi_key(b, c, "limits", NODE_MAP, &limits));
  TRY(easi_reserve(b, c, 2 * in->count));
  for (int i = 0; i < 2 * in->count; i++) c->numbers[i] = i % 2 == 0 ? -INFINITY : INFINITY;
  for (const node *span = limits->first; span != NULL; span = span->next) {
    int i = 0;
    TRY(easi_input(b, span, span->key, in, &i));
    TRY(easi_numbers(b, span, 2, c->numbers + 2 * i));
  }
  return OK;
}

static bool is_in_cuboid(const component *c, const visit *v, const double *in) {
  (void)v;
  bool inside = true;
  for (int i = 0; i < c->inputs; i++) inside &= in[i] >= c->numbers[2 * i] && in[i] <= c->numbers[2 * i + 1];
  return inside;
}

/* The numbers are the centre and the radius. */
static status read_sphere(builder *b, component *c, const name_list *in, name_list *out) {
  (void)out;
  const node *radius = NULL, *centre = NULL;
  TRY(easi_key(b, c, "radius", NODE_SCALAR, &radius));
  TRY(easi_key(b, c, "centre", NODE_MAP, &centre));
  if (centre->count != in->count) return refuse(b->err, centre, "give each of its %d inputs", in->count);
  TRY(easi_reserve(b, c, in->count + 1));
  for (const node *n = centre->first; n != NULL; n = n->next) {
    int i = 0;
    TRY(easi_input(b, n, n->key, in, &i));
    TRY(easi_number(b, n, n->text, &c->numbers[i]));
  }
  return easi_number(b, radius, radius->text, &c->numbers[in->count]);
}

static bool is_in_sphere(const component *c, const visit *v, const double *in) {
  (void)v;
  double square = 0;
  for (int i = 0; i < c->inputs; i++) square += (in[i] - c->numbers[i]) * (in[i] - c->numbers[i]);
  return square <= c->numbers[c->inputs] * c->numbers[c->inputs];
}

const component_kind easi_filters[] = {
    {.tag = "!Any"},
    {.tag = "!IdentityMap"},
    {.tag = "!GroupFilter", .read = read_groups, .takes = has_group},
    {.tag = "!AxisAlignedCuboidalDomainFilter", .read = read_cuboid, .takes = is_in_cuboid},
    {.tag = "!SphericalDomainFilter", .read = read_sphere, .takes = is_in_sphere},
    {0}};
