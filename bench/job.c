/* usage: bench-job check|run CONFIG.yaml [OPTION[=VALUE]]...
 *
 * Does one job through the public header and the shared library, for bench/features. */
#include <seissolc.h>

#include <stdio.h>
#include <string.h>

static seissolc_status give_option(seissolc_job *job, char *word) {
  char *value = strchr(word, '=');
  if (value != NULL) *value++ = '\0';
  return seissolc_option(job, word, value);
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: bench-job check|run CONFIG.yaml [OPTION[=VALUE]]...\n", stderr);
    return SEISSOLC_BAD_INPUT;
  }
  seissolc_job *job = seissolc_create(argv[2]);
  if (job == NULL) return SEISSOLC_FAILED;
  seissolc_status status = SEISSOLC_OK;
  for (int i = 3; i < argc && status == SEISSOLC_OK; i++) status = give_option(job, argv[i]);
  if (status == SEISSOLC_OK) status = strcmp(argv[1], "check") == 0 ? seissolc_check(job) : seissolc_run(job);
  if (status != SEISSOLC_OK) fprintf(stderr, "error: %s\n", seissolc_message());
  seissolc_destroy(job);
  return (int)status;
}
