# The Otaniemi earthquake of 16 July 2018 near Helsinki, of local magnitude 1.8, and its sound.
# Laptop size, to 1.5 Hz: about a minute on one core. docs/tutorial.md walks through it.
#
#   mpirun -n 2 seissolc helsinki.yaml --output out-helsinki
#
# Values are FOUND, ASSUMED or SYNTHETIC. helsinki/README.md has the references, as [1] and [2].

projection: {origin: [24.836762, 60.195893]} # FOUND [2]: the epicentre. x and y are metres east and north of it.

mesh:
  box: # 12 x 12 km, as in [1].
    x: [-6000, 6000]
    y: [-6000, 6000]
    bottom: -13000
    layers:
      - {group: 2, top: 2000, size: 1000} # Air.
      # Rock, under SYNTHETIC terrain. For a real grid, write top: dem.tif, a GeoTIFF in any system.
      - {group: 1, top: helsinki/synthetic-terrain.asc, frequency: 1.5}
    refine:
      - {z: [0, 200], relative_to: 1, group: 2, frequency: 1.5} # The air near the ground, over the whole map.

order: 6
precision: single
end_time: 5

materials:
  - {group: 1, rho: 2700, vp: 6000, vs: 3500} # FOUND [2], which assumes this half-space.
  - {group: 2, rho: 1.225, vp: 340, vs: 0} # ASSUMED: still air at sea level.

sources:
  - longitude: 24.836762 # FOUND [2], as are the time, the moment and the corner frequency.
    latitude: 60.195893
    origin_time: "2018-07-16T17:26:02.9"
    moment: 1.08e12
    depth: 6500 # ASSUMED. The catalogue of [2] has 6129.
    strike: 328 # ASSUMED, as are the dip, the rake and Brune's shape.
    dip: 31
    rake: 71
    time_function: {brune: {corner_frequency: 21.9}, low_pass: 1.5}

receivers:
  interval: 0.01
  points: # SYNTHETIC: two microphones, and the ground under each.
    epicentre_air: {x: 0, y: 0, height: 1.7}
    epicentre_ground: {x: 0, y: 0, depth: 0}
    listener_air: {x: 3500, y: 2000, height: 1.7}
    listener_ground: {x: 3500, y: 2000, depth: 0}
  file: helsinki/stations.csv # FOUND [2]: 28 stations, 10 of them in boreholes.

output:
  directory: ../out/helsinki
  seismograms: {formats: [csv, sac], quantities: [velocity, pressure]}
  audio: {speedup: 200} # 1.5 Hz is heard as 300 Hz.
