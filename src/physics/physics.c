/* The list of them all. kernels/waves.tg and kernels/terms.tg list their kernels. */
#include "physics/physics.h"

#include "solver/face_law.h"
#include "solver/term.h"

extern const equation elastic_equation, acoustic_equation, anisotropic_equation;
extern const face_law fluid_on_solid_law;
extern const term compensation_term, attenuation_term, plasticity_term, sponge_term, viscosity_term, peak_motion_term,
    shaking_term, oscillators_term, displacement_term, receivers_term, sources_term;

const physics wave_physics = {
    .material_bytes = sizeof(material),
    .equations = {&elastic_equation, &acoustic_equation, &anisotropic_equation},
    .face_laws = {&fluid_on_solid_law},
    /* Readings are completed in this order, and a term may use the records of one before it. */
    .terms = {&compensation_term, &attenuation_term, &plasticity_term, &sponge_term, &viscosity_term, &peak_motion_term,
              &shaking_term, &oscillators_term, &displacement_term, &receivers_term, &sources_term},
};
