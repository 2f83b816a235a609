#include "text/xml.h"

#include "text/text.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char BLANKS[] = " \t\r\n";

typedef struct parsing {
  const char *path, *unwanted;
  status st;
  error *err;
} parsing;

static const xmlNode *node_of(const xml_element *e) { return (const xmlNode *)e; }

bool xml_is_file(const char *path) {
  struct stat facts;
  FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
  if (file == NULL) return false;
  char start[256];
  const size_t length = fread(start, 1, sizeof start, file);
  fclose(file);
  size_t i = 0;
  while (i < length && strchr(" \t\r\n\xFE\xFF" TEXT_UTF8_MARK, start[i]) != NULL) i++; /* And UTF-16's zeros. */
  return i < length && start[i] == '<';
}

/* Keeps the first error, of which the others follow. The type of `problem` is const in later versions of libxml2. */
static void note_error(void *context, const void *problem) {
  const xmlError *e = problem;
  parsing *p = ((xmlParserCtxt *)context)->_private;
  if (p->st != OK || e->level != XML_ERR_FATAL) return;
  const char *message = e->message != NULL ? e->message : "";
  p->st = fail_at(p->err, BAD_INPUT, p->path, e->line, "is not well-formed XML, or is cut off: %.*s",
                  (int)strcspn(message, "\n"), message);
}

/* Only a document type can define entities, or name other files. */
static void refuse_type(void *context, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id) {
  (void)public_id;
  (void)system_id;
  parsing *p = ((xmlParserCtxt *)context)->_private;
  p->st = fail_at(p->err, BAD_INPUT, p->path, xmlSAX2GetLineNumber(context),
                  "has a DOCTYPE '%.40s', as a web page has; give a file of data, which has none",
                  name != NULL ? (const char *)name : "");
  xmlStopParser(context);
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
  const xmlParserCtxt *parser = context;
  const parsing *p = parser->_private;
  xmlNode *element = parser->node;
  xmlSAX2EndElementNs(context, name, prefix, uri);
  if (p->unwanted != NULL && strcmp((const char *)name, p->unwanted) == 0) xmlNodeSetContent(element, NULL);
}

static void say_nothing(void *context, const char *format, ...) {
  (void)context;
  (void)format;
}

static status parse(int descriptor, parsing *p, xml_file *out) {
  xmlParserCtxt *parser = xmlNewParserCtxt();
  if (parser == NULL) return fail_memory(p->err);
  parser->_private = p;
  parser->sax->serror = (xmlStructuredErrorFunc)(void (*)(void))note_error;
  parser->sax->internalSubset = refuse_type;
  parser->sax->endElementNs = end_element;
  const xmlGenericErrorFunc printer = xmlGenericError; /* Errors of encoding and of reading go there. */
  void *printer_context = xmlGenericErrorContext;
  xmlSetGenericErrorFunc(NULL, say_nothing);
  out->document =
      xmlCtxtReadFd(parser, descriptor, NULL, NULL, XML_PARSE_NONET | XML_PARSE_NOBLANKS | XML_PARSE_BIG_LINES);
  xmlSetGenericErrorFunc(printer_context, printer);
  xmlFreeParserCtxt(parser);
  out->root = (const xml_element *)xmlDocGetRootElement(out->document);
  if (p->st != OK || out->root != NULL) return p->st;
  return fail_at(p->err, BAD_INPUT, p->path, 0, "cannot be read as XML");
}

status xml_read(const char *path, int max_mib, const char *unwanted, xml_file *out, error *err) {
  *out = (xml_file){.path = path};
  struct stat facts;
  if (stat(path, &facts) == 0 && facts.st_size > (int64_t)max_mib << 20)
    return fail_at(err, BAD_INPUT, path, 0, "is over the limit of %d MiB for such a file", max_mib);
  const int descriptor = open(path, O_RDONLY);
  if (descriptor < 0) return fail_at(err, BAD_INPUT, path, 0, "cannot open: %s", strerror(errno));
  const status st = parse(descriptor, &(parsing){path, unwanted, OK, err}, out);
  close(descriptor);
  return st;
}

void xml_free(xml_file *file) {
  xmlFreeDoc(file->document);
  *file = (xml_file){0};
}

const char *xml_name(const xml_element *e) { return e != NULL ? (const char *)node_of(e)->name : ""; }

int64_t xml_line(const xml_element *e) { return e != NULL ? xmlGetLineNo(node_of(e)) : 0; }

static const xml_element *first_named(const xmlNode *n, const char *name) {
  while (n != NULL && (n->type != XML_ELEMENT_NODE || strcmp((const char *)n->name, name) != 0)) n = n->next;
  return (const xml_element *)n;
}

const xml_element *xml_child(const xml_element *parent, const char *name) {
  return parent != NULL ? first_named(node_of(parent)->children, name) : NULL;
}

const xml_element *xml_next(const xml_element *e) {
  return e != NULL ? first_named(node_of(e)->next, xml_name(e)) : NULL;
}

/* Frees `owned`, which may be NULL. */
static xml_text trimmed(xmlChar *owned) {
  xml_text out = {""};
  if (owned == NULL) return out;
  const char *text = (const char *)owned;
  text_append(out.text, sizeof out.text, "%s", text + strspn(text, BLANKS));
  xmlFree(owned);
  for (size_t end = strlen(out.text); end > 0 && strchr(BLANKS, out.text[end - 1]) != NULL;) out.text[--end] = '\0';
  return out;
}

xml_text xml_content(const xml_element *e) { return trimmed(xmlNodeGetContent(node_of(e))); }

xml_text xml_attribute(const xml_element *e, const char *name) {
  return trimmed(xmlGetProp(node_of(e), (const xmlChar *)name));
}

status xml_number(const xml_file *file, const xml_element *parent, const char *name, double *out, error *err) {
  const xml_element *child = xml_child(parent, name);
  if (child == NULL)
    return fail_at(err, BAD_INPUT, file->path, xml_line(parent), "<%.60s> has no <%s>; add it", xml_name(parent), name);
  const xml_text content = xml_content(child);
  if (text_number(content.text, out)) return OK;
  return fail_at(err, BAD_INPUT, file->path, xml_line(child), "found '%.60s' in <%s>; write a number like 1234.5",
                 content.text, name);
}
