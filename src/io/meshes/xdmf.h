/* The XDMF file beside a PUML mesh, which lets ParaView open it. */
#pragma once

#include "mesh/mesh.h"

#include <stdio.h>

/* The path of the PUML file that the text of the XDMF file at `path` points to, which the caller frees. All that is
 * read is the name in `<DataItem>FILE:/connect</DataItem>`. */
status xdmf_find_puml(const char *path, const char *text, char **out, error *err);

/* Describes the PUML file of this name, which holds `m`. Its boundary can be shown if it is one number a cell. */
void xdmf_write(FILE *stream, const char *name, const mesh *m, bool with_boundary);
