/* Loads the shared case with some settings, on one rank. */
#pragma once

#include "../support/scratch.h"
#include "case.h"

#include "setup/model.h"

#include <math.h>

#define LoadingSuite(name) TestSuite(name, .init = scratch_enter, .fini = loaded_finish)

extern model loaded;

void loaded_finish(void);

/* `settings` ends with NULL. Gives the refusal after "refused: ", or else all warnings, each on a line. */
const char *loaded_outcome(const char *const *settings);

#define outcome_with(...) loaded_outcome((const char *const[]){__VA_ARGS__, NULL})

#define load_quietly(...)                                                                                              \
  do {                                                                                                                 \
    const char *said = outcome_with(__VA_ARGS__);                                                                      \
    cr_assert_str_empty(said, "%s", said);                                                                             \
  } while (0)

/* It must load, with this in a warning. */
#define load_warned(part, ...)                                                                                         \
  do {                                                                                                                 \
    const char *said = outcome_with(__VA_ARGS__);                                                                      \
    cr_assert(strstr(said, "refused: ") == NULL && strstr(said, (part)) != NULL, "no \"%s\" in \"%s\"", (part), said); \
  } while (0)

#define expect_refused(part, ...)                                                                                      \
  do {                                                                                                                 \
    const char *said = outcome_with(__VA_ARGS__);                                                                      \
    cr_expect(strstr(said, "refused: ") == said && strstr(said, (part)) != NULL, "no \"%s\" in \"%s\"", (part), said); \
  } while (0)

void expect_at(const mesh_point *point, double x, double y, double z);
