#include <elf.h>
#include <sys/mman.h>

#include "image/library_types.h"
#include "support/lockstep_state.h"

#define LIBRARY_LEFTOVERS 65536

static uint64_t real_number(const Lockstep *lockstep, uint64_t address, unsigned size) {
    uint64_t number = 0;
    g_assert_true(lockstep->cpu->read(lockstep->cpu, address, size, &number));
    return number;
}

static RegisterSet without_x87(const Lockstep *lockstep) {
    Register x87 = lockstep->arch->x87;
    return lockstep->cpu->readable & ~(x87 == NO_REGISTER ? 0 : (RegisterSet)0xff << x87);
}

static void plant_canary(Lockstep *lockstep, uint64_t sp) {
    unsigned word = lockstep->arch->word;
    uint64_t at = sp + (real_number(lockstep, sp, word) + 2) * word;
    while (real_number(lockstep, at, word))
        at += word;
    for (at += word; real_number(lockstep, at, word) != AT_RANDOM;)
        at += 2 * word;
    lockstep->cpu->write(lockstep->cpu, real_number(lockstep, at + word, word), word,
                         &lockstep->run->trace->canary);
}

/* picolibc asks the kernel for its canary, rather than take it from AT_RANDOM. */
static void share_canary(Lockstep *lockstep) {
    const Image *image = lockstep->run->image;
    uint64_t address = image_symbol_address(image, "__stack_chk_guard"), canary = 0;
    if (!address || !image->target->toolchain.picolibc)
        return;
    cursor_read(lockstep->cursor, address, image->arch->word, &canary);
    lockstep->cpu->write(lockstep->cpu, address, image->arch->word, &canary);
}

static uint64_t find_syscall(const Lockstep *lockstep, uint64_t pc) {
    const Arch *arch = lockstep->arch;
    uint8_t page[4096];
    for (pc -= pc % sizeof page; lockstep->cpu->read(lockstep->cpu, pc, sizeof page, page);
         pc += sizeof page)
        for (size_t at = 0; at + arch->syscall_size <= sizeof page; at += arch->code_alignment)
            if (memcmp(page + at, &arch->syscall_code, arch->syscall_size) == 0)
                return pc + at;
    g_error("the program has no system call instruction");
}

/* Has the process map our stack, by a system call instruction of its own. */
void lockstep_prepare(Lockstep *lockstep) {
    const Arch *arch = lockstep->arch;
    RealCpu *cpu = lockstep->cpu;
    Range stack = trace_main_stack(lockstep->run->trace);
    Bits saved[REGISTER_LIMIT], call[REGISTER_LIMIT];
    cpu->get(cpu, cpu->cheap, saved);
    plant_canary(lockstep, saved[arch->sp]);
    memcpy(call, saved, sizeof call);
    uint64_t arguments[] = {
        stack.start,
        stack.end - stack.start,
        PROT_READ | PROT_WRITE | (lockstep->run->image->executable_stack ? PROT_EXEC : 0),
        MAP_PRIVATE | MAP_FIXED | linux_anonymous_flag(&lockstep->run->image->target->os),
        UINT32_MAX,
        0};
    call[arch->sp] -= sizeof arguments;
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        if (i < arch->syscall.arguments.count)
            call[arch->syscall.arguments.at[i]] = arguments[i];
        else
            cpu->write(cpu, call[arch->sp] + i * arch->word, arch->word, &arguments[i]);
    }
    call[arch->syscall.number] = lockstep->run->image->target->os.mmap_number;
    if (arch->mode_flag)
        call[arch->flags] |= arch->mode_flag;
    call[arch->pc] = find_syscall(lockstep, saved[arch->pc]);
    cpu->set(cpu, cpu->cheap, call);
    cpu->run(cpu, call[arch->pc] + arch->syscall_size, 0);
    cpu->get(cpu, cpu->cheap, call);
    g_assert_cmphex(call[arch->syscall.result], ==, stack.start);
    cpu->set(cpu, cpu->cheap, saved);
    lockstep->real[arch->pc] = saved[arch->pc];
}

/* Signals on the way are the library's own business, as in raise or abort. */
static bool run_to(Lockstep *lockstep, uint64_t address) {
    RealCpu *cpu = lockstep->cpu;
    RealStop stop = {.signal = lockstep->pending_signal};
    cpu->get(cpu, cpu->cheap, lockstep->real);
    if (lockstep->real[lockstep->arch->pc] != address || stop.signal) {
        do
            stop = cpu->run(cpu, address, stop.signal);
        while (stop.signal && !stop.has_ended);
    }
    if (!lockstep_expect(lockstep, stop, 0))
        return false;
    cpu->get(cpu, without_x87(lockstep), lockstep->real);
    return true;
}

static void forget_below(Lockstep *lockstep, uint64_t sp, uint64_t size) {
    uint8_t *end = lockstep_state_at(lockstep, sp);
    size = end ? MIN(size, (uint64_t)(end - lockstep->stack)) : 0;
    if (size)
        memset(end - size, BYTE_UNKNOWN, size);
}

/* Gives the process our values, but for those that are its own pointers. */
static void adopt(Lockstep *lockstep, RegisterSet set, RegisterSet pointers) {
    const Bits *ours = cursor_registers(lockstep->cursor);
    RegisterSet changed = 0;
    pointers |= lockstep->arch->thread_pointer;
    FOR_EACH_REGISTER (reg, set & without_x87(lockstep) & ~register_bit(lockstep->arch->pc)) {
        lockstep->differing &= ~register_bit(reg);
        if (register_in(pointers, reg) && lockstep_is_foreign(lockstep, ours[reg]))
            lockstep->differing |= register_bit(reg);
        else if (lockstep->real[reg] != ours[reg])
            changed |= register_bit(reg);
    }
    lockstep->cpu->set(lockstep->cpu, changed, ours);
}

/* The return address and the arguments go from where the library put them to where we did. */
static void move_stack_arguments(Lockstep *lockstep, const RealEntry *entry) {
    const Record *record = lockstep->record;
    RealCpu *cpu = lockstep->cpu;
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *access = &record->accesses[i];
        uint64_t offset = access->address - entry->sp;
        bool is_signal_data = record->detail->cause == ENTRY_SIGNAL && offset;
        g_autofree uint8_t *bytes = g_memdup2(access->bytes, access->size);
        if (offset >= 2048)
            continue;
        if (!is_signal_data)
            cpu->read(cpu, entry->registers[lockstep->arch->sp] + offset, access->size, bytes);
        cpu->write(cpu, access->address, access->size, bytes);
    }
}

void lockstep_enter(Lockstep *lockstep) {
    const Arch *arch = lockstep->arch;
    const Record *record = lockstep->record;
    const Bits *ours = cursor_registers(lockstep->cursor);
    if (!run_to(lockstep, record->next_pc))
        return;
    if (record->detail->cause == ENTRY_RESUME) {
        adopt(lockstep, ~(RegisterSet)0, ~(RegisterSet)0);
        return;
    }
    RealEntry entry = {.sp = ours[arch->sp]};
    memcpy(entry.registers, lockstep->real, sizeof entry.registers);
    entry.return_address = arch->pushed_by_call
                               ? real_number(lockstep, lockstep->real[arch->sp], arch->word)
                               : arch_code_address(arch, (uint64_t)lockstep->real[arch->link]);
    g_array_append_val(lockstep->entries, entry);

    for (unsigned i = 0; i < lockstep->run->image->target->convention->integer_arguments.count;
         i++) {
        Register reg = lockstep->run->image->target->convention->integer_arguments.at[i];
        if (ours[reg] && !lockstep_is_foreign(lockstep, ours[reg]) &&
            record->detail->cause != ENTRY_SIGNAL && (uint32_t)(ours[reg] ^ lockstep->real[reg]))
            lockstep_disagree(lockstep, "the argument in %s differs", arch->registers[reg].name);
    }
    forget_below(lockstep, entry.sp + 2048, LIBRARY_LEFTOVERS);
    move_stack_arguments(lockstep, &entry);
    share_canary(lockstep);
    adopt(lockstep, ~(RegisterSet)0, ~(RegisterSet)0);
    lockstep_compare_writes(lockstep, false);
}

bool lockstep_is_at_gate(const Lockstep *lockstep) {
    return lockstep->record->next_pc == lockstep->run->trace->gate &&
           lockstep->record->outcome == OUTCOME_DONE;
}

/* The innermost entry that a longjmp has not abandoned. */
static RealEntry *live_entry(Lockstep *lockstep) {
    GArray *entries = lockstep->entries;
    uint64_t sp = cursor_registers(lockstep->cursor)[lockstep->arch->sp];
    while (entries->len > 1 && sp - g_array_index(entries, RealEntry, entries->len - 1).sp > 16)
        g_array_set_size(entries, entries->len - 1);
    return &g_array_index(entries, RealEntry, entries->len - 1);
}

void lockstep_leave(Lockstep *lockstep) {
    const Arch *arch = lockstep->arch;
    RealEntry *entry = live_entry(lockstep);
    if (lockstep->real[arch->pc] != entry->return_address)
        lockstep_disagree(lockstep, "the process did not return to the library");
    entry->registers[arch->sp] += cursor_registers(lockstep->cursor)[arch->sp] - entry->sp;
    lockstep->cpu->set(lockstep->cpu,
                       lockstep->run->image->target->convention->callee_saved |
                           register_bit(arch->sp) | arch_runtime_registers(arch),
                       entry->registers);
    g_array_set_size(lockstep->entries, lockstep->entries->len - 1);
}

static bool varies_by_run(const char *name) {
    return !name || g_strv_contains((const char *[]){"getpid", "time", "clock", NULL}, name);
}

static void compare_result(Lockstep *lockstep) {
    const Image *image = lockstep->run->image;
    const char *name = lockstep->record->detail->name;
    const Type *type = varies_by_run(name) ? NULL : library_function_type(image, name);
    if (!type || lockstep->record->outcome != OUTCOME_DONE)
        return;
    g_autoptr(CallLayout) layout = call_layout_new(type, NULL);
    const Bits *ours = cursor_registers(lockstep->cursor);
    for (unsigned i = 0; !layout->result.by_reference && i < layout->result.part_count; i++) {
        const PassedPart *part = &layout->result.parts[i];
        if (!register_in(without_x87(lockstep), part->reg) ||
            lockstep_is_foreign(lockstep, ours[part->reg]) || strstr(name, "cmp"))
            continue; /* a comparison promises only its sign */
        lockstep->counts->values++;
        if (bits_truncate(ours[part->reg] ^ lockstep->real[part->reg], part->size) &&
            !strstr(lockstep->run->trace->out->str, "0x"))
            lockstep_disagree(lockstep, "%s returned 0x%lx, not 0x%lx", name,
                              (uint64_t)lockstep->real[part->reg], (uint64_t)ours[part->reg]);
    }
}

/* After a system call: what the instruction itself clobbers, and a result that varies by run. */
void lockstep_adopt_clobbered(Lockstep *lockstep) {
    RegisterSet result = register_bit(lockstep->arch->syscall.result);
    RegisterSet set = lockstep->record->instruction->writes;
    lockstep->cpu->get(lockstep->cpu, lockstep->cpu->cheap, lockstep->real);
    adopt(lockstep, varies_by_run(lockstep->record->detail->name) ? set : set & ~result, result);
}

static void compare_kept_registers(Lockstep *lockstep, RegisterSet kept) {
    const Bits *ours = cursor_registers(lockstep->cursor);
    FOR_EACH_REGISTER (reg, kept & lockstep->cpu->readable) {
        bool differs = (uint64_t)lockstep->real[reg] != (uint64_t)ours[reg];
        lockstep->counts->values++;
        if (differs && !register_in(lockstep->differing, reg) &&
            !lockstep_is_foreign(lockstep, ours[reg]))
            lockstep_disagree(lockstep, "%s was not kept", lockstep->arch->registers[reg].name);
        lockstep->differing |= differs ? register_bit(reg) : 0;
    }
}

void lockstep_follow_library(Lockstep *lockstep) {
    const Arch *arch = lockstep->arch;
    const Record *record = lockstep->record;
    uint64_t sp = cursor_registers(lockstep->cursor)[arch->sp];
    if (record->kind == RECORD_LIBRARY_CALL &&
        !lockstep_expect(lockstep, lockstep_step(lockstep), 0))
        return;
    if (record->outcome == OUTCOME_CALLED_BACK)
        lockstep_compare_writes(lockstep, false);
    if (record->outcome == OUTCOME_CALLED_BACK || record->outcome == OUTCOME_FAULTED ||
        (!lockstep_is_at_gate(lockstep) &&
         !image_function_at(lockstep->run->image, record->next_pc)))
        return;
    if (!run_to(lockstep, lockstep_is_at_gate(lockstep) ? live_entry(lockstep)->return_address
                                                        : record->next_pc))
        return;
    RegisterSet kept =
        lockstep->run->image->target->convention->callee_saved | register_bit(arch->sp);
    compare_kept_registers(lockstep, kept);
    compare_result(lockstep);
    adopt(lockstep, ~kept,
          register_bit(lockstep->run->image->target->convention->integer_results.at[0]));
    /* A jmp_buf is scrambled with a secret, and a struct sigaction has unset padding. */
    const char *name = record->detail->name;
    lockstep_compare_writes(lockstep,
                            varies_by_run(name) || strstr(name, "jmp") || strstr(name, "sig"));
    forget_below(lockstep, sp - arch->pushed_by_call, LIBRARY_LEFTOVERS);
}
