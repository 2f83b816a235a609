#include "report/study_page.h"

#include "folder/csv.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "text/text.h"
#include "text/xdmf.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static const char head[] = "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n" REPORT_TITLE "\n"
                           "<style>body {font-family: system-ui, sans-serif; margin: 2em} "
                           "th, td {padding: 0.2em 0.8em; text-align: left}</style>\n";

study_noun study_noun_of(const inventory *files) {
  study_noun noun = {""};
  for (int i = 0; i < files->count && noun.text[0] == '\0'; i++) {
    const char *slash = strchr(files->patterns[i], '/');
    if (slash == NULL || strcmp(slash + 1, INVENTORY_ANYTHING) != 0) continue;
    text_append(noun.text, sizeof noun.text, "%.*s", (int)(slash - files->patterns[i]), files->patterns[i]);
  }
  return noun;
}

typedef struct study_page {
  const char *directory;
  csv_reader *table;
} study_page;

static bool is_done(const csv_reader *table) { return strcmp(csv_text(table, "status"), "done") == 0; }

/* The user removes a member's folder to run it again, and the index learns of that only then. */
static bool has_folder(const char *directory, const csv_reader *table) {
  return access(path_in(directory, csv_text(table, "folder")).text, F_OK) == 0;
}

/* Whether it names an entry of the members' folder, and so leads nowhere else. */
static bool is_member_folder(const char *folder, const char *noun) {
  const size_t length = strlen(noun);
  if (strncmp(folder, noun, length) != 0 || folder[length] != '/') return false;
  const char *own = folder + length + 1;
  return own[0] != '\0' && own[0] != '.' && strchr(own, '/') == NULL;
}

static status write_member(const char *directory, const char *noun, const csv_reader *table, const report_parts *parts,
                           error *err) {
  const char *folder = csv_text(table, "folder");
  if (!is_member_folder(folder, noun))
    return fail_at(err, BAD_INPUT, table->path, table->row + 2, "names no folder in %s; restore the file", noun);
  return has_folder(directory, table) ? report_write(path_in(directory, folder).text, parts, err) : OK;
}

static void print_link(FILE *file, const char *folder, const char *name) {
  fputs("<a href=\"./", file);
  for (const unsigned char *c = (const unsigned char *)folder; *c != '\0'; c++)
    fprintf(file, isalnum(*c) || strchr("/._-", *c) != NULL ? "%c" : "%%%02X", *c);
  fputs("/" OUTPUT_REPORT "\">", file);
  xml_print_text(file, name);
  fputs("</a>", file);
}

static void print_row(FILE *file, const char *directory, const csv_reader *table) {
  fputs("<tr>", file);
  for (int c = 0; c < CSV_MAX_COLUMNS && table->names[c] != NULL; c++) {
    const char *column = table->names[c];
    fputs("<td>", file);
    if (strcmp(column, "name") == 0 && is_done(table) && has_folder(directory, table)) {
      print_link(file, csv_text(table, "folder"), csv_name(table, column));
    } else {
      xml_print_text(file, csv_name(table, column));
    }
  }
  fputc('\n', file);
}

static void print_page(FILE *file, const void *context) {
  const study_page *page = context;
  csv_reader *table = page->table;
  fprintf(file, "%s<table>\n<tr>", head);
  for (int c = 0; c < CSV_MAX_COLUMNS && table->names[c] != NULL; c++) {
    fputs("<th>", file);
    xml_print_text(file, table->names[c]);
  }
  fputc('\n', file);
  while (csv_next(table)) print_row(file, page->directory, table);
  fputs("</table>\n</html>\n", file);
}

status study_page_write(const char *directory, const char *noun, const report_parts *parts, error *err) {
  file_path path = path_in(directory, noun);
  text_append(path.text, sizeof path.text, ".csv");
  csv_reader table;
  status st = csv_open(path.text, &table, err);
  while (st == OK && csv_next(&table)) {
    if (is_done(&table)) st = write_member(directory, noun, &table, parts, err);
  }
  csv_close(&table);
  if (st == OK) st = csv_open(path.text, &table, err);
  if (st == OK) st = output_replace(NULL, directory, OUTPUT_REPORT, print_page, &(study_page){directory, &table}, err);
  csv_close(&table);
  return st;
}
