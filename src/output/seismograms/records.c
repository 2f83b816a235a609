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

static file_path csv_pattern(void) { return path_in(OUTPUT_RECEIVERS, "*.csv"); }

static file_path sac_pattern(int column) {
  file_path pattern;
  snprintf(pattern.text, sizeof pattern.text, OUTPUT_RECEIVERS "/*.%s.sac", column_names[column]);
  return pattern;
}

void records_list(const recording *what, inventory *list) {
  inventory_add(list, OUTPUT_RECEIVERS "/");
  if (what->has_format[FORMAT_CSV]) inventory_add(list, csv_pattern().text);
  if (what->has_format[FORMAT_HDF5]) inventory_add(list, RECORDS_HDF5);
  if (!what->has_format[FORMAT_SAC]) return;
  for (int c = 0; c < what->width; c++) inventory_add(list, sac_pattern(what->columns[c]).text);
}

bool records_have_csv(const inventory *list) { return inventory_has_pattern(list, csv_pattern().text); }

bool records_have_sac(const inventory *list, int column) {
  return inventory_has_pattern(list, sac_pattern(column).text);
}
