# nadir::reduce and nadir::reduce-static, in nadir_reduce_libdir and nadir_reduce_includedir.
add_library(nadir::reduce SHARED IMPORTED)
set_target_properties(nadir::reduce PROPERTIES
  IMPORTED_LOCATION "${nadir_reduce_libdir}/libnadir-reduce.so.1"
  IMPORTED_SONAME libnadir-reduce.so.1
  INTERFACE_INCLUDE_DIRECTORIES "${nadir_reduce_includedir}")

add_library(nadir::reduce-static STATIC IMPORTED)
set_target_properties(nadir::reduce-static PROPERTIES
  IMPORTED_LOCATION "${nadir_reduce_libdir}/libnadir-reduce.a"
  INTERFACE_INCLUDE_DIRECTORIES "${nadir_reduce_includedir}"
  INTERFACE_LINK_LIBRARIES "pthread;dl;m")
