seissolc_module(mesh SOURCES box.c build.c curve.c geometry.c layers.c locate.c mesh.c periodic.c valid.c
                USES seissolc_base)
