# `make` builds build/stackstep. docs/development.md describes the other targets.

VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

# GLib comes first because libunicorn exports its own functions under GLib's names.
LIBRARIES := glib-2.0 unicorn capstone libdw libelf libcmark jansson nettle liblz4
BUILD_PACKAGES := build-essential pkg-config libglib2.0-dev libunicorn-dev libcapstone-dev \
	libdw-dev libelf-dev libcmark-dev libjansson-dev nettle-dev liblz4-dev
TARGET_PACKAGES := clang nasm gcc-i686-linux-gnu gcc-aarch64-linux-gnu libc6-dev-i386-cross \
	libc6-dev-arm64-cross librsvg2-bin fonts-dejavu-core
TEST_PACKAGES := csmith libcsmith-dev gdb gdb-multiarch qemu-user python3 git

# The targets whose toolchains `make setup` leaves out, for their size. Each has `make setup-NAME`.
MORE_TARGETS := riscv64 riscv32 arm mips
PACKAGES_riscv64 := gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
PACKAGES_riscv32 := gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
PACKAGES_arm := gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
PACKAGES_mips := gcc-mipsel-linux-gnu libc6-dev-mipsel-cross

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -DSTACKSTEP_VERSION='"$(VERSION)"' -Igen -I$(BUILD) \
	$(WARNINGS) $(LIBRARY_CFLAGS) $(CPPFLAGS)
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_CFLAGS)

# Loading these two as shared libraries costs 10 ms in every run, so their archives are preferred.
ARCHIVED ?= unicorn capstone
archive = $(if $(filter $1,$(ARCHIVED)),$(wildcard $(shell pkg-config --variable=libdir $1)/lib$1.a))
LIBRARY_LIBS = $(foreach flag,$(shell pkg-config --libs $(LIBRARIES)), \
	$(or $(call archive,$(flag:-l%=%)),$(flag)))
# With relaxation, ld 2.40 turns a `push` into a `call` in archives from a newer assembler.
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--build-id,--no-relax -o $@ $^ $(LIBRARY_LIBS) -lm

TEMPLATES := $(sort $(shell find templates -type f -not -path '*/__pycache__/*'))
SOURCES := $(sort $(shell find gen -name '*.c'))
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard gen/cli/*.c))
CORE_OBJECTS := $(filter-out $(CLI_OBJECTS),$(patsubst %.c,$(BUILD)/%.o,$(SOURCES))) \
	$(BUILD)/embedded.o
CORE := $(BUILD)/libstackstep.a
PHRASE_LIST := $(BUILD)/phrase_list.h

.PHONY: all libraries setup setup-targets $(MORE_TARGETS:%=setup-%) demo install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/stackstep

$(BUILD)/stackstep: $(CLI_OBJECTS) $(CORE)
	@echo "link $@"
	@$(LINK)

$(CORE): $(CORE_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | libraries $(PHRASE_LIST)
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# The folders are prerequisites so that removing a template rebuilds the table too.
$(BUILD)/embedded.o: gen/wording/embed.sh $(TEMPLATES) $(shell find templates -type d) | libraries
	@mkdir -p $(@D)
	@echo "embed templates"
	@sh gen/wording/embed.sh $(TEMPLATES) > $(BUILD)/embedded.c
	@$(CC) -Igen -c $(BUILD)/embedded.c -o $@

# It is replaced only when it differs, so that rewording a phrase compiles nothing.
$(PHRASE_LIST): gen/wording/phrases.sh $(filter templates/wording/%,$(TEMPLATES))
	@mkdir -p $(@D)
	@sh $^ > $@.new
	@cmp -s $@.new $@ || cp $@.new $@

libraries:
	@pkg-config --exists $(LIBRARIES) 2>/dev/null || { \
		echo "A library is missing. Run 'make setup', or:"; \
		echo "  sudo apt-get install $(BUILD_PACKAGES)"; exit 1; } >&2

setup:
	@sh .ci/install-packages $(BUILD_PACKAGES) $(TARGET_PACKAGES) $(TEST_PACKAGES)

setup-targets:
	@sh .ci/install-packages $(foreach name,$(MORE_TARGETS),$(PACKAGES_$(name)))

$(MORE_TARGETS:%=setup-%): setup-%:
	@sh .ci/install-packages $(PACKAGES_$*)

demo:
	@$(MAKE) -j$(JOBS) all
	$(BUILD)/stackstep site examples -o out

$(BUILD)/stackstep.1: $(BUILD)/stackstep
	$< man > $@

$(BUILD)/stackstep.bash: $(BUILD)/stackstep
	$< completion > $@

BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share

install: $(BUILD)/stackstep $(BUILD)/stackstep.1 $(BUILD)/stackstep.bash
	install -D -m 755 $(BUILD)/stackstep "$(BIN)/stackstep"
	install -D -m 644 $(BUILD)/stackstep.1 "$(SHARE)/man/man1/stackstep.1"
	install -D -m 644 $(BUILD)/stackstep.bash "$(SHARE)/bash-completion/completions/stackstep"
	install -D -m 644 -t "$(SHARE)/stackstep" $(filter templates/integrations/%,$(TEMPLATES))
	for file in $(filter-out templates/integrations/%,$(TEMPLATES)); do \
		install -D -m 644 $$file "$(SHARE)/stackstep/$$file" || exit; done

uninstall:
	rm -f "$(BIN)/stackstep" "$(SHARE)/man/man1/stackstep.1" \
		"$(SHARE)/bash-completion/completions/stackstep"
	rm -rf "$(SHARE)/stackstep"

# The files of the last commit.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=stackstep-$(VERSION)/ -o $(BUILD)/stackstep-$(VERSION).tar.gz HEAD

clean:
	rm -rf $(BUILD)

include $(wildcard tests/*.mk tests/*/*.mk)
-include $(shell find $(BUILD)/gen $(BUILD)/tests -name '*.d' 2>/dev/null)
