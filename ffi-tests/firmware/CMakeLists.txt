# A user's firmware. CI copies it out, beside the manual's lines and a link to the repository.
cmake_minimum_required(VERSION 3.22)
project(firmware LANGUAGES C)

add_executable(firmware monitor.c report.c)
target_compile_options(firmware PRIVATE
  -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Werror -Os -ffunction-sections -fdata-sections)
if(CMAKE_C_COMPILER MATCHES "riscv[^/]*$")
  target_sources(firmware PRIVATE riscv.c)
  target_compile_options(firmware PRIVATE -ffreestanding)
  # Nothing sets the global pointer that relaxed code would use.
  target_link_libraries(firmware PRIVATE -nostdlib -Wl,--no-relax,--no-warn-rwx-segments gcc)
else()
  target_sources(firmware PRIVATE board.c)
  target_link_options(firmware PRIVATE
    --specs=nano.specs -nostartfiles -T "${PROJECT_SOURCE_DIR}/link.ld" -Wl,-z,noexecstack)
endif()

include(02.cmake)
