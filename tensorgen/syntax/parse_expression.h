/* The grammar of expressions, for the parser of statements. */
#pragma once

#include "syntax/lexer.h"
#include "syntax/tree.h"

node *parse_expression(lexer *l);
node *parse_name(lexer *l);
node *parse_access(lexer *l);

/* items = (item ("," item)*)? close, where an item is an expression or a range. The opening bracket is behind. */
node *parse_items(lexer *l, const char *close);

/* range = NAME "in" expression ".." expression */
node *parse_range(lexer *l);
