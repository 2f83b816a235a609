/* Reads a config and checks each value, by itself, against the table of keys. What values mean together is for
 * model.h. */
#pragma once

#include "config/keys.h"
#include "yaml/tree.h"

enum { CONFIG_MAX_MIB = 16 };

/* Applies the assignments of --set in order, then checks. Afterwards every required key and every default is in the
 * tree, with its `type` (a key_type) and its `number` or `choice` filled in, and the root's origin is `path`, which is
 * NULL if the assignments have all keys. Release `out` with tree_free, after a failure too. */
status config_read(const char *path, const char *const *assignments, int assignment_count, tree *out, error *err);

/* Applies more assignments to a config, and checks it again. */
status config_change(tree *config, const char *const *assignments, int assignment_count, error *err);

/* A hash of what a checked value says, whatever the order of its keys and the spelling of its numbers. It leaves out
 * the defaults, and the keys named in `skipped`, which ends at a NULL. Files store it, so it must stay as it is. */
uint64_t config_digest(const node *value, const char *const *skipped);

/* The number of a key that is known to be there. */
double config_number(const node *map, const char *key);

/* The same for a key that may be left out, as may `map`. */
double config_number_or(const node *map, const char *key, double absent);

/* The numbers of a list whose length the table fixes. */
void config_numbers(const node *list, double *out);

/* The file or folder that a value names, from the config's folder. Released with free(); NULL if memory runs out. */
char *config_path(const node *value);

/* The same for a file that must be there to read. Release *path after a failure too. */
status config_input(const node *value, char **path, error *err);
