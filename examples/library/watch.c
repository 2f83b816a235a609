/* usage: watch CONFIG.yaml FOLDER X Y Z
 *
 * Runs a config, and prints the velocity at one point after each tenth of the run. */
#include <seissolc.h>

#include <stdio.h>
#include <stdlib.h>

static void warn(void *context, seissolc_event event, const char *text) {
  (void)context;
  if (event == SEISSOLC_WARNING) fprintf(stderr, "warning: %s\n", text);
}

static seissolc_status watch(seissolc_job *job, const double point[3]) {
  seissolc_status status = seissolc_advance(job, 0);
  for (int tenth = 1; tenth <= 10 && status == SEISSOLC_OK; tenth++) {
    double v[3];
    status = seissolc_advance(job, tenth * seissolc_number(job, "end_time") / 10);
    if (status == SEISSOLC_OK) status = seissolc_points(job, "velocity", 1, point, v);
    if (status == SEISSOLC_OK) printf("t = %.3f s: %g %g %g m/s\n", seissolc_number(job, "time"), v[0], v[1], v[2]);
  }
  return status == SEISSOLC_OK ? seissolc_run(job) : status;
}

int main(int argc, char **argv) {
  if (argc != 6) {
    fputs("usage: watch CONFIG.yaml FOLDER X Y Z\n", stderr);
    return SEISSOLC_BAD_INPUT;
  }
  const double point[3] = {strtod(argv[3], NULL), strtod(argv[4], NULL), strtod(argv[5], NULL)};
  seissolc_job *job = seissolc_create(argv[1]);
  if (job == NULL) return SEISSOLC_FAILED;
  seissolc_listen(job, warn, NULL);
  seissolc_status status = seissolc_option(job, "output", argv[2]);
  if (status == SEISSOLC_OK) status = watch(job, point);
  if (status != SEISSOLC_OK) fprintf(stderr, "error: %s\n", seissolc_message());
  seissolc_destroy(job);
  return (int)status;
}
