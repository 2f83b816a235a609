# The examples that every back end runs. Each NAME in TENSORGEN_EXAMPLES has TENSORGEN_EXAMPLE_NAME_SOURCE and
# TENSORGEN_EXAMPLE_NAME_PARAMS, for tensorgen_add_program.
set(TENSORGEN_EXAMPLES)
macro(tensorgen_example name source)
  list(APPEND TENSORGEN_EXAMPLES ${name})
  set(TENSORGEN_EXAMPLE_${name}_SOURCE ${CMAKE_CURRENT_LIST_DIR}/${source})
  set(TENSORGEN_EXAMPLE_${name}_PARAMS ${ARGN})
endmacro()

tensorgen_example(chain chain.tg m=12 n=5)
tensorgen_example(spectral spectral.tg degree=4)
tensorgen_example(modal modal.tg order=4)
tensorgen_example(gradient gradient.tg)
tensorgen_example(bounds bounds.tg)
