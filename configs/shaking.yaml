# The shaking of a thrust earthquake under mountains, from files in public formats. docs/shaking.md walks through it.
# All four files are SYNTHETIC: examples/shaking/make_inputs.py writes them.

projection: {origin: [-25, -35]} # x and y are metres east and north of this longitude and latitude.

mesh:
  box:
    x: [-16000, 16000]
    y: [-13000, 13000]
    bottom: -12000
    top: shaking/synthetic-terrain.tif # A GeoTIFF.
    frequency: 0.6

order: 4
precision: single
end_time: 22

materials:
  - {group: 1, file: shaking/synthetic-crust.csv} # Its layers follow the terrain.

sources:
  - file: shaking/synthetic-thrust.fsp # SRCMOD's FSP.
    time_function: {low_pass: 0.6}

receivers:
  file: shaking/synthetic-stations.xml # FDSN StationXML.

output:
  directory: ../out/shaking
  seismograms: {formats: [csv, sac], quantities: [velocity]}
  intensities: {periods: [2, 3, 5]} # In s, with 5% damping.
  maps: {netcdf: {}} # For a GIS.
  surface: {interval: 0.4, variables: [velocity]} # For the report's movie.
