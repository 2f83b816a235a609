/* Stands in for commands.c and run.c in a build without the file formats. */
#include "commands.h"

const command file_commands[] = {{0}};

status command_run(int argc, char **argv, const comm *ranks, error *err) {
  (void)argc, (void)argv, (void)ranks;
  return fail(err, BAD_INPUT, "this build has only 'seissolc proxy'; to run a config, build with -DSEISSOLC_IO=ON");
}

void command_take_card(int argc, char **argv) { (void)argc, (void)argv; }
