# Stops unless samedist_rust_target is installed. Cargo tries an empty crate, since it alone knows
# which rustc, sysroot and flags the build will have.
set(probe "${PROJECT_BINARY_DIR}/probe")
file(WRITE "${probe}/Cargo.toml" "[workspace]\n[package]\nname = \"probe\"\nedition = \"2021\"\n")
file(WRITE "${probe}/src/lib.rs" "#![no_std]\n")
execute_process(
  COMMAND "${SAMEDIST_CARGO}" check --quiet --manifest-path "${probe}/Cargo.toml"
    --target ${samedist_rust_target} --target-dir "${probe}/target"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  ERROR_VARIABLE complaint RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Rust cannot build for ${samedist_rust_target}. To install that target, run:\n"
    "  rustup target add ${samedist_rust_target}\nCargo said:\n${complaint}")
endif()
