# cmake -P: the choice of cards to build for, on machines that are played by scripts in the working directory.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/Cards.cmake)
set(tools ${CMAKE_CURRENT_BINARY_DIR}/mock_tools)
set(ENV{PATH} ${tools})

function(machine nvidia_smi enumerator)
  file(WRITE ${tools}/nvidia-smi "#!/bin/sh\n${nvidia_smi}\n")
  file(WRITE ${tools}/rocm_agent_enumerator "#!/bin/sh\n${enumerator}\n")
  file(CHMOD ${tools}/nvidia-smi ${tools}/rocm_agent_enumerator PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

function(expect wanted known has_hipcc expected)
  seissolc_choose_cards(cards "${wanted}" "${known}" ${has_hipcc})
  if(NOT "${cards}" STREQUAL "${expected}")
    message(SEND_ERROR "'${wanted}' gives '${cards}', and not '${expected}'")
  endif()
endfunction()

set(cuda_12 sm_75 sm_80 sm_86 sm_89 sm_90)
set(cuda_13 ${cuda_12} sm_100 sm_120)

machine("echo 'Failed to initialize NVML: library version 580.9'; exit 18" "echo gfx000")
expect(auto "${cuda_13}" ON "sm_80;sm_90")
expect(auto "" ON "")
expect(native "${cuda_13}" ON "")
expect(all "${cuda_12}" ON "sm_80;sm_86;sm_90")
expect(all "${cuda_13}" ON "sm_80;sm_86;sm_90;sm_100;sm_120")
expect("gfx90a:xnack-;gfx942" "" OFF "gfx90a:xnack-;gfx942")
seissolc_cards_of_architectures(named "70;80-real;90a;100;100-virtual")
expect("${named}" "${cuda_13}" OFF "sm_80;sm_90;sm_100")

machine("printf '7.5\\n10.0\\n10.0\\n'" "echo gfx90a")
expect(auto "${cuda_13}" ON sm_100)
expect(native "${cuda_12}" ON "sm_80;sm_90")

machine("exit 127" "printf 'gfx000\\ngfx90c\\ngfx90a\\ngfx90a\\n'")
expect(auto "${cuda_13}" ON gfx90a)
expect(native "${cuda_13}" OFF "")
