# A user's project, through pkg-config. CI copies it out with the examples.
CPPFLAGS += $(shell pkg-config --cflags samedist)
CXXFLAGS += -std=c++17
LDLIBS += $(shell pkg-config --libs samedist)
LDFLAGS += -Wl,-rpath,$(shell pkg-config --variable=libdir samedist)

all: two_sample independence
