/* Faults, as Linux on real hardware reports them. Unicorn runs the guest with a kernel's rights and
 * checks no alignment, so some of them are ours to find. */
#include <signal.h>

#include "machine/process.h"
#include "machine/signals.h"
#include "machine/syscalls.h"

#define STACK_REACH (64 * KIB) /* how far from the stack pointer an overflow is still one */

void fault_raise(Machine *machine, int signal, Fault kind, uint64_t address) {
    if (machine->stop)
        return;
    machine->fault = (PendingFault){.signal = signal, .kind = kind, .address = address};
    machine_stop(machine, STOP_FAULT, 0);
}

static const Operand *memory_operand(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->dst_count; i++)
        if (instruction->dst[i].kind == OPERAND_MEMORY)
            return &instruction->dst[i];
    for (unsigned i = 0; instruction->operation != OP_ADDRESS && i < instruction->src_count; i++)
        if (instruction->src[i].kind == OPERAND_MEMORY)
            return &instruction->src[i];
    return NULL;
}

/* A non-canonical address is a stack fault if it came from one of the stack's registers. */
static int signal_for_access(const Machine *machine, uint64_t address) {
    const CodeSite *site = machine->step.site;
    const Operand *operand = site ? memory_operand(site->instruction) : NULL;
    bool is_stack =
        operand && (operand->reg == machine->arch->sp || operand->reg == machine->arch->fp);
    return is_stack && !cpu_is_canonical(machine->cpu, address) ? SIGBUS : SIGSEGV;
}

static bool is_overflow(const Machine *machine, uint64_t address) {
    uint64_t sp = cpu_read(machine, machine->arch->sp), limit = layout_stack_limit(machine, sp);
    return address < limit && sp < limit + STACK_REACH && address + STACK_REACH >= sp &&
           limit - address < limit / 2;
}

void fault_access(Machine *machine, uint64_t address, unsigned size, bool is_write) {
    if (machine->stop)
        return;
    uint64_t refused = address;
    if (memory_flags_at(&machine->memory, address) & (is_write ? PAGE_WRITE : PAGE_READ))
        refused = page_ceiling(address);
    if (is_overflow(machine, refused)) {
        fault_raise(machine, SIGSEGV, FAULT_STACK_OVERFLOW, refused);
    } else if (machine->image->start_kind == START_LISTING) {
        machine_cut_short(machine, (Cut){CUT_LISTING_DATA, .number = refused});
    } else {
        fault_raise(machine, signal_for_access(machine, refused),
                    is_write ? FAULT_WRITE : FAULT_READ, refused);
    }
    PendingFault *fault = &machine->fault;
    if (is_write && (fault->stored = memory_span(&machine->memory, address, size, 0))) {
        fault->old_size = MIN(size, sizeof fault->old);
        memcpy(fault->old, fault->stored, fault->old_size);
    }
}

void fault_fetch(Machine *machine, uint64_t address) {
    if (machine->stop)
        return;
    if (!cpu_is_canonical(machine->cpu, address)) {
        fault_raise(machine, SIGSEGV, FAULT_BAD_TARGET, address);
        return;
    }
    if (machine->image->start_kind == START_LISTING &&
        !image_listing_runs(machine->image, address)) {
        if (machine->step.site)
            step_finish(machine, address);
        machine_cut_short(machine, (Cut){CUT_LISTING_CODE, .number = address});
        return;
    }
    if (address % machine->arch->code_alignment)
        fault_raise(machine, SIGBUS, FAULT_MISALIGNED, address);
    else if (memory_flags_at(&machine->memory, address))
        fault_raise(machine, SIGSEGV, FAULT_FETCH_PROTECTED, address);
    else
        fault_raise(machine, SIGSEGV, FAULT_FETCH_UNMAPPED, address);
    machine->fault.is_fetch = true;
}

static void refuse_instruction(Machine *machine, const Instruction *instruction) {
    machine->step.site = NULL; /* it never ran, so it is no step */
    machine_cut_short(machine, (Cut){instruction->has_delay_slot ? CUT_DELAY_SLOT : CUT_INSTRUCTION,
                                     .name = instruction->mnemonic});
}

/* Does the work of an instruction that Unicorn lacks, unless reading its source faults. */
static void stand_in(Machine *machine, const Instruction *instruction) {
    const Operand *source = &instruction->src[0];
    const Bits *registers = machine->registers;
    uint64_t value = 0;
    if (source->kind == OPERAND_REGISTER)
        value = (uint64_t)bits_truncate(registers[source->reg], source->size);
    else if (!step_load(machine, step_address_of(machine, source, registers), source->size, &value))
        return;
    machine->cpu->stand_in(&machine->core, instruction, registers, value);
    machine_stop(machine, STOP_STOOD_IN, instruction_next(instruction));
}

void fault_invalid_instruction(Machine *machine) {
    const CodeSite *site = machine->step.site;
    Instruction room;
    const Instruction *instruction =
        site ? site->instruction
             : code_decode(machine, cpu_read(machine, machine->arch->pc), &room);
    if (instruction && g_strcmp0(instruction->mnemonic, machine->cpu->breakpoint) == 0)
        fault_raise(machine, SIGTRAP, FAULT_NONE, 0);
    else if (!instruction || instruction->operation == OP_TRAP || (site && site->is_undecoded))
        fault_raise(machine, SIGILL, FAULT_ILLEGAL, 0);
    else if (!site)
        machine_cut_short(machine, (Cut){CUT_LIBRARY_INSTRUCTION, .name = instruction->mnemonic});
    else if (machine->cpu->is_lacking && machine->cpu->is_lacking(instruction))
        stand_in(machine, instruction);
    else
        refuse_instruction(machine, instruction);
}

void fault_take_trap(Machine *machine, Trap trap) {
    static const struct {
        int signal;
        Fault fault;
    } raised[] = {
        [TRAP_BREAKPOINT] = {SIGTRAP, FAULT_NONE},
        [TRAP_MISALIGNED] = {SIGBUS, FAULT_MISALIGNED},
        [TRAP_DIVIDE] = {SIGFPE, FAULT_DIVIDE},
        [TRAP_FLOATING_POINT] = {SIGFPE, FAULT_NONE},
        [TRAP_PRIVILEGED] = {SIGSEGV, FAULT_PRIVILEGED},
    };
    uint64_t pc = cpu_read(machine, machine->arch->pc);
    if (trap == TRAP_SYSCALL) {
        syscall_serve(machine, pc);
    } else if (trap == TRAP_FOREIGN_SYSCALL) {
        machine_cut_short(machine, (Cut){.cause = CUT_FOREIGN_SYSCALL});
    } else if (trap == TRAP_AFTER_BREAKPOINT) {
        signals_post(machine, SIGTRAP, true);
        machine_stop(machine, STOP_SIGNAL, pc);
    } else if (trap == TRAP_FETCH) {
        fault_fetch(machine, pc);
    } else if (trap == TRAP_INVALID) {
        fault_invalid_instruction(machine);
    } else {
        fault_raise(machine, raised[trap].signal, raised[trap].fault, 0);
    }
}

static bool needs_aligned_sp(const Machine *machine, const Operand *operand) {
    return machine->cpu->checks_stack_alignment && operand && operand->reg == machine->arch->sp;
}

bool fault_is_possible(const Machine *machine, const Instruction *instruction) {
    const Operand *operand = memory_operand(instruction);
    return instruction->unsupported || instruction->privileged ||
           (instruction->alignment && operand) || needs_aligned_sp(machine, operand);
}

static bool is_skipped(const Machine *machine, const Instruction *instruction,
                       const Bits *registers) {
    const Arch *arch = machine->arch;
    return instruction->is_guarded &&
           !arch_condition_holds(arch, instruction->condition, (uint64_t)registers[arch->flags]);
}

void fault_check(Machine *machine, const Instruction *instruction, const Bits *registers) {
    const Operand *operand = memory_operand(instruction);
    if (code_is_illegal(machine, instruction->address)) {
        fault_raise(machine, SIGILL, FAULT_ILLEGAL, 0);
    } else if (instruction->unsupported) {
        refuse_instruction(machine, instruction);
    } else if (instruction->privileged) {
        fault_raise(machine, machine->target->os.privileged_signal, FAULT_PRIVILEGED, 0);
    } else if (needs_aligned_sp(machine, operand)) {
        uint64_t sp = (uint64_t)registers[machine->arch->sp];
        if (sp % machine->arch->stack_alignment)
            fault_raise(machine, SIGBUS, FAULT_MISALIGNED, sp);
    } else if (operand && instruction->alignment && !is_skipped(machine, instruction, registers) &&
               step_address_of(machine, operand, registers) % instruction->alignment) {
        fault_raise(machine, machine->target->os.misaligned_is_bus_error ? SIGBUS : SIGSEGV,
                    FAULT_MISALIGNED, step_address_of(machine, operand, registers));
    }
}

void fault_settle(Machine *machine) {
    const PendingFault *fault = &machine->fault;
    RecordDetail detail = {
        .signal = fault->signal, .fault = fault->kind, .address = fault->address};
    if (fault->stored)
        memcpy(fault->stored, fault->old, fault->old_size);
    machine->resume = 0;
    if (machine->step.site && fault->is_fetch) {
        step_finish(machine, fault->address);
    } else if (machine->step.site) {
        machine->resume = machine->step.site->address;
        step_abandon(machine, detail);
    } else if (machine->call.instruction && fault->is_fetch && call_has_returned(machine)) {
        call_finish(machine, fault->address);
    } else if (machine->call.instruction) {
        call_abandon(machine, detail);
    }
    signals_deliver_fault(machine);
}
