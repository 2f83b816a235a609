/* Reads the XDMF file beside a PUML mesh. All that matters in it is the name in `<DataItem>FILE:/connect</DataItem>`.
 */
#include "meshes/mesh_source.h"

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
