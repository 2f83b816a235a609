/* Steps depend on the sources, so a study that reuses another's gives each member those of its namesake. */
#include "run/study_parts.h"

#include "folder/csv.h"

#include <stdlib.h>
#include <unistd.h>

static status find_first_member(const char *index, file_path *out, error *err) {
  csv_reader *rows = calloc(1, sizeof *rows);
  if (rows == NULL) return fail_memory(err);
  const status st = csv_open(index, rows, err);
  if (st == OK && csv_next(rows)) snprintf(out->text, sizeof out->text, "%s", csv_text(rows, "folder"));
  csv_close(rows);
  free(rows);
  return st;
}

status study_reuse_steps(const study *s, const study_member *member, tree *config, error *err) {
  node *reuse = node_find(node_find(config->root, "time_stepping"), "reuse");
  if (reuse == NULL) return OK;
  char *earlier = config_path(reuse);
  if (earlier == NULL) return fail_memory(err);
  const file_path index = path_in(earlier, study_index_name(s).text);
  free(earlier);
  if (access(index.text, F_OK) != 0) return OK;
  file_path inside = path_in(s->noun, member != NULL ? member->folder : "");
  if (member == NULL) TRY(find_first_member(index.text, &inside, err));
  const file_path path = path_in(reuse->text, inside.text);
  reuse->text = tree_text(config, path.text, strlen(path.text));
  return reuse->text != NULL ? OK : fail_memory(err);
}
