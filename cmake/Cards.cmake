# Which cards a build has code for. tests/cuda/cards.cmake tests it.
set(SEISSOLC_ALL_CARDS sm_80 sm_86 sm_90 sm_100 sm_120)
set(SEISSOLC_USUAL_CARDS sm_80 sm_90)

# Sets `variable` to this machine's NVIDIA cards that are new enough, or without any to AMD's of the Instinct series.
function(seissolc_own_cards variable)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE answer RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 60)
  set(cards)
  if(NOT failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${answer}")
    list(FILTER cards EXCLUDE REGEX "^[0-7]\\.")
    list(TRANSFORM cards REPLACE "^([0-9]+)\\.([0-9])$" "sm_\\1\\2")
  endif()
  if(NOT cards)
    execute_process(COMMAND rocm_agent_enumerator OUTPUT_VARIABLE answer ERROR_QUIET TIMEOUT 60)
    string(REGEX MATCHALL "gfx9(08|0a|[45][0-9])" cards "${answer}")
  endif()
  set(${variable} ${cards} PARENT_SCOPE)
endfunction()

# Sets `variable` to what a value of CMAKE_CUDA_ARCHITECTURES means as one of SEISSOLC_GPU_ARCHS. A site's list may
# have cards that are too old.
function(seissolc_cards_of_architectures variable architectures)
  list(TRANSFORM architectures REPLACE "^all-major$" all)
  list(TRANSFORM architectures REPLACE "^([0-9]+)[af]?(-real|-virtual)?$" "sm_\\1")
  list(FILTER architectures EXCLUDE REGEX "^sm_[0-7][0-9]$")
  if(NOT architectures)
    set(architectures auto)
  endif()
  set(${variable} ${architectures} PARENT_SCOPE)
endfunction()

# Sets `variable` to the cards that a value of SEISSOLC_GPU_ARCHS stands for. `known` lists the NVIDIA cards that nvcc has
# code for, and is empty without nvcc. Cards that are asked for by name are kept, whatever the compilers.
function(seissolc_choose_cards variable wanted known has_hipcc)
  if(wanted MATCHES "^(auto|native|all)$")
    set(offered ${SEISSOLC_ALL_CARDS})
    if(NOT wanted STREQUAL all)
      seissolc_own_cards(offered)
    endif()
    set(cards)
    foreach(card IN LISTS offered)
      if(card IN_LIST known OR (card MATCHES ^gfx AND has_hipcc))
        list(APPEND cards ${card})
      endif()
    endforeach()
    # A login node has no card, and a card that is newer than nvcc takes an older one's PTX.
    if(known AND NOT cards AND (wanted STREQUAL auto OR offered MATCHES ^sm_))
      set(cards ${SEISSOLC_USUAL_CARDS})
    endif()
  elseif(wanted MATCHES "^(sm_([89]|[1-9][0-9])[0-9];?)+$|^(gfx[0-9a-f]+(:[a-z]+[-+])*;?)+$")
    set(cards ${wanted})
  else()
    message(FATAL_ERROR "The cards to build for are '${wanted}'. Set SEISSOLC_GPU_ARCHS to auto, native or all; to NVIDIA's "
                        "cards from sm_80 on, such as 'sm_80;sm_90'; or to AMD's, such as gfx90a.")
  endif()
  list(REMOVE_DUPLICATES cards)
  set(${variable} ${cards} PARENT_SCOPE)
endfunction()

# Sets `variable` to the row of tensorgen's --gpu whose limits the card has.
function(seissolc_card_family variable card)
  set(family sm_86)
  if(card MATCHES ^gfx)
    set(family gfx90a)
  elseif(card MATCHES "^sm_8[07]$")
    set(family sm_80)
  elseif(card MATCHES "^sm_(9|10|11)[0-9]$")
    set(family sm_90)
  endif()
  set(${variable} ${family} PARENT_SCOPE)
endfunction()
