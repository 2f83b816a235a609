/* Reads an XML file into a tree. It never opens the network or another file, and prints nothing. Names are local ones:
 * namespaces are ignored. Every function takes NULL for an element, and then finds nothing. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct xml_element xml_element;

typedef struct xml_file {
  const char *path; /* Borrowed. */
  const xml_element *root;
  void *document;
} xml_file;

/* Whether `path` is a plain file that starts with a tag. */
bool xml_is_file(const char *path);

/* Elements named `unwanted`, which may be NULL, are left empty to save memory. Call xml_free after a failure too. */
status xml_read(const char *path, int max_mib, const char *unwanted, xml_file *out, error *err);

void xml_free(xml_file *file); /* Accepts a zeroed value. */

const char *xml_name(const xml_element *e);
int64_t xml_line(const xml_element *e);

/* The first child of that name, and the next sibling of the same name as `e`; or NULL. */
const xml_element *xml_child(const xml_element *parent, const char *name);
const xml_element *xml_next(const xml_element *e);

/* Without the blanks around it, and cut to fit. "" if there is none. */
typedef struct xml_text {
  char text[512];
} xml_text;

xml_text xml_content(const xml_element *e);
xml_text xml_attribute(const xml_element *e, const char *name);

/* The number in the child of that name. Refuses a missing child, and other text, with the file and the line. */
status xml_number(const xml_file *file, const xml_element *parent, const char *name, double *out, error *err);
