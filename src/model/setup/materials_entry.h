/* One item of `materials`. Private to the files materials*.c. */
#pragma once

#include "earth/medium.h"
#include "physics/anisotropy.h"
#include "physics/attenuation.h"
#include "physics/material.h"
#include "setup/model.h"

enum { OTHER_GROUPS = -1 }; /* The group `others`. It sorts first. */

/* A mesh larger than this is in metres, so it cannot be a model in scaled units. */
enum { LARGEST_SCALED_MESH = 1000 };

/* Counts of cells. It is summed over the ranks as an array of integers. */
typedef struct cell_tally {
  int64_t cells, fluid, lossy;
  int64_t lowered;  /* Those whose qp materials_limit_qp has lowered. */
  int64_t too_fast; /* See material_is_too_fast. */
} cell_tally;

static inline void cell_tally_add(cell_tally *t, const material *stuff) {
  t->cells++;
  t->fluid += material_is_fluid(stuff);
  t->lossy += material_attenuates(stuff);
}

typedef struct material_entry {
  int32_t group;
  const node *keys;
  struct material_entry *source; /* Itself, or the entry that `same_as` names. The rest is set only in a source. */
  medium medium;
  material uniform;                 /* Of a uniform medium, at the reference frequency. */
  double stiffness[STIFFNESS_SIZE]; /* Its cells borrow it, so it is unrelaxed with them. */
  field_data constant;              /* The values of `uniform`. */
  field field; /* Of MATERIAL_VALUES, from `constant` or else from the medium, unless that is computed. */
} material_entry;

/* Where a group's entry is in the table, or -1. */
int64_t materials_index(const model *m, int32_t group);

/* The source of a group's material, or NULL. */
material_entry *materials_find(const model *m, int32_t group);

medium_site materials_site(const node *config, const bounds *box, bool top_is_known, model *m);

/* Not collective. Reads every source, for a mesh within `box`. */
status materials_read_sources(const node *config, const bounds *box, bool top_is_known, model *m, error *err);

/* Sets `uniform`, at the reference frequency, from the key `stiffness` or `thomsen`. */
status materials_read_anisotropy(material_entry *e, const medium_site *site, warnings *notes, error *err);

/* Lowers qp to what the bulk modulus allows, and returns whether that was by more than rounded figures explain. */
bool materials_limit_qp(material *stuff);

/* Collective. Turns the moduli of the slice's cells, `lossy` of which have a Q on all ranks, from those at the
 * reference frequency into those that the solver takes. */
status materials_apply_q(const node *config, const mesh *cells, int64_t lossy, model *m, error *err);

/* Warns that a file's Q is left out, unless the config asks for that. */
void materials_warn_of_unused_q(const node *config, const char *path, model *m);

/* The value that names a file with a material for each cell, or NULL. With one, the table has no entries. */
const node *materials_file_of(const node *config);

/* Not collective. Gives the slice's cells their materials from that file, and counts them. */
status materials_read_file(const node *config, const mesh_slice *s, model *m, cell_tally *counts, error *err);
