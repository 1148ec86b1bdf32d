# A user's C++ programs, built against an installed locus through pkg-config.
VPATH = $(dir $(firstword $(MAKEFILE_LIST)))../../apps/examples

find_extremes: package = locus-cxx
propagator: package = locus-algebra
run_menu: package = locus-trigger

%: %.cpp
	$(CXX) $(CXXFLAGS) $(shell pkg-config --cflags $(package)) $< -o $@ $(LDFLAGS) $(shell pkg-config --libs $(package))
