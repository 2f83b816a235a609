#include "provenance/config_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_KEYS_IN_A_LINE = 6 };

static bool needs_quotes(const char *text) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";
  return text[0] == '\0' || text[strspn(text, plain)] != '\0' || strcmp(text, "-") == 0 ||
         strcasecmp(text, "null") == 0;
}

static void print_scalar(FILE *file, const char *text) {
  if (!needs_quotes(text)) {
    fputs(text, file);
    return;
  }
  fputc('"', file);
  tree_write_escaped(file, text);
  fputc('"', file);
}

static bool fits_a_line(const node *n) {
  for (const node *child = n->first; child != NULL; child = child->next) {
    if (child->count > 0) return false;
  }
  return n->kind != NODE_MAP || n->count <= MOST_KEYS_IN_A_LINE;
}

static void print_key(FILE *file, const node *child) {
  print_scalar(file, child->key);
  fputc(':', file);
}

static void print_line(FILE *file, const node *n) {
  if (n->kind == NODE_EMPTY) fputs("null", file);
  if (n->kind == NODE_SCALAR) print_scalar(file, n->text);
  if (n->kind != NODE_LIST && n->kind != NODE_MAP) return;
  fputc(n->kind == NODE_MAP ? '{' : '[', file);
  for (const node *child = n->first; child != NULL; child = child->next) {
    if (n->kind == NODE_MAP) {
      print_key(file, child);
      fputc(' ', file);
    }
    print_line(file, child);
    if (child->next != NULL) fputs(", ", file);
  }
  fputc(n->kind == NODE_MAP ? '}' : ']', file);
}

/* Its first line has been indented already. */
static void print_block(FILE *file, const node *n, int indent) {
  for (const node *child = n->first; child != NULL; child = child->next) {
    if (child != n->first) fprintf(file, "%*s", indent, "");
    if (n->kind == NODE_MAP) {
      print_key(file, child);
    } else {
      fputc('-', file);
    }
    if (fits_a_line(child)) {
      fputc(' ', file);
      print_line(file, child);
      fputc('\n', file);
    } else {
      if (n->kind == NODE_MAP) fprintf(file, "\n%*s", indent + 1, "");
      fputc(' ', file);
      print_block(file, child, indent + 2);
    }
  }
}

char *config_text(const node *config) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&text, &size);
  if (file == NULL) return NULL;
  print_block(file, config, 0);
  const bool failed = ferror(file) != 0;
  if (fclose(file) == 0 && !failed) return text;
  free(text);
  return NULL;
}
