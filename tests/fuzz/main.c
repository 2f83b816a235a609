/* usage: test_fuzz [ROUNDS [FIRST_SEED [TARGET]]]
 *
 * Gives each reader damaged copies of a valid file. It must take them, or refuse them as bad input with a message, and
 * neither crash, leak nor hang. After a failure the file that caused it is in the folder that the first line names. */
#include "mutate.h"
#include "targets.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_ROUNDS = 20, HANG_SECONDS = 120 };

static bool load(const char *path, bytes *out) {
  FILE *file = fopen(path, "rb");
  if (file == NULL) return false;
  out->size = fread(out->data, 1, MOST_BYTES, file);
  return fclose(file) == 0 && out->size < MOST_BYTES;
}

static status try(const target *t, const bytes *contents, error *err) {
  FILE *file = fopen(t->file, "wb");
  const bool written = file != NULL && fwrite(contents->data, 1, contents->size, file) == contents->size;
  if (file == NULL || fclose(file) != 0 || !written) return fail(err, FAILED, "cannot write %s", t->file);
  err->message[0] = '\0';
  alarm(HANG_SECONDS);
  return t->read(t, err);
}

static bool fuzz(const target *t, long rounds, long first_seed, long *refused) {
  static bytes valid, damaged;
  error err = {{0}};
  long taken = 0;
  printf("%-18s", t->name);
  fflush(stdout);
  if (!load(t->file, &valid)) {
    printf("%s cannot be read\n", t->file);
    return false;
  }
  for (long seed = first_seed; seed < first_seed + rounds; seed++) {
    damaged.size = valid.size;
    memcpy(damaged.data, valid.data, valid.size);
    mutate(&damaged, (uint64_t)seed);
    const status st = try(t, &damaged, &err);
    taken += st == OK;
    if (st == OK || (st == BAD_INPUT && err.message[0] != '\0')) continue;
    printf("seed %ld gives status %d: %s\n", seed, st, err.message);
    return false;
  }
  const bool is_taken = try(t, &valid, &err) == OK;
  if (is_taken) {
    printf("%ld of %ld taken\n", taken, rounds);
  } else {
    printf("the valid file is refused: %s\n", err.message);
  }
  *refused += rounds - taken;
  return is_taken;
}

int main(int argc, char **argv) {
  const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_ROUNDS;
  const long first_seed = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
  char folder[] = "/tmp/seissolc-fuzz-XXXXXX", command[sizeof folder + 16];
  if (mkdtemp(folder) == NULL || chdir(folder) != 0 || system("cp '" SOURCE_DIR "'/tests/fuzz/seeds/* .") != 0)
    return 1;
  printf("in %s\n", folder);
  if (!targets_prepare()) return 1;
  long refused = 0;
  for (const target *t = targets; t->name != NULL; t++) {
    if (argc > 3 && strcmp(argv[3], t->name) != 0) continue;
    if (!fuzz(t, rounds, first_seed, &refused)) return 1;
  }
  if (refused == 0) puts("no file was refused, so none was damaged or read; check ROUNDS and TARGET");
  snprintf(command, sizeof command, "rm -r %s", folder);
  return system(command) != 0 || refused == 0;
}
