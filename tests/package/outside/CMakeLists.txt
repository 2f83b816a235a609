# A project that knows only the installed tensorgen.
cmake_minimum_required(VERSION 3.21)
project(outside C)
enable_testing()
find_package(tensorgen 0.1 REQUIRED)

tensorgen_add_program(slope SOURCE slope.tg PARAMS n=4 TEST)
add_executable(outside main.c)
target_link_libraries(outside PRIVATE slope tensorgen::chain)
