# The targets, from the paths in samedist_include_dir, samedist_static and samedist_shared.
# samedist::samedist is the static library, or the shared one under BUILD_SHARED_LIBS.
# Under samedist_bare_metal there is only the static one.

set(samedist_targets samedist::static)
set(samedist_system_libraries "")
if(NOT samedist_bare_metal)
  list(APPEND samedist_targets samedist::shared)
  # What Rust's standard library needs.
  set(samedist_system_libraries -lpthread -ldl -lm)
endif()

if(NOT TARGET samedist::samedist)
  add_library(samedist::static STATIC IMPORTED GLOBAL)
  set_target_properties(samedist::static PROPERTIES
    IMPORTED_LOCATION "${samedist_static}"
    INTERFACE_LINK_LIBRARIES "${samedist_system_libraries}")
  if(samedist_bare_metal)
    # The archive is one object, so without this an image would hold all of it.
    set_target_properties(samedist::static PROPERTIES INTERFACE_LINK_OPTIONS LINKER:--gc-sections)
  else()
    add_library(samedist::shared SHARED IMPORTED GLOBAL)
    set_target_properties(samedist::shared PROPERTIES IMPORTED_LOCATION "${samedist_shared}")
  endif()
  # Once any folder enables C++, CMake refuses a C++ feature in the folders that do not.
  set_target_properties(${samedist_targets} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${samedist_include_dir}"
    INTERFACE_COMPILE_FEATURES "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>")
  if(BUILD_SHARED_LIBS AND NOT samedist_bare_metal)
    add_library(samedist::samedist ALIAS samedist::shared)
  else()
    add_library(samedist::samedist ALIAS samedist::static)
  endif()
endif()
