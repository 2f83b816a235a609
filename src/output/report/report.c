#include "report/report.h"

#include "folder/folder.h"
#include "folder/output_file.h"
#include "report/page.h"
#include "report/study_page.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With no "<" in it, no text in the data can end its element. */
static void print_page(FILE *file, const void *context) {
  fputs(page_before_data, file);
  for (const char *text = context; *text != '\0';) {
    const size_t plain = strcspn(text, "<");
    fwrite(text, 1, plain, file);
    text += plain;
    if (*text == '\0') break;
    fputs("\\u003c", file);
    text++;
  }
  fputs(page_after_data, file);
}

static status gather(page_data *d, const report_parts *parts, error *err) {
  char *whole = realpath(d->directory, NULL);
  if (whole == NULL)
    return fail_at(err, BAD_INPUT, d->directory, 0, "%s; give the folder of a run's results", strerror(errno));
  data_add_text(d, d->json.root, "folder", strrchr(whole, '/') + 1);
  free(whole);
  TRY(data_add_run(d, err));
  TRY(parts->add(d, err));
  if (d->json.out_of_memory) return fail_memory(err);
  if (cJSON_HasObjectItem(d->json.root, "about") || cJSON_HasObjectItem(d->json.root, "traces")) return OK;
  return fail_at(err, BAD_INPUT, d->directory, 0,
                 "has neither " OUTPUT_SUMMARY " nor " OUTPUT_RECEIVERS "; give the folder of a run's results");
}

/* A run claims the name. Among other results, the page must be one of ours. */
static status check_own_page(const char *directory, error *err) {
  const file_path path = path_in(directory, OUTPUT_REPORT);
  FILE *file = access(path_in(directory, OUTPUT_RUN).text, F_OK) != 0 ? fopen(path.text, "r") : NULL;
  if (file == NULL) return OK;
  char start[1024];
  const size_t length = fread(start, 1, sizeof start - 1, file);
  start[length] = '\0';
  fclose(file);
  if (strstr(start, REPORT_TITLE) != NULL) return OK;
  return fail_at(err, BAD_INPUT, path.text, 0,
                 "this is in the way of the report, and seissolc did not write it; move it");
}

static status compose(page_data *d, const report_parts *parts, char **text, error *err) {
  TRY(gather(d, parts, err));
  TRY(check_own_page(d->directory, err));
  return json_text(&d->json, JSON_COMPACT, text, err);
}

static status write_run_page(const char *directory, const inventory *own, const report_parts *parts, error *err) {
  page_data d = {.directory = directory, .own = *own, .json = json_create()};
  char *text = NULL;
  status st = compose(&d, parts, &text, err);
  json_free(&d.json);
  if (st == OK) st = output_replace(NULL, directory, OUTPUT_REPORT, print_page, text, err);
  free(text);
  return st;
}

status report_write(const char *directory, const report_parts *parts, error *err) {
  inventory own = {0};
  TRY(inventory_read_patterns(directory, &parts->unlisted, &own, err));
  const study_noun noun = study_noun_of(&own);
  if (noun.text[0] == '\0') return write_run_page(directory, &own, parts, err);
  TRY(check_own_page(directory, err));
  return study_page_write(directory, noun.text, parts, err);
}
