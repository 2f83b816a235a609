/* Damages the programs that we ship, a few tokens at a time. The compiler must accept each result or refuse it
 * properly. TENSORGEN_MUTATIONS in the environment asks for a longer run. */
#include "compiling.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

CompilerSuite(mutations);

enum { MAX_FILES = 64, MAX_TEXT = 1 << 16, DEFAULT_MUTATIONS = 60 };

typedef struct span {
  int start, length;
} span;

static int draw(int limit) { return (int)(lrand48() % limit); }
static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* A word or one other character, outside comments. */
static span some_token(const char *text) {
  for (;;) {
    span s = {draw((int)strlen(text)), 1};
    int line = s.start;
    while (line > 0 && text[line - 1] != '\n' && text[line] != '#') line--;
    if (text[line] == '#' || isspace((unsigned char)text[s.start])) continue;
    if (!in_word(text[s.start])) return s;
    while (s.start > 0 && in_word(text[s.start - 1])) s.start--;
    while (in_word(text[s.start + s.length])) s.length++;
    return s;
  }
}

static int class_of(char c) { return isdigit((unsigned char)c) ? 0 : in_word(c) ? 1 : 2; }

/* Most changes put like for like, so that they get past the parser. */
static void mutate(char text[MAX_TEXT]) {
  static char changed[MAX_TEXT];
  const span old = some_token(text);
  const int choice = draw(10);
  span new = choice == 0 ? (span){0} : some_token(text);
  while (choice > 1 &&
         (class_of(text[new.start]) != class_of(text[old.start]) || (new.length == 1) != (old.length == 1))) {
    new = some_token(text);
  }
  snprintf(changed, MAX_TEXT, "%.*s%.*s%s", old.start, text, new.length, text + new.start,
           text + old.start + old.length);
  memcpy(text, changed, strlen(changed) + 1);
}

static bool accepts(compile_request request, int round) {
  static const char *const backends[] = {"simd", "cuda", "libxsmm", "reference"};
  request.backend = backends[round % COUNT_OF(backends)];
  const char *error = try_to_compile(request).error;
  if (error == NULL) return true;
  cr_assert(strstr(error, "no param named") != NULL ||
                (strstr(error, ".tg:") != NULL && error[strlen(error) - 1] == '^'),
            "round %d: %s", round, error);
  cr_assert_null(strstr(error, "tensorgen is at fault"), "round %d: %s", round, error);
  return false;
}

static void damage(const char *folder, const char *root, const parameter *parameters, int count) {
  /* A program may include files of another folder. */
  cr_assert_eq(system(formatted("for f in %s tensorgen/examples; do mkdir -p $f && cp -R '%s'/$f/. $f || exit; done",
                                folder, SOURCE_DIR)),
               0);

  compile_request request = request_for(NULL);
  request.path = formatted("%s/%s", folder, root);
  request.parameters = parameters;
  request.parameter_count = count;
  context *c = fresh_context();
  cr_assert_null(compile(c, &request).error);
  const char *names[MAX_FILES], *texts[MAX_FILES];
  int files = 0;
  for (const source *s = source_list(c); s != NULL && files < MAX_FILES; s = s->next) {
    names[files] = formatted("%s", s->path);
    texts[files++] = read_text(s->path);
  }

  const char *asked = getenv("TENSORGEN_MUTATIONS");
  const int rounds = asked != NULL ? (int)strtol(asked, NULL, 10) : DEFAULT_MUTATIONS;
  int accepted = 0;
  srand48(1);
  for (int round = 0; files > 0 && round < rounds; round++) {
    static char text[MAX_TEXT];
    const int file = draw(files);
    snprintf(text, sizeof text, "%s", texts[file]);
    for (int n = draw(4) / 3; n >= 0; n--) mutate(text);
    write_text(names[file], text);
    accepted += accepts(request, round);
    write_text(names[file], texts[file]);
  }
  cr_log_info("%s: %d of %d accepted", root, accepted, rounds);
  cr_expect(0 < accepted && accepted < rounds, "the changes must reach both the refusals and the passes");
}

Test(mutations, of_the_waves) { damage("kernels", "waves.tg", (parameter[]){{"order", 2}, {"adjoints", 1}}, 2); }
Test(mutations, of_the_points) { damage("kernels", "points.tg", &(parameter){"order", 2}, 1); }
Test(mutations, of_the_modal_example) { damage("tensorgen/examples", "modal.tg", &(parameter){"order", 2}, 1); }
Test(mutations, of_the_spectral_example) { damage("tensorgen/examples", "spectral.tg", &(parameter){"degree", 2}, 1); }
Test(mutations, of_the_bounds_example) { damage("tensorgen/examples", "bounds.tg", NULL, 0); }
Test(mutations, of_the_gradient_example) { damage("tensorgen/examples", "gradient.tg", NULL, 0); }
Test(mutations, of_conditions) { damage("tests/tensorgen", "conditions.tg", NULL, 0); }
Test(mutations, of_the_corners_of_adjoints) { damage("tests/tensorgen", "corners.tg", NULL, 0); }
