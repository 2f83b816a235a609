seissolc_module(import USES seissolc_config seissolc_seissol seissolc_mesh
                PRIVATE seissolc_lts seissolc_solver seissolc_meshes seissolc_points)
