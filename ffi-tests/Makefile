# The C and C++ tests, against an installed library: make -C ffi-tests PREFIX=FOLDER
PREFIX ?= $(abspath ../target/prefix)
BUILD ?= $(abspath ../target/ffi-tests)
export SAMEDIST_VECTORS := $(abspath ../tests/vectors/vectors.txt)

package := PKG_CONFIG_PATH=$(PREFIX)/lib/pkgconfig pkg-config samedist
strict := -g -Wall -Wextra -Wpedantic -Wconversion -Werror
headers := $(shell $(package) --cflags)
c := $(CC) -std=c99 $(strict) $(headers)
cpp := $(CXX) -std=c++17 $(strict) $(headers)
shared := $(shell $(package) --libs) -lpthread -lm
static := $(patsubst -lsamedist,-l:libsamedist.a,$(shell $(package) --libs --static))
sanitized := -fsanitize=address,undefined -fno-sanitize-recover=all
needs := check.h vectors.h $(PREFIX)/lib/libsamedist.a $(shell find $(PREFIX)/include -type f)

tests := boundary.c control.c defaults.c designs.c frames.c lists.c monitor.c results.c \
  designs.cpp vectors.c vectors.cpp wrapper.cpp
# These see only the header of release 0.1.0, as a program that was built then did.
released := lists.c.released vectors.c.released
programs := $(tests:=.static) $(tests:=.shared) $(released) allocation googletest \
  ranges.cpp.static ranges.cpp.c++20 summaries.cpp.static
# The sanitizers do not see the library's own reads and writes, and valgrind does.
inspected := boundary.c.shared frames.c.shared vectors.c.shared

.PHONY: check
.SECONDARY:
check: $(programs:%=run/%) $(inspected:%=inspect/%)

run/%: $(BUILD)/%
	$<

# Rust keeps one handle for a thread that has started others, which valgrind calls possibly lost.
inspect/%: $(BUILD)/%
	valgrind --quiet --error-exitcode=1 --leak-check=full --show-possibly-lost=no \
	  --errors-for-leak-kinds=definite --suppressions=valgrind.supp $<

$(BUILD)/%.c.static: %.c $(needs) | $(BUILD)
	$(c) $(sanitized) $< $(static) -o $@

$(BUILD)/%.c.shared: %.c $(needs) | $(BUILD)
	$(c) $< $(shared) -o $@

$(BUILD)/%.c.released: %.c released/samedist.h $(needs) | $(BUILD)
	$(CC) -std=c99 $(strict) -Ireleased $< $(shared) -o $@

$(BUILD)/%.cpp.static: %.cpp $(needs) | $(BUILD)
	$(cpp) $(sanitized) $< $(static) -o $@

$(BUILD)/%.cpp.shared: %.cpp $(needs) | $(BUILD)
	$(cpp) -fno-exceptions -fno-rtti $< $(shared) -o $@

$(BUILD)/%.cpp.c++20: %.cpp $(needs) | $(BUILD)
	$(cpp) -std=c++20 $(sanitized) $< $(shared) -o $@

$(BUILD)/allocation: allocation.c $(needs) | $(BUILD)
	$(c) $< $(static) $(patsubst %,-Wl$(comma)--wrap=%,$(allocator)) -o $@

$(BUILD)/googletest: googletest.cpp $(needs) | $(BUILD)
	$(cpp) $< -lgtest_main -lgtest $(shared) -o $@

comma := ,
allocator := malloc calloc realloc posix_memalign free

$(BUILD):
	mkdir -p $@
