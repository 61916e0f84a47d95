# The tests again, against the Unicorn and Capstone that newer distributions ship. The gallery's
# test among them holds the pages to the same bytes.

NEWER := $(abspath build/newer/libraries)

.PHONY: test-newer-libraries

$(NEWER)/lib/pkgconfig/unicorn.pc:
	micromamba create -q -y -p $(NEWER) -c conda-forge 'unicorn=2.1' 'libcapstone=5'

test-newer-libraries: $(NEWER)/lib/pkgconfig/unicorn.pc
	@PKG_CONFIG_PATH=$(NEWER)/lib/pkgconfig $(MAKE) test BUILD=build/newer \
		LDFLAGS=-Wl,-rpath,$(NEWER)/lib
