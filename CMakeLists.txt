# Builds the C library with cargo, for installing, add_subdirectory or FetchContent.
cmake_minimum_required(VERSION 3.22)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(samedist VERSION ${version} LANGUAGES C)

include(GNUInstallDirs)
find_program(SAMEDIST_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(SAMEDIST_RUST_TARGET "" CACHE STRING "The Rust target, if not the one that fits the C compiler")
set(SAMEDIST_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
option(SAMEDIST_INSTALL "Add samedist's install rules" ${PROJECT_IS_TOP_LEVEL})
include(cmake/samedist-processor.cmake)

set(cargo_options --locked --lib --target-dir "${SAMEDIST_TARGET_DIR}")
if(samedist_rust_target)
  string(JOIN " " choice ${samedist_rust_target} ${samedist_rust_flags})
  message(STATUS "samedist: building for ${choice}")
  include(cmake/samedist-installed.cmake)
  list(APPEND cargo_options --target ${samedist_rust_target})
endif()

set(samedist_include_dir "${PROJECT_SOURCE_DIR}/include")
set(samedist_static "${PROJECT_BINARY_DIR}/libsamedist.a")

if(samedist_bare_metal)
  set(features c-runtime)
  set(built "${SAMEDIST_TARGET_DIR}/${samedist_rust_target}/firmware")
  list(APPEND cargo_options --profile firmware --crate-type staticlib --no-default-features)
  set(samedist_shared "")
  set(copy_shared "")
else()
  set(features capi,conv)
  # Always in release: the kernels need inlining.
  set(built "${SAMEDIST_TARGET_DIR}/${samedist_rust_target}/release")
  list(APPEND cargo_options --release --crate-type staticlib,cdylib)

  # Before 1.0, each minor version may change the ABI.
  set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(APPLE)
    set(shared_name libsamedist.${abi_version}.dylib)
    list(APPEND samedist_rust_flags -Clink-arg=-Wl,-install_name,@rpath/${shared_name})
  else()
    set(shared_name libsamedist.so.${abi_version})
    list(APPEND samedist_rust_flags -Clink-arg=-Wl,-soname,${shared_name})
  endif()
  set(linker_name libsamedist${CMAKE_SHARED_LIBRARY_SUFFIX})
  set(samedist_shared "${PROJECT_BINARY_DIR}/${shared_name}")
  set(copy_shared COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/${linker_name}" "${samedist_shared}")
endif()
set(SAMEDIST_FEATURES ${features} CACHE STRING "The cargo features to build")

# Cargo knows what is out of date, so it always runs.
set(unsealed "${PROJECT_BINARY_DIR}/unsealed.a")
add_custom_target(samedist_cargo
  COMMAND "${SAMEDIST_CARGO}" rustc ${cargo_options} --features ${SAMEDIST_FEATURES} -- ${samedist_rust_flags}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/libsamedist.a" "${unsealed}"
  ${copy_shared}
  BYPRODUCTS "${unsealed}" ${samedist_shared}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

set(seal "${PROJECT_SOURCE_DIR}/tools/seal.sh")
add_custom_command(OUTPUT "${samedist_static}"
  COMMAND sh "${seal}" "${unsealed}" "${samedist_static}" ${samedist_compiler}
  DEPENDS "${unsealed}" "${seal}"
  VERBATIM)
add_custom_target(samedist_build ALL DEPENDS "${samedist_static}")
add_dependencies(samedist_build samedist_cargo)

include(cmake/samedist-targets.cmake)
foreach(target IN LISTS samedist_targets)
  add_dependencies(${target} samedist_build)
endforeach()

if(SAMEDIST_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/samedist)
  configure_package_config_file(cmake/samedist-config.cmake.in samedist-config.cmake
    INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
  write_basic_package_version_file(samedist-config-version.cmake COMPATIBILITY SameMinorVersion)
  file(RELATIVE_PATH lib_to_include
    "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(JOIN samedist_system_libraries " " system_libraries)
  # Without this, a program does not find a shared library that is outside the loader's folders.
  set(run_path [[ -Wl,-rpath,${libdir}]])
  if(samedist_bare_metal OR CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
    set(run_path "")
  endif()
  configure_file(cmake/samedist.pc.in samedist.pc @ONLY)

  install(DIRECTORY include/ TYPE INCLUDE)
  install(FILES "${samedist_static}" TYPE LIB)
  if(NOT samedist_bare_metal)
    file(CREATE_LINK ${shared_name} "${PROJECT_BINARY_DIR}/${linker_name}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/${linker_name}" TYPE LIB)
    install(PROGRAMS "${samedist_shared}" TYPE LIB)
  endif()
  install(FILES "${PROJECT_BINARY_DIR}/samedist.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(FILES cmake/samedist-targets.cmake "${PROJECT_BINARY_DIR}/samedist-config.cmake"
    "${PROJECT_BINARY_DIR}/samedist-config-version.cmake" DESTINATION ${package_dir})
endif()
