/* For check_schema.py: reads a config from each line of standard input, and prints "ok" or the refusal. */
#include "config/config.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char *line = NULL;
  size_t capacity = 0;
  bool written = true;
  while (written && getline(&line, &capacity, stdin) > 0) {
    FILE *file = fopen("line.yaml", "w");
    written = file != NULL && fputs(line, file) >= 0;
    written = file != NULL && fclose(file) == 0 && written;
    tree config = {0};
    error err = {{0}};
    puts(config_read("line.yaml", NULL, 0, &config, &err) == OK ? "ok" : err.message);
    tree_free(&config);
    remove("line.yaml");
  }
  free(line);
  return !written;
}
