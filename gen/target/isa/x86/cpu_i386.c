#include <elf.h>

#include "target/isa/x86/cpu.h"
#include "machine/syscalls.h"

enum { STACK_ENTRY = 3, DATA_ENTRY = 5, ENTRY_COUNT = 16, USER = 3 };

/* A writable 32-bit segment of 4 GiB. Gives its selector. */
static unsigned set_descriptor(Machine *machine, unsigned entry, uint64_t base, uint64_t ring) {
    uint64_t descriptor =
        0x00cf93000000ffff | ring << 45 | (base & 0xffffff) << 16 | (base >> 24 & 0xff) << 56;
    uint64_t address = machine->layout.cpu_page + entry * sizeof descriptor;
    memcpy(arena_bytes(machine->layout.libraries, address), &descriptor, sizeof descriptor);
    return entry << 3 | ring;
}

/* Without a table the first use of gs faults, and with one alone the stack is 16 bits wide. */
static void set_up(Machine *machine) {
    x86_set_up(machine);
    uc_x86_mmr table = {.base = machine->layout.cpu_page, .limit = ENTRY_COUNT * 8 - 1};
    uc_reg_write(machine->engine, UC_X86_REG_GDTR, &table);
    cpu_write_id(machine, UC_X86_REG_SS, set_descriptor(machine, STACK_ENTRY, 0, 0));
    cpu_write_id(machine, UC_X86_REG_DS, set_descriptor(machine, DATA_ENTRY, 0, USER));
    cpu_write_id(machine, UC_X86_REG_ES, set_descriptor(machine, DATA_ENTRY, 0, USER));
}

/* A library loads gs itself. A listing has none to do that. */
static void set_thread_pointer(Machine *machine, uint64_t address) {
    unsigned selector = set_descriptor(machine, THREAD_AREA_ENTRY, address, USER);
    if (machine->image->start_kind == START_LISTING)
        cpu_write_id(machine, UC_X86_REG_GS, selector);
}

static void interrupt(Machine *machine, unsigned number) {
    if (number == X86_SYSCALL_INTERRUPT)
        syscall_serve(machine, cpu_read_id(machine, UC_X86_REG_EIP));
    else
        x86_exception(machine, number);
}

const Cpu cpu_i386 = {
    X86_CPU_FIELDS,
    .elf_machine = EM_386,
    .engine_mode = UC_MODE_32,
    .set_up = set_up,
    .set_thread_pointer = set_thread_pointer,
    .interrupt = interrupt,
    .syscall_code = 0x80cd,
    .mmap_number = 192,
    .address_end = 0xfffff000,
    .library_end = 0xf8000000,
    .aslr_range = 1ULL << 24,
    .platform = "i686",
    .stat = {96, .inode = 88, .mode = 16, .links = 20, .special_device = 32, .size = 44,
             .block_size = 52},
};
