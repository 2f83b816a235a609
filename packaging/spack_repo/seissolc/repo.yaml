repo:
  namespace: seissolc
  api: v2.0
