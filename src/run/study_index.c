/* The table of a study's members. */
#include "run/study_parts.h"

#include "folder/csv.h"
#include "folder/output_file.h"
#include "setup/event_catalogue.h"
#include "text/utc.h"

#include <inttypes.h>
#include <math.h>

file_path study_index_name(const study *s) {
  file_path name;
  snprintf(name.text, sizeof name.text, "%s.csv", s->noun);
  return name;
}

static void print_number(FILE *file, double value) {
  fputc(',', file);
  if (!isnan(value)) fprintf(file, "%.10g", value);
}

static void print_event(FILE *file, const model *m, int64_t event) {
  const event_facts e = event_catalogue_describe(m, event);
  fprintf(file, ",%s", utc_text_of(e.origin_time).text);
  const double numbers[] = {e.longitude, e.latitude, e.x, e.y, e.depth, e.moment > 0 ? e.moment : NAN};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) print_number(file, numbers[i]);
  print_number(file, e.moment > 0 ? round(1000 * magnitude_of_moment(e.moment)) / 1000 : NAN);
  fprintf(file, ",%" PRId64, m->sharing.catalogue->events[event].parts);
}

static void print_index(FILE *file, const void *context) {
  const study *s = context;
  fprintf(file, "number,name,folder,status%s\n",
          s->has_events ? ",origin_time,longitude,latitude,x,y,depth,moment,magnitude,parts" : "");
  for (int64_t i = 0; i < s->plan.count; i++) {
    const study_member *m = &s->members[i];
    fprintf(file, "%" PRId64 ",", i + 1);
    csv_print_name(file, m->name);
    fprintf(file, ",%s/%s,%s", s->noun, m->folder, m->is_done ? "done" : "unfinished");
    if (s->has_events) print_event(file, &s->basis.model, i);
    fputc('\n', file);
  }
}

status study_write_index(const study *s, error *err) {
  return output_replace(NULL, folder_path(s->folder), study_index_name(s).text, print_index, s, err);
}
