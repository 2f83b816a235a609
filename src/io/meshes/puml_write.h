/* Writes a mesh as PUML, the way that SeisSol reads it, and an XDMF file beside it for ParaView. */
#pragma once

#include "mesh/padding.h"

/* The root attribute `seissolc-format-version`. It rises when anything in the file changes its meaning or goes. */
enum { PUML_FORMAT_VERSION = 1 };

/* The dataset that holds the `padding` of a mesh that has some. */
#define PUML_PADDING "seissolc-padding"

/* Where the XDMF file goes: NAME.xdmf for NAME.h5 or NAME.puml.h5. Refuses a name of another format, and either file if
 * it is there already. Free *out after a failure too. */
status puml_name_xdmf(const char *path, char **out, error *err);

/* Not collective. Cells keep their order. `codes` has one for each side, or is NULL for those of the mesh's boundaries.
 * It writes both files or neither, and replaces none. */
status puml_write(const char *path, const mesh *m, const padding *around, const int32_t *codes, error *err);
