#include "text/xdmf.h"

#include <inttypes.h>

void xdmf_begin(FILE *out) { fputs("<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n", out); }
void xdmf_end(FILE *out) { fputs("</Domain>\n</Xdmf>\n", out); }

void xml_print_text(FILE *out, const char *text) {
  for (; *text != '\0'; text++) {
    switch (*text) {
    case '&': fputs("&amp;", out); break;
    case '<': fputs("&lt;", out); break;
    case '>': fputs("&gt;", out); break;
    default: fputc(*text, out);
    }
  }
}

static void print_item(FILE *out, xdmf_dataset d) {
  fprintf(out, "<DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%d\" Dimensions=\"%" PRId64,
          d.type == XDMF_FLOAT || d.type == XDMF_DOUBLE ? "Float" : "Int",
          d.type == XDMF_INT64 || d.type == XDMF_DOUBLE ? 8 : 4, d.rows);
  if (d.columns > 1) fprintf(out, " %d", d.columns);
  fputs("\">", out);
  xml_print_text(out, d.file);
  fprintf(out, ":/%s</DataItem>", d.name);
}

void xdmf_begin_grid(FILE *out, const char *name, xdmf_dataset connect, xdmf_dataset points) {
  fprintf(out, "<Grid Name=\"%s\" GridType=\"Uniform\">\n", name);
  fprintf(out, "  <Topology TopologyType=\"%s\" NumberOfElements=\"%" PRId64 "\">",
          connect.columns == 3 ? "Triangle" : "Tetrahedron", connect.rows);
  print_item(out, connect);
  fputs("</Topology>\n  <Geometry GeometryType=\"XYZ\">", out);
  print_item(out, points);
  fputs("</Geometry>\n", out);
}

void xdmf_begin_series(FILE *out, const char *name) {
  fprintf(out, "<Grid Name=\"%s\" GridType=\"Collection\" CollectionType=\"Temporal\">\n", name);
}

void xdmf_end_grid(FILE *out) { fputs("</Grid>\n", out); }

void xdmf_time(FILE *out, double time) { fprintf(out, "  <Time Value=\"%.15g\"/>\n", time); }

void xdmf_attribute(FILE *out, const char *name, xdmf_center center, xdmf_dataset values) {
  fprintf(out, "  <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"%s\">", name,
          values.columns > 1 ? "Vector" : "Scalar", center == XDMF_AT_POINTS ? "Node" : "Cell");
  print_item(out, values);
  fputs("</Attribute>\n", out);
}
