/* What the steps of an import share. Private to this module. */
#pragma once

#include "import/easi.h"
#include "mesh/mesh.h"

#include <stdio.h>

typedef struct importer {
  node *parameters; /* From namelist_read. */
  const char *destination;
  FILE *config, *omissions, *remarks;
  mesh mesh;       /* Zeroed if it could not be read. It stays in SeisSol's axes, as does `easi`. */
  easi_file easi;  /* Without a root if it could not be read. */
  bool turns;      /* SeisSol's z points down, so all that is written is turned upright: see mesh/upright.h. */
  bool attenuates; /* The parameters give a band, so Qp and Qs count. */
  bool has_q;      /* Some material has them. */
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

/* The first fills in `easi`. The second needs that and the mesh. */
status import_read_easi(importer *im);
bool import_has_air_below(importer *im);

status import_materials(importer *im);
status import_sources(importer *im);
status import_outputs(importer *im);

/* Names each parameter that has not been dealt with. */
void import_leftovers(importer *im);
