# For rattler-build, against conda-forge: see docs/install.md. It builds the checkout that holds it.
package:
  name: seissolc
  version: 0.1.0

source:
  path: ../..

build:
  script:
    env:
      SEISSOLC_ARGS: ${{ env.get("SEISSOLC_ARGS", default="") }}
    content:
      - cmake -S . -B build-conda -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
        -DCMAKE_PREFIX_PATH="$PREFIX" -DNETCDF_ROOT="$PREFIX" "-DSEISSOLC_ARCHS=avx512;avx2;portable"
        -DSEISSOLC_CUDA=OFF -DSEISSOLC_HIP=OFF -DSEISSOLC_LIBXSMM=OFF $SEISSOLC_ARGS
      - cmake --build build-conda --parallel "$CPU_COUNT"
      - cmake --install build-conda
      - mv "$PREFIX/lib/seissolc/python/seissolc" "$PREFIX/lib/tensorgen/python/tensorgen" "$SP_DIR"

requirements:
  build:
    - ${{ compiler('c') }}
    - cmake >=3.21
    - ninja
    - pkg-config
  host:
    - python
    - openmpi
    - hdf5 * mpi_openmpi_*
    - libnetcdf * mpi_openmpi_*
    - metis 5.1.*
    - proj
    - libtiff
    - geotiff
    - libxml2-devel
    - libiconv
    - yaml
    - cjson
    - lua 5.4.*
    - libgomp
    - zlib
  run:
    - python
    - h5py
    - mpi4py
    - netcdf4
    - numpy
    - obspy
    - tqdm
    - xarray

tests:
  - script:
      - seissolc "$PREFIX/share/seissolc/examples/configs/demo.yaml" --output out --set order=2 --set end_time=1
      - python -c "import tensorgen, seissolc; assert len(seissolc.open('out').stream()) == 18"

about:
  summary: Earthquake and sound waves by ADER-DG on tetrahedra
  license: BSD-3-Clause
  license_file: LICENSE
