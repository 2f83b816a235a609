/* What the kinds of easi's components share. Private to the files easi*.c. */
#pragma once

#include "grids/grid.h"
#include "seissol/easi.h"

enum { EASI_MAX_VALUES = SCRIPT_MAX_NAMES };

typedef struct component component;

/* The parameters that a component is asked for. One that another branch gives has a NULL name. */
typedef struct wishes {
  name_list list;
  int required;
} wishes;

/* Stands for a component's output, if it has only one. */
#define ANY_PARAMETER ""

typedef struct builder {
  easi_file *file;
  easi_query *query;
  bool reads_data;
  int depth;
  bool has_found; /* Some component gives a parameter that it was asked for. */
  error *err;
} builder;

/* The point that is being evaluated. */
typedef struct visit {
  int32_t group;
  error *err;
} visit;

typedef struct component_kind {
  const char *tag;
  /* Reads its keys, and names its outputs in the order in which `map` gives them. They start as the inputs. */
  status (*read)(builder *b, component *c, const name_list *in, name_list *out);
  bool (*takes)(const component *c, const visit *v, const double *in);              /* NULL takes all. */
  status (*map)(const component *c, const visit *v, const double *in, double *out); /* NULL hands the inputs on. */
} component_kind;

struct component {
  const component_kind *kind;
  const node *keys;
  component *first, *next; /* Those that it hands its outputs to. */
  component *made_before;  /* In the query, which owns all. */
  int inputs, outputs;
  /* Each output goes to the next components by the order of the names, and this is its place there. */
  uint8_t place[EASI_MAX_VALUES];
  /* Without components of its own: for each parameter, the place of its value, or else -1. */
  int8_t source[EASI_MAX_VALUES];
  int parameters;
  const char *lacking; /* A required parameter that it does not give. */

  /* As its kind needs them. */
  double *numbers;
  int64_t count;
  int choice;
  component *model;
  const grid *nodes;
  script *scripts[EASI_MAX_VALUES];
};

/* Each ends at a NULL tag. */
extern const component_kind easi_filters[], easi_maps[], easi_grid_maps[], easi_stresses[];

/* For a component that has a model of its own. */
status easi_build(builder *b, const node *keys, const name_list *in, const wishes *wanted, component **out);
status easi_visit(const component *c, const visit *v, const double *in, double *values);
bool easi_takes(const component *c, const visit *v, const double *in);

/* A key that the component must have. NODE_EMPTY stands for any kind. */
status easi_key(const builder *b, const component *c, const char *key, node_kind kind, const node **out);

/* The number in `text`, which may be .inf. */
status easi_number(const builder *b, const node *place, const char *text, double *out);

/* A list of exactly so many. */
status easi_numbers(const builder *b, const node *list, int64_t count, double *out);

/* Makes room for c->numbers. */
status easi_reserve(const builder *b, component *c, int64_t count);

/* The keys of a map, the words of a list, or one word. */
status easi_names(const builder *b, const node *from, name_list *out);

/* Where a name is among the inputs. */
status easi_input(const builder *b, const node *place, const char *name, const name_list *in, int *out);

/* Sets c->choice to the place of the key `interpolation` among the words, which end at NULL. It is 0 without the key.
 */
status easi_interpolation(const builder *b, component *c, const char *const *words);

void easi_grids_free(struct easi_grid *grids);
