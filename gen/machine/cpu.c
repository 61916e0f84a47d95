#include "machine/cpu.h"

#include "base/error.h"
#include "machine/task.h"

/* Unicorn's copy of its state has the float registers whole. Its layout is not promised, so they
 * are found by a mark in the first. */
static void find_floats(Core *core, int first_id) {
    const uint64_t mark = 0x5ca1ab1e;
    core_write(core, first_id, mark);
    uc_context_alloc(core->engine, &core->context);
    uc_context_save(core->engine, core->context);
    core->floats = memmem(core->context, uc_context_size(core->engine), &mark, sizeof(uint32_t));
    core_write(core, first_id, 0);
}

/* To or from the copy of the state. */
static void copy_cut(const Machine *machine, Register reg, Bits *value, bool is_write) {
    const Core *core = &machine->core;
    if (machine->cpu->copy_hidden) {
        machine->cpu->copy_hidden(core, reg, value, is_write);
        return;
    }
    void *place =
        core->floats + sizeof(uint64_t) * (core->register_ids[reg] - machine->cpu->first_cut_float);
    memcpy(is_write ? place : value, is_write ? value : place, sizeof(uint64_t));
}

bool cpu_open(Machine *machine, GError **error) {
    const Arch *arch = machine->arch;
    const Cpu *cpu = machine->cpu = machine->target->cpu;
    uc_err failure = uc_open(cpu->engine_arch, cpu->engine_mode, &machine->core.engine);
    /* With an empty list of exits, no address ends the emulation. */
    if (failure || (failure = uc_ctl_set_cpu_model(machine->core.engine, cpu->engine_model)) ||
        (failure = uc_ctl_exits_enable(machine->core.engine)))
        return error_set(error, "Unicorn cannot emulate %s: %s; install a build that can",
                         arch->name, uc_strerror(failure));
#if UC_API_MINOR >= 1
    uc_ctl_tlb_mode(machine->core.engine, UC_TLB_VIRTUAL); /* or addresses are cut to 52 bits */
#endif
    machine->core.arch = arch;
    machine->memory.engine = machine->core.engine;

    unsigned ordinals[BANK_COUNT] = {0};
    for (unsigned reg = 0; reg < arch->register_count; reg++) {
        const RegisterInfo *info = &arch->registers[reg];
        machine->core.register_ids[reg] = cpu->register_id(info, ordinals[info->bank]++);
        if (info->bank != BANK_PC)
            machine->all_registers |= register_bit(reg);
        bool is_hidden = cpu->copy_hidden && machine->core.register_ids[reg] == HIDDEN_REGISTER;
        if (is_hidden || (info->bank == BANK_VECTOR && cpu->first_cut_float))
            machine->cut_floats |= register_bit(reg);
    }
    if (cpu->first_cut_float)
        find_floats(&machine->core, cpu->first_cut_float);
    return true;
}

uint64_t cpu_read(const Machine *machine, Register reg) {
    return core_read(&machine->core, machine->core.register_ids[reg]);
}

unsigned cpu_mode(const Machine *machine) {
    return machine->cpu->mode ? machine->cpu->mode(&machine->core) : 0;
}

void cpu_write(Machine *machine, Register reg, uint64_t value) {
    core_write(&machine->core, machine->core.register_ids[reg], value);
}

void cpu_read_set(const Machine *machine, RegisterSet set, Bits *values) {
    int ids[REGISTER_LIMIT], count = 0;
    void *places[REGISTER_LIMIT];
    FOR_EACH_REGISTER (reg, set & machine->all_registers) {
        values[reg] = 0;
        ids[count] = machine->core.register_ids[reg];
        places[count++] = &values[reg];
    }
    if (count)
        uc_reg_read_batch(machine->core.engine, ids, places, count);
    if (set & machine->cut_floats)
        uc_context_save(machine->core.engine, machine->core.context);
    FOR_EACH_REGISTER (reg, set & machine->cut_floats)
        copy_cut(machine, reg, &values[reg], false);
}

void cpu_write_set(Machine *machine, RegisterSet set, const Bits *values) {
    FOR_EACH_REGISTER (reg, set & machine->all_registers) {
        if (machine->arch->registers[reg].bank != BANK_X87)
            uc_reg_write(machine->core.engine, machine->core.register_ids[reg], &values[reg]);
    }
    if (!(set & machine->cut_floats))
        return;
    uc_context_save(machine->core.engine, machine->core.context);
    FOR_EACH_REGISTER (reg, set & machine->cut_floats)
        copy_cut(machine, reg, &(Bits){values[reg]}, true);
    uc_context_restore(machine->core.engine, machine->core.context);
}

void cpu_set_thread_pointer(Machine *machine, uint64_t address) {
    machine->task->thread_pointer = address;
    machine->cpu->set_thread_pointer(&machine->core, address, machine->is_alone);
}

bool cpu_is_canonical(const Cpu *cpu, uint64_t address) {
    if (!cpu->canonical_bits)
        return true;
    int64_t top = (int64_t)address >> (cpu->canonical_bits - 1);
    return top == 0 || top == -1;
}

uc_context *cpu_copy_context(const Machine *machine, const uc_context *context) {
    uc_context *copy = NULL;
    if (context && uc_context_alloc(machine->core.engine, &copy) == UC_ERR_OK)
        memcpy(copy, context, uc_context_size(machine->core.engine));
    return copy;
}
