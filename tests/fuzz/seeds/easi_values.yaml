!Switch
mu: !Include easi_functions.yaml
[rho]: !Any
  components:
  - !SphericalDomainFilter
    radius: 700
    centre: {x: 0, y: 0, z: -900}
    components: !Switch {rho: !ASAGI {file: earth.nc, var: rho, parameters: [a], interpolation: nearest,
      components: !PolynomialMap {map: {rho: [0, 1e-3, 2500]}}}}
  - !ConstantMap {map: {rho: 2600}}
[lambda]: !EvalModel
  parameters: [mu_s, mu_d]
  model: !AffineMap
    matrix: {u: [1, 0, 0], v: [0, 0, -1]}
    translation: {u: 1000, v: 0}
    components: !SCECFile {file: scec.txt}
  components: !OptimalStress
    constants: {strike: 30, dip: 60, rake: 90, effectiveConfiningStress: 1e8, cohesion: 0, R: 0.7, s2ratio: 0.5}
    components: !FunctionMap {map: {lambda: return 2e10 + b_xy;}}
