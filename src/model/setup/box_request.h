/* A config's `mesh.box` on its way to the mesher. Private to the files box_*.c and mesh_box.c. Nothing is collective.
 */
#pragma once

#include "earth/field_data.h"
#include "mesher/layered_box.h"
#include "setup/model.h"

/* Sources with more than this share of all get small cells if a receiver is near. */
enum { BOX_SOURCE_REGIONS = 50 };

typedef struct box_terrain {
  field_data data;
  field height;
} box_terrain;

typedef struct box_request {
  layered_box box; /* It points to the arrays below. */
  box_layer *layers;
  box_region *regions;   /* With room for BOX_SOURCE_REGIONS more. */
  box_terrain *terrains; /* Of each layer. */
  bool top_is_given;     /* By `boundaries`. */
  bool has_terrain_on_top;
} box_request;

/* Reads what the keys say. Release `r` with box_request_free, after a failure too. */
status box_read_keys(const node *config, model *m, box_request *r, error *err);

/* The config's keys of a layer. */
const node *box_layer_keys(const node *config, int layer);

/* Settles what the config leaves open at the top, and which sides are padded. */
status box_choose_sides(const node *config, model *m, box_request *r, error *err);

/* Adds what the materials and the sources ask of the cells. */
status box_choose_sizes(const node *config, model *m, box_request *r, error *err);

/* Once they are chosen. If the box is very large, gives the model a sample of its cells, and makes it coarse. */
status box_stand_in(model *m, box_request *r, error *err);

/* Just before it is meshed. Tells the model's listener if the box has very many cells. */
void box_give_notice(const model *m, const layered_box *b);

/* Before the sizes are chosen. */
status box_describe(const box_request *r, const model *m, box_description *d, error *err);
bool box_descriptions_agree(const box_description *a, const box_description *b);

void box_request_free(box_request *r);
