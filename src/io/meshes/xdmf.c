/* The XDMF file beside a PUML mesh. All that matters in it is the file name in `<DataItem>FILE:/connect</DataItem>`. */
#include "meshes/mesh_source.h"

#include "text/path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* The first `wanted` outside comments, or NULL. */
static const char *find(const char *text, const char *wanted) {
  const size_t length = strlen(wanted);
  for (; text && *text; text = strncmp(text, "<!--", 4) == 0 ? strstr(text, "-->") : text + 1)
    if (strncmp(text, wanted, length) == 0) return text;
  return NULL;
}

static void unescape(char *text) {
  static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
  for (; *text; text++)
    for (size_t i = 0; i < sizeof entities / sizeof *entities; i++) {
      const size_t length = strlen(entities[i]);
      if (strncmp(text, entities[i], length) != 0) continue;
      *text = "&<>\"'"[i];
      memmove(text + 1, text + length, strlen(text + length) + 1);
      break;
    }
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
  const int folder = *name != '/' ? (int)(path_name(path) - path) : 0;
  if (asprintf(out, "%.*s%.*s", folder, path, (int)(end - name), name) < 0) {
    *out = NULL;
    return fail_memory(err);
  }
  unescape(*out + folder);
  return OK;
}
