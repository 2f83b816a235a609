/* The members of a study: their names, their folders, and the marks of those that are finished. */
#include "run/study_parts.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "folder/output_file.h"
#include "setup/event_catalogue.h"
#include "text/text.h"
#include "json/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define MARK "finished.json"
enum { MARK_VERSION = 1, LONGEST_STEM = 100 };

status study_add_member(study *s, const char *name, uint64_t hash, error *err) {
  study_member *members = alloc_grow(s->members, &s->capacity, s->plan.count + 1, sizeof *members);
  if (members == NULL) return fail_memory(err);
  s->plan.members = s->members = members;
  char *text = NULL;
  TRY(text_copy_as_utf8(name, &text, err));
  study_member *m = &members[s->plan.count++];
  *m = (study_member){.hash = hash};
  size_t length = strnlen(text, MEMBER_MAX_NAME);
  while (text_continues_letter(text[length])) length--;
  for (size_t i = 0; i < length; i++)
    m->name[i] = (char)((unsigned char)text[i] < ' ' || text[i] == '\x7f' ? ' ' : text[i]);
  if (length == 0) snprintf(m->name, sizeof m->name, "%" PRId64, s->plan.count);
  free(text);
  return OK;
}

status study_add_events(study *s, error *err) {
  const event_catalogue *c = s->basis.model.sharing.catalogue;
  if (c == NULL)
    return refuse(err, node_find(s->options.run.config->root, "sources"), "a study needs a file with 'event: each'");
  s->has_events = true;
  for (int64_t i = 0; i < c->count; i++)
    TRY(study_add_member(s, c->events[i].first->name, event_catalogue_hash(c, i), err));
  return OK;
}

static bool is_plain(char c, bool is_first) {
  const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
  return is_letter || (c >= '0' && c <= '9') || (!is_first && (c == '.' || c == '-' || c == '+'));
}

/* A long name keeps its end, where identifiers differ. */
static void make_stem(study_member *m) {
  const size_t length = strlen(m->name);
  const char *from = m->name + (length > LONGEST_STEM ? length - LONGEST_STEM : 0);
  while (text_continues_letter(*from)) from++;
  for (int i = 0; from[i] != '\0'; i++) m->folder[i] = (char)(is_plain(from[i], i == 0) ? from[i] : '_');
}

static int by_folder(const void *left, const void *right) {
  const study_member *a = *(study_member *const *)left, *b = *(study_member *const *)right;
  const int order = strcasecmp(a->folder, b->folder);
  return order != 0 ? order : compare_int64(a - b, 0);
}

/* No stem has a tilde, so those that get one differ from all others. The first of a name stays as it is. */
status study_name_folders(study *s, error *err) {
  const int64_t count = s->plan.count;
  study_member **sorted = (study_member **)alloc_array(count, sizeof(study_member *));
  if (sorted == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) make_stem(sorted[i] = &s->members[i]);
  qsort((void *)sorted, (size_t)count, sizeof(study_member *), by_folder);
  for (int64_t i = count - 1; i > 0; i--) {
    study_member *m = sorted[i];
    if (strcasecmp(m->folder, sorted[i - 1]->folder) == 0)
      text_append(m->folder, sizeof m->folder, "~%" PRId64, (int64_t)(m - s->members) + 1);
  }
  free((void *)sorted);
  return OK;
}

file_path study_member_path(const study *s, int64_t member) {
  return path_in(path_in(folder_name(s->folder).text, s->noun).text, s->members[member].folder);
}

/* What a mark says of its member's input. JSON's numbers are too short for these words. */
typedef struct stamp {
  uint64_t words[1 + SIGNATURE_WORDS];
} stamp;

static stamp stamp_of(const study *s, int64_t member) {
  stamp out = {{hash_word(s->keys, s->members[member].hash)}};
  memcpy(out.words + 1, s->setting.words, sizeof s->setting.words);
  return out;
}

static void print_mark(FILE *file, const void *context) {
  const stamp *own = context;
  fprintf(file, "{\"format_version\": %d, \"input\": [", MARK_VERSION);
  for (int i = 0; i < COUNT_OF(own->words); i++)
    fprintf(file, "%s\"%016" PRIx64 "\"", i > 0 ? ", " : "", own->words[i]);
  fputs("]}\n", file);
}

status study_mark_done(const study *s, int64_t member, error *err) {
  const stamp own = stamp_of(s, member);
  return output_replace(NULL, study_member_path(s, member).text, MARK, print_mark, &own, err);
}

static bool is_mark_of(const study *s, int64_t member, const cJSON *mark) {
  const cJSON *input = cJSON_GetObjectItem(mark, "input");
  stamp found = {{0}};
  for (int i = 0; i < COUNT_OF(found.words); i++) {
    const char *word = cJSON_GetStringValue(cJSON_GetArrayItem(input, i));
    found.words[i] = word != NULL ? strtoull(word, NULL, 16) : 0;
  }
  signature setting;
  memcpy(setting.words, found.words + 1, sizeof setting.words);
  return found.words[0] == stamp_of(s, member).words[0] && signatures_agree(&setting, &s->setting);
}

status study_read_marks(study *s, error *err) {
  for (int64_t i = 0; i < s->plan.count; i++) {
    if (s->members[i].is_done) continue;
    const file_path folder = study_member_path(s, i), path = path_in(folder.text, MARK);
    if (access(path.text, F_OK) != 0) continue;
    cJSON *mark = NULL;
    TRY(json_load(path.text, &mark, err));
    s->members[i].is_done = is_mark_of(s, i, mark);
    cJSON_Delete(mark);
    if (s->members[i].is_done) continue;
    return fail_at(err, BAD_INPUT, folder.text, 0,
                   "these results are from another config, mesh, materials, receivers or event; give that input (its "
                   "config is in as_run/config.yaml there), or run without --restart to start again");
  }
  return OK;
}
