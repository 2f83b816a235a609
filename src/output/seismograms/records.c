#include "seismograms/records.h"

#include "folder/folder.h"

#include <stdio.h>

file_path record_path_of(const char *directory, const char *name, const char *ending) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s/" OUTPUT_RECEIVERS "/%s.%s", directory, name, ending);
  return path;
}

file_path sac_path_of(const char *directory, const char *name, int column) {
  char ending[16];
  snprintf(ending, sizeof ending, "%s.sac", column_names[column]);
  return record_path_of(directory, name, ending);
}
