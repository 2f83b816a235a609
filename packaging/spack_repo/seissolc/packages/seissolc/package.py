from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

ORDERS = ("2", "3", "4", "5", "6", "7")


class Seissolc(CMakePackage, CudaPackage, ROCmPackage):
    """Earthquake and sound waves by ADER-DG on tetrahedra, with local time stepping, and the tensor compiler
    tensorgen."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("orders", default=",".join(ORDERS), values=ORDERS, multi=True, description="Orders to generate kernels for")
    variant("libxsmm", default=False, description="Build the libxsmm back end, for comparison")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+cuda")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("mpi")
    depends_on("metis@5")
    depends_on("hdf5@1.10: +mpi")
    depends_on("netcdf-c +mpi")
    depends_on("proj@8:")
    depends_on("libxml2")
    depends_on("libtiff@4.1:")
    depends_on("libgeotiff@1.6:")
    depends_on("libyaml")
    depends_on("cjson")
    depends_on("lua@5.3:5.4")
    depends_on("cuda@12:", when="+cuda")
    depends_on("hip@5.2:", when="+rocm")
    depends_on("libxsmm@1.17", when="+libxsmm")

    conflicts("+cuda", when="+rocm", msg="a build is for the cards of one maker")
    for capability in CudaPackage.cuda_arch_values:
        if int(capability.rstrip("af")) < 80:
            conflicts(f"cuda_arch={capability}", when="+cuda", msg="needs compute capability 8.0 or later")

    def instruction_set(self) -> str:
        """Follows the spec's target, which need not be the machine that builds."""
        target = self.spec.target
        if "avx512f" in target and "avx512dq" in target:
            return "avx512"
        return "avx2" if "avx2" in target and "fma" in target else "portable"

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define_from_variant("SEISSOLC_ORDERS", "orders"),
            self.define_from_variant("SEISSOLC_CUDA", "cuda"),
            self.define_from_variant("SEISSOLC_HIP", "rocm"),
            self.define_from_variant("SEISSOLC_LIBXSMM", "libxsmm"),
            self.define("SEISSOLC_ARCHS", self.instruction_set()),
            self.define("METIS_ROOT", self.spec["metis"].prefix),
            self.define("NETCDF_ROOT", self.spec["netcdf-c"].prefix),
        ]
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            arguments.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        elif self.spec.satisfies("+cuda"):
            arguments.append(self.define("SEISSOLC_GPU_ARCHS", "all"))
        elif self.spec.satisfies("+rocm"):
            arguments.append(self.define_from_variant("SEISSOLC_GPU_ARCHS", "amdgpu_target"))
            arguments.append(self.define("TENSORGEN_HIP_INCLUDE_DIR", self.spec["hip"].prefix.include))
        return arguments
