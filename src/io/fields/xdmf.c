#include "fields/xdmf.h"

#include <inttypes.h>

void xdmf_begin(FILE *out) { fputs("<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n", out); }
void xdmf_end(FILE *out) { fputs("</Domain>\n</Xdmf>\n", out); }

static void print_item(FILE *out, const char *file, const char *dataset, h5_shape shape) {
  fprintf(out, "<DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%d\" Dimensions=\"%" PRId64,
          shape.type == H5_FLOAT || shape.type == H5_DOUBLE ? "Float" : "Int",
          shape.type == H5_INT64 || shape.type == H5_DOUBLE ? 8 : 4, shape.size[0]);
  if (shape.axes > 1) fprintf(out, " %" PRId64, shape.size[1]);
  fprintf(out, "\">%s:/%s</DataItem>", file, dataset);
}

void xdmf_named_attribute(FILE *out, const char *name, const char *file, const char *dataset, h5_shape shape,
                          bool at_points) {
  fprintf(out, "  <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"%s\">", name,
          shape.axes > 1 ? "Vector" : "Scalar", at_points ? "Node" : "Cell");
  print_item(out, file, dataset, shape);
  fputs("</Attribute>\n", out);
}

void xdmf_attribute(FILE *out, const char *file, const char *dataset, h5_shape shape, bool at_points) {
  xdmf_named_attribute(out, dataset, file, dataset, shape, at_points);
}

void xdmf_begin_grid(FILE *out, const char *name, const grid *g, const char *file) {
  fprintf(out, "<Grid Name=\"%s\" GridType=\"Uniform\">\n", name);
  fprintf(out, "  <Topology TopologyType=\"%s\" NumberOfElements=\"%" PRId64 "\">",
          g->selection.of_sides ? "Triangle" : "Tetrahedron", grid_parts(g));
  print_item(out, file, "connect", grid_shape(H5_INT64, grid_parts(g), g->lattice.corners));
  fputs("</Topology>\n  <Geometry GeometryType=\"XYZ\">", out);
  print_item(out, file, "points", grid_shape(H5_DOUBLE, grid_points(g), 3));
  fputs("</Geometry>\n", out);
  xdmf_attribute(out, file, "group", grid_shape(H5_INT32, grid_parts(g), 1), false);
  if (g->selection.of_sides) xdmf_attribute(out, file, "kind", grid_shape(H5_INT32, grid_parts(g), 1), false);
}

void xdmf_begin_series(FILE *out, const char *name) {
  fprintf(out, "<Grid Name=\"%s\" GridType=\"Collection\" CollectionType=\"Temporal\">\n", name);
}

void xdmf_end_grid(FILE *out) { fputs("</Grid>\n", out); }

void xdmf_time(FILE *out, double time) { fprintf(out, "  <Time Value=\"%.15g\"/>\n", time); }
