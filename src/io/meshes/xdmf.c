#include "meshes/xdmf.h"

#include "base/numbers.h"
#include "text/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* XML's entities, and the character that each stands for. */
static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
static const char ESCAPED[] = "&<>\"'";

static void unescape(char *text) {
  for (; *text; text++)
    for (int i = 0; i < COUNT_OF(ENTITIES); i++) {
      const size_t length = strlen(ENTITIES[i]);
      if (strncmp(text, ENTITIES[i], length) != 0) continue;
      *text = ESCAPED[i];
      memmove(text + 1, text + length, strlen(text + length) + 1);
      break;
    }
}

static void write_escaped(FILE *stream, const char *text) {
  for (; *text; text++) {
    const char *found = strchr(ESCAPED, *text);
    if (found)
      fputs(ENTITIES[found - ESCAPED], stream);
    else
      fputc(*text, stream);
  }
}

/* The first `wanted` outside comments, or NULL. */
static const char *find(const char *text, const char *wanted) {
  const size_t length = strlen(wanted);
  for (; text && *text; text = strncmp(text, "<!--", 4) == 0 ? strstr(text, "-->") : text + 1)
    if (strncmp(text, wanted, length) == 0) return text;
  return NULL;
}

status xdmf_find_puml(const char *path, const char *text, char **out, error *err) {
  *out = NULL;
  const char *end = find(find(text, "<Topology"), ":/connect");
  if (!end)
    return fail_at(err, BAD_INPUT, path, 0,
                   "the Topology does not point to FILE:/connect, so this is not the XDMF file of a PUML mesh; name "
                   "the mesh's .h5 file instead");
  const char *name = end;
  while (name > text && name[-1] != '>') name--;
  while (isspace((unsigned char)*name)) name++;
  char *target = strndup(name, (size_t)(end - name));
  if (!target) return fail_memory(err);
  unescape(target);
  *out = path_beside(path, target);
  free(target);
  return *out ? OK : fail_memory(err);
}

static void write_item(FILE *stream, const char *type, int bytes, local_index rows, const char *columns,
                       const char *name, const char *dataset) {
  fprintf(stream, "        <DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%d\" Dimensions=\"%d%s\">", type,
          bytes, rows, columns);
  write_escaped(stream, name);
  fprintf(stream, ":/%s</DataItem>\n", dataset);
}

void xdmf_write(FILE *stream, const char *name, const mesh *m, bool with_boundary) {
  fputs("<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n  <Domain>\n    <Grid Name=\"mesh\" GridType=\"Uniform\">\n",
        stream);
  fprintf(stream, "      <Topology TopologyType=\"Tetrahedron\" NumberOfElements=\"%d\">\n", m->cell_count);
  write_item(stream, "Int", sizeof(int64_t), m->cell_count, " 4", name, "connect");
  fputs("      </Topology>\n      <Geometry GeometryType=\"XYZ\">\n", stream);
  write_item(stream, "Float", sizeof(double), m->vertex_count, " 3", name, "geometry");
  fputs("      </Geometry>\n      <Attribute Name=\"group\" Center=\"Cell\">\n", stream);
  write_item(stream, "Int", sizeof(int32_t), m->cell_count, "", name, "group");
  if (with_boundary) {
    fputs("      </Attribute>\n      <Attribute Name=\"boundary\" Center=\"Cell\">\n", stream);
    write_item(stream, "Int", sizeof(int32_t), m->cell_count, "", name, "boundary");
  }
  fputs("      </Attribute>\n    </Grid>\n  </Domain>\n</Xdmf>\n", stream);
}
