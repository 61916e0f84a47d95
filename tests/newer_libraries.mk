# The tests again, against the Unicorn and Capstone that newer distributions ship. The gallery's
# test among them holds the pages to the same bytes.

NEWER := $(abspath build/newer/libraries)

COMPILERS := $(abspath build/newer/compilers)

.PHONY: test-newer-libraries test-newer-compilers

$(NEWER)/lib/pkgconfig/unicorn.pc:
	micromamba create -q -y -p $(NEWER) -c conda-forge 'unicorn=2.1' 'libcapstone=5'

test-newer-libraries: $(NEWER)/lib/pkgconfig/unicorn.pc
	@PKG_CONFIG_PATH=$(NEWER)/lib/pkgconfig $(MAKE) test BUILD=build/newer \
		LDFLAGS=-Wl,-rpath,$(NEWER)/lib

# And with the newest gcc and clang building the examples. stackstep itself is built as usual,
# in the test of the tarball too, so `cc` must stay the system's.
$(COMPILERS)/bin/gcc:
	micromamba create -q -y -p $(COMPILERS) -c conda-forge 'gcc>=15' 'clang>=20'
	rm -f $(COMPILERS)/bin/cc

test-newer-compilers: $(COMPILERS)/bin/gcc
	@$(MAKE) test EXAMPLE_TOOLS=$(COMPILERS)/bin
