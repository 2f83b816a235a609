!Any
components:
  - !GroupFilter
    groups: [2, 3]
    components: !ConstantMap {map: {rho: 1000, mu: 0, lambda: 2.25e9}}
  - !AxisAlignedCuboidalDomainFilter
    limits: {x: [-.inf, .inf], y: [-.inf, .inf], z: [-1500, .inf]}
    components: !Switch
      [rho, Qp, Qs]: !ConstantMap {map: {rho: 2500, Qp: 80, Qs: 40}}
      [mu, lambda]: !Include easi_layers.yaml
  - !IdentityMap
    components: !ConstantMap {map: {rho: 2700, mu: 3e10, lambda: 3e10, Qp: 200, Qs: 100}}
