# For add_subdirectory: gives nadir::reduce and nadir::reduce-static, which the Makefile builds.
# NADIR_MAKE_ARGUMENTS are passed to it, such as "NVCC=" or "CUDA_ARCH=86 90".
cmake_minimum_required(VERSION 3.16)
project(nadir-reduce C)
set(NADIR_MAKE_ARGUMENTS "" CACHE STRING "A list of arguments for the Makefile of libnadir-reduce")

find_program(NADIR_MAKE NAMES gmake make)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(arguments "CC=${CMAKE_C_COMPILER_LAUNCHER} ${CMAKE_C_COMPILER}" "CFLAGS=-O2 ${CMAKE_C_FLAGS}")
if(CMAKE_CUDA_COMPILER_ID STREQUAL NVIDIA)
  list(APPEND arguments "NVCC=${CMAKE_CUDA_COMPILER}")
endif()

# Through a link, make sees no space that the folder's name may have.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/source" SYMBOLIC)
set(nadir_reduce_libdir "${PROJECT_BINARY_DIR}/out")
set(nadir_reduce_includedir "${PROJECT_SOURCE_DIR}")
add_custom_target(nadir-reduce-build
  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS
    "${NADIR_MAKE}" -s -j${cores} -f source/Makefile ${arguments} ${NADIR_MAKE_ARGUMENTS}
  BYPRODUCTS out/libnadir-reduce.a out/libnadir-reduce.so.1
  VERBATIM)

include(install/nadir-reduce-targets.cmake)
foreach(target nadir::reduce nadir::reduce-static)
  set_target_properties(${target} PROPERTIES IMPORTED_GLOBAL TRUE)
  add_dependencies(${target} nadir-reduce-build)
endforeach()
