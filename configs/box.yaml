# A soft layer over rock, with no mesh file: a starting point to copy. docs/reference.md has every key.
# Units are SI; x is east, y north and z up. Paths are relative to this file.
#
#   build/bin/seissolc configs/box.yaml --check
#   build/bin/seissolc configs/box.yaml --set order=4
mesh:
  box: # The region of interest. Coarse cells go on beyond its absorbing sides, so that those do not echo.
    x: [-3000, 3000]
    y: [-3000, 3000]
    bottom: -4000
    layers: # From the top down. A layer reaches to the next one's top. Its cells are sized for the source's pulse.
      - {group: 2, top: 0}
      - {group: 1, top: -1000}

boundaries: {top: free_surface, sides: absorbing, bottom: absorbing} # These are the defaults.

order: 6 # 2 to 7. A higher order resolves shorter waves on the same cells.
precision: double # or single
end_time: 5.0
time_stepping: {rate: auto} # Rate 1 gives all cells the same step.

materials: # vp and vs, or lambda and mu. vs 0 is a fluid.
  - {group: 1, rho: 2700, vp: 6000, vs: 3464}
  - {group: 2, rho: 2600, vp: 4000, vs: 2000}

sources:
  - position: [30, 70, -2100]
    moment_tensor: {xy: 1.0e15} # N m; components left out are 0.
    # Or: strike, dip and rake with magnitude or moment. Or: force: [fx, fy, fz].
    time_function: # The moment rate, of unit area. Keep center at 5 sigma or later.
      gaussian: {center: 1.5, sigma: 0.3}

receivers:
  interval: 0.01
  points: # Or file: a table of name, x, y, z.
    near: [600, 800, 0]
    far: [1200, 1600, 0]
    borehole: [600, 800, -700]

output:
  directory: out
