/* A checked config as YAML text. */
#pragma once

#include "yaml/tree.h"

/* Has every default and every --set, and reads back as the same. Released with free(); NULL if memory runs out. */
char *config_text(const node *config);
