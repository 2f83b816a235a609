#include "report/report.h"

#include "report/data.h"
#include "report/page.h"
#include "results/output.h"
#include "results/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* With no "<" in it, no text in the data can end its element. */
static void print_page(FILE *file, const void *context) {
  fputs(page_before_data, file);
  for (const char *json = context; *json != '\0';) {
    const size_t plain = strcspn(json, "<");
    fwrite(json, 1, plain, file);
    json += plain;
    if (*json == '\0') break;
    fputs("\\u003c", file);
    json++;
  }
  fputs(page_after_data, file);
}

static status gather(page_data *d, error *err) {
  char *whole = realpath(d->directory, NULL);
  if (whole == NULL)
    return fail_at(err, BAD_INPUT, d->directory, 0, "%s; give the folder of a run's results", strerror(errno));
  data_add_text(d, d->root, "folder", strrchr(whole, '/') + 1);
  free(whole);
  status st = data_add_run(d, err);
  if (st == OK) st = data_add_traces(d, err);
  if (st == OK) st = data_add_maps(d, err);
  if (st != OK) return st;
  if (d->out_of_memory) return fail_memory(err);
  if (cJSON_HasObjectItem(d->root, "about") || cJSON_HasObjectItem(d->root, "traces")) return OK;
  return fail_at(err, BAD_INPUT, d->directory, 0,
                 "has neither " OUTPUT_SUMMARY " nor " OUTPUT_RECEIVERS "; give the folder of a run's results");
}

status report_write(const char *directory, error *err) {
  page_data d = {.directory = directory, .root = cJSON_CreateObject()};
  status st = gather(&d, err);
  char *json = st == OK ? cJSON_PrintUnformatted(d.root) : NULL;
  cJSON_Delete(d.root);
  if (st == OK)
    st = json != NULL ? output_replace(NULL, directory, OUTPUT_REPORT, print_page, json, err) : fail_memory(err);
  cJSON_free(json);
  return st;
}
