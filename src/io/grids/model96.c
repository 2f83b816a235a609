#include "grids/model96.h"

#include <string.h>
#include <strings.h>

/* Lines, from 0. */
enum { MARK, TITLE, SYMMETRY, UNITS, VARIATION = 6, LINES };

static bool starts_with(const char *line, const char *word) {
  return strncasecmp(line + strspn(line, " \t"), word, strlen(word)) == 0;
}

status model96_take_header(const char *path, char *text, bool *found, error *err) {
  char *lines[LINES];
  for (int i = 0; i < LINES; i++) {
    lines[i] = text;
    text += strcspn(text, "\n");
    text += *text == '\n';
  }
  *found = starts_with(lines[MARK], "MODEL") && starts_with(lines[UNITS], "KGS");
  if (!*found) return OK;
  if (!starts_with(lines[SYMMETRY], "ISO"))
    return fail_at(err, BAD_INPUT, path, SYMMETRY + 1, "this model96 file is not ISOTROPIC; give an isotropic one");
  if (starts_with(lines[VARIATION], "VAR")) {
    return fail_at(err, BAD_INPUT, path, VARIATION + 1,
                   "its speeds vary within a layer; give layers of CONSTANT VELOCITY, or a table by depth");
  }
  memset(lines[TITLE], ' ', strcspn(lines[TITLE], "\n"));
  return OK;
}
