# Build from the root of the checkout: docker build -f containers/Dockerfile -t seissolc .
FROM debian:12-slim

WORKDIR /opt/seissolc
COPY scripts/install-packages scripts/
RUN scripts/install-packages && rm -rf /var/lib/apt/lists/*

# An image may run on another CPU than it was built on, so it holds every instruction set.
ARG ARCHS="avx512;avx2;portable"
COPY . .
RUN scripts/build "-DSEISSOLC_ARCHS=${ARCHS}"

WORKDIR /data
ENTRYPOINT ["/opt/seissolc/build/bin/seissolc"]
CMD ["--help"]
