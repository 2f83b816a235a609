# From the root of the checkout:
#   docker build -f containers/Dockerfile -t seissolc .
#   docker build -f containers/Dockerfile -t seissolc:cuda --build-arg VARIANT=cuda .
ARG VARIANT=cpu
ARG CUDA=13.0.0

FROM debian:12-slim AS build-cpu
FROM debian:12-slim AS run-cpu
FROM nvidia/cuda:${CUDA}-devel-ubuntu24.04 AS build-cuda
FROM nvidia/cuda:${CUDA}-base-ubuntu24.04 AS run-cuda

FROM build-${VARIANT} AS build
ARG VARIANT
ARG CMAKE_ARGS=
COPY . /src
RUN /src/containers/install build /package "$VARIANT"

FROM run-${VARIANT}
LABEL org.opencontainers.image.title=seissolc org.opencontainers.image.licenses=BSD-3-Clause
COPY --from=build /package /package
RUN /package/install run && rmdir /package
WORKDIR /data
ENTRYPOINT ["seissolc"]
CMD ["--help"]
