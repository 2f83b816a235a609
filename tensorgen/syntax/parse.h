/* Reads a .tg source into a tree. Includes are left for the checker, which knows the parameters. */
#pragma once

#include "syntax/tree.h"

const node *parse_file(context *c, const source *file); /* A BLOCK. */
