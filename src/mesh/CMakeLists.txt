seissolc_module(mesh
  SOURCES arrival.c box.c build.c copy.c curve.c geometry.c locate.c mesh.c overlap.c periodic.c padding.c quadrature.c quality.c
          regions.c resolution.c runs.c slice.c slice_move.c triangles.c upright.c valid.c
  USES seissolc_base seissolc_comm)

if(SEISSOLC_IO)
  seissolc_module(partition SOURCES coarse_graph.c cut.c graph.c partition.c smooth.c USES seissolc_lts
                  PRIVATE seissolc_mesh METIS::METIS)
endif()
