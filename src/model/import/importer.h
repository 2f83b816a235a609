/* What the steps of an import share. Private to this module. */
#pragma once

#include "mesh/mesh.h"
#include "seissol/easi.h"

#include <stdio.h>

enum { NO_GROUP = -1 }; /* One that no easi file names. */

#define NAMED_BUT_BROKEN "The config names this file, but will not run on it as it is"

typedef struct named_easi {
  char *path;
  easi_file file; /* Without a root if it could not be read. */
} named_easi;

typedef struct importer {
  node *parameters; /* From namelist_read. */
  const char *destination;
  FILE *config, *omissions, *remarks;
  mesh mesh; /* Zeroed if it could not be read. It stays in SeisSol's axes, as do the easi files. */
  named_easi materials;
  easi_query *material_query; /* NULL if the materials cannot be evaluated. */
  bool turns;      /* SeisSol's z points down, so all that is written is turned upright: see mesh/upright.h. */
  bool attenuates; /* The parameters give a band, so Qp and Qs count. */
  bool has_q;      /* Some material has them. */
  bool has_prestress, has_faults; /* The config has them. */
  error *err;
} importer;

/* A parameter, which is thereby dealt with, or NULL. */
const node *import_take(importer *im, const char *group, const char *name);
bool import_is_taken(const node *parameter);

/* These two leave `out` as it is if the parameter is not there. */
status import_number(importer *im, const char *group, const char *name, double *out);
status import_logical(importer *im, const char *group, const char *name, bool *out);

/* Where a parameter's path, with a suffix, leads. Released with free(); NULL if memory runs out. */
char *import_path(const node *value, const char *suffix);

/* Writes it as the config must have it: in quotes, and leading from the config. */
status import_write_path(importer *im, const char *path);

/* Adds a line, after the node's place, to `omissions` or `remarks`. */
__attribute__((format(printf, 3, 4))) void import_note(FILE *list, const node *place, const char *format, ...);

/* Makes an omission of BAD_INPUT, with the message in im->err and then `consequence`. Any other status stays. */
status import_tolerate(importer *im, status st, const char *consequence);

/* Adds to BAD_INPUT that the set-up is refused, since it would lose this. */
status import_insist(importer *im, status st, const char *what);

/* Reads the file that a parameter names. Release `out` after a failure too. */
status import_read_easi(importer *im, const node *name, named_easi *out);
void import_free_easi(named_easi *e);

/* False too where the file is at fault, which a query then tells. */
bool import_supplies(named_easi *e, const char *parameter);

/* Writes the keys that name the file, and its axes. */
status import_write_easi(importer *im, const named_easi *e);

/* What the easi file gives at a point, with 0 for the rest. The constants run c11, c12, ... c16, c22, ... c66. */
enum { EASI_RHO, EASI_LAMBDA, EASI_MU, EASI_C11, EASI_MATERIAL_VALUES = EASI_C11 + 21 };
typedef struct easi_material {
  double values[EASI_MATERIAL_VALUES];
  bool is_anisotropic;
} easi_material;

status import_material_at(importer *im, int32_t group, const double position[3], easi_material *out);

/* Of Voigt's matrix, from 0. */
double easi_material_constant(const easi_material *m, int row, int column);

/* The first fills in `materials`. The second needs those and the mesh. */
status import_read_materials(importer *im);
bool import_has_air_below(importer *im);

status import_materials(importer *im);
status import_plasticity(importer *im);
status import_faults(importer *im);
status import_sources(importer *im);
status import_outputs(importer *im);

/* Names each parameter that has not been dealt with. */
void import_leftovers(importer *im);
