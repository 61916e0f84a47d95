/* Turns what the hooks saw into records. An instruction's record is made when the next one begins,
 * because only then are its registers exact. */
#include "machine/task.h"

static void reach_trace_limit(Machine *machine, TraceRoom room) {
    if (room == TRACE_PAST_BULK)
        machine_reach_limit(machine, CUT_LIMIT_BULK, LIMIT_TRACE_BULK / MIB);
    else if (room == TRACE_PAST_SPREAD)
        machine_reach_limit(machine, CUT_LIMIT_SPREAD, LIMIT_TRACE_SPREAD / MIB);
    else
        machine_reach_limit(machine, CUT_LIMIT_TRACE, LIMIT_TRACE_SIZE / MIB);
}

static inline void append(Machine *machine, Record *record) {
    record->thread = machine->task->number;
    if (G_UNLIKELY(machine->live_tasks > 1))
        schedule_note_record(machine, record);
    machine->step.site = NULL;
    machine->step.touch_count = 0;
    TraceRoom room = trace_append(machine->trace, record);
    if (G_UNLIKELY(room != TRACE_HAS_ROOM))
        reach_trace_limit(machine, room);
}

static inline Access access_of(Machine *machine, const PendingAccess *touch) {
    const uint8_t *bytes = touch->bytes;
    if (G_UNLIKELY(touch->size > TOUCH_BYTES))
        bytes = memory_span(&machine->memory, touch->address, touch->size, 0);
    return (Access){touch->address, touch->size, touch->is_write, bytes};
}

static inline unsigned gather_accesses(Machine *machine) {
    RunningStep *step = &machine->step;
    if (G_LIKELY(step->touch_count <= 1)) {
        if (step->touch_count)
            step->accesses[0] = access_of(machine, &step->touches[0]);
        return step->touch_count;
    }
    unsigned count = 0;
    for (int is_write = 0; is_write <= 1; is_write++)
        for (unsigned i = 0; i < step->touch_count; i++)
            if (step->touches[i].is_write == is_write)
                step->accesses[count++] = access_of(machine, &step->touches[i]);
    return count;
}

static void take_changes(Machine *machine, Record *record, const Bits *registers) {
    record->changes = machine->step.changes;
    FOR_EACH_REGISTER (reg, machine->all_registers) {
        if (machine->registers[reg] != registers[reg]) {
            machine->registers[reg] = registers[reg];
            machine->step.changes[record->change_count++] = (RegisterChange){reg, registers[reg]};
        }
    }
}

void step_record_switch(Machine *machine, const Instruction *next, const Bits *registers) {
    const CodeSite *site = machine->step.site;
    unsigned touch_count = machine->step.touch_count;
    RecordDetail detail = {.cause = ENTRY_SWITCH};
    Record record = {
        .kind = RECORD_ENTRY, .instruction = next, .next_pc = next->address, .detail = &detail};
    take_changes(machine, &record, registers);
    append(machine, &record);
    machine->step.site = site; /* the step that has begun, if any, comes after it */
    machine->step.touch_count = touch_count;
}

void step_record(Machine *machine, Record record, const Bits *registers, RecordDetail *detail) {
    RunningStep *step = &machine->step;
    task_claim_trace(machine, record.instruction, detail && detail->cause == ENTRY_THREAD);
    take_changes(machine, &record, registers);
    g_autoptr(GArray) accesses = g_array_new(false, false, sizeof(Access));
    g_array_append_vals(accesses, step->accesses, gather_accesses(machine));
    /* What a library did before it called back goes with the entry. */
    if (detail && record.outcome != OUTCOME_CALLED_BACK)
        effects_take(machine, detail, accesses);
    record.accesses = (const Access *)accesses->data;
    record.access_count = accesses->len;
    record.detail = detail;
    append(machine, &record);
}

uint64_t step_address_of(const Machine *machine, const Operand *operand, const Bits *registers) {
    uint64_t base = operand->reg == NO_REGISTER ? 0 : (uint64_t)registers[operand->reg];
    uint64_t index = operand->index == NO_REGISTER ? 0 : (uint64_t)registers[operand->index];
    return (uint64_t)bits_truncate(base + (index << operand->amount) + operand->value,
                                   machine->arch->word);
}

bool step_load(Machine *machine, uint64_t address, unsigned size, uint64_t *value) {
    const uint8_t *place = memory_span(&machine->memory, address, size, PAGE_READ);
    if (!place) {
        fault_access(machine, address, size, false);
        return false;
    }
    PendingAccess *touch = &machine->step.touches[machine->step.touch_count++];
    *touch = (PendingAccess){.address = address, .size = size};
    memcpy(touch->bytes, place, size);
    memcpy(value, place, size);
    return true;
}

void step_store(Machine *machine, uint64_t address, size_t size, const void *bytes) {
    uint8_t *place = memory_span(&machine->memory, address, size, PAGE_WRITE);
    if (!place || !size || machine->step.touch_count == MOST_TOUCHES)
        return;
    memmove(place, bytes, size);
    PendingAccess *touch = &machine->step.touches[machine->step.touch_count++];
    *touch = (PendingAccess){.address = address, .size = size, .is_write = true};
    memcpy(touch->bytes, place, MIN(size, TOUCH_BYTES));
}

/* The processor's counters count steps, so that every run is the same. */
static void fix_counter(Machine *machine, const Instruction *instruction) {
    uint64_t value = machine->trace->step_count;
    FOR_EACH_REGISTER (reg, instruction->writes) {
        if (machine->arch->registers[reg].bank == BANK_GENERAL) {
            cpu_write(machine, reg, value);
            value = 0;
        }
    }
}

static void record_live_state(Machine *machine, Outcome outcome, uint64_t next_pc,
                              RecordDetail *detail) {
    Bits registers[REGISTER_LIMIT];
    cpu_read_set(machine, machine->all_registers, registers);
    Record record = {
        .outcome = outcome, .instruction = machine->step.site->instruction, .next_pc = next_pc};
    step_record(machine, record, registers, detail);
}

static void finish_with_care(Machine *machine, uint64_t next_pc) {
    const Instruction *instruction = machine->step.site->instruction;
    RecordDetail detail = {.name = machine->effects.syscall};
    bool is_syscall = instruction->operation == OP_SYSCALL;
    if (instruction->reads_counter) {
        fix_counter(machine, instruction);
    } else if (!is_syscall && machine->cpu->repair &&
               (machine->step.touch_count || instruction->dst[0].kind == OPERAND_REGISTER)) {
        const PendingAccess *store = &machine->step.touches[MAX(machine->step.touch_count, 1) - 1];
        machine->cpu->repair(&machine->core, instruction, machine->registers,
                             (CoreStore){store->size, store->old, store->bytes});
    }
    record_live_state(machine, OUTCOME_DONE, next_pc, is_syscall ? &detail : NULL);
}

static bool guard_fails(const Machine *machine, const Instruction *instruction) {
    uint64_t flags = (uint64_t)machine->registers[machine->arch->flags];
    return !arch_condition_holds(machine->arch, instruction->condition, flags);
}

static inline void finish_instruction(Machine *machine, uint64_t next_pc) {
    RunningStep *step = &machine->step;
    const CodeSite *site = step->site;
    if (G_UNLIKELY(site->skipped) && guard_fails(machine, site->instruction)) {
        append(machine, &(Record){.instruction = site->skipped, .next_pc = next_pc});
        return;
    }
    if (G_UNLIKELY(site->needs_care)) {
        finish_with_care(machine, next_pc);
        return;
    }
    unsigned count = site->register_count, changed = 0;
    if (count)
        uc_reg_read_batch(machine->core.engine, (int *)site->register_ids, step->value_places,
                          count);
    for (unsigned i = 0; i < count; i++) {
        Register reg = site->registers[i];
        Bits value = step->values[i];
        step->values[i] = 0; /* Unicorn fills only as many bytes as the register has */
        step->changes[changed] = (RegisterChange){reg, value};
        changed += machine->registers[reg] != value;
        machine->registers[reg] = value;
    }
    Record record = {
        .instruction = site->instruction,
        .next_pc = next_pc,
        .changes = step->changes,
        .change_count = changed,
        .accesses = step->accesses,
        .access_count = gather_accesses(machine),
    };
    append(machine, &record);
}

/* The emulator runs a jump and its delay slot as one. The accesses are the slot's, and so are the
 * changes, but for the jump's link register. */
void step_finish_early_slot(Machine *machine) {
    const CodeSite *jump = machine->step.site;
    if (!jump->slot || jump->instruction->slot_order != SLOT_FIRST)
        return;
    Bits linked[REGISTER_LIMIT];
    cpu_read_set(machine, jump->instruction->writes, linked);
    cpu_write_set(machine, jump->instruction->writes, machine->registers);
    machine->step.site = jump->slot;
    finish_instruction(machine, instruction_next(jump->instruction));
    cpu_write_set(machine, jump->instruction->writes, linked);
    machine->step.site = jump;
}

static void finish_before_slot(Machine *machine, uint64_t next_pc) {
    RunningStep *step = &machine->step;
    const CodeSite *jump = step->site;
    unsigned touch_count = step->touch_count;
    Record record = {.instruction = jump->instruction, .next_pc = next_pc};
    append(machine, &record);
    if (!record_starts_pair(&record))
        return;
    step->site = jump->slot;
    step->touch_count = touch_count;
    finish_instruction(machine, next_pc);
}

void step_finish(Machine *machine, uint64_t next_pc) {
    const CodeSite *site = machine->step.site;
    if (G_UNLIKELY(site->slot) && site->instruction->slot_order != SLOT_FIRST) {
        finish_before_slot(machine, next_pc);
        return;
    }
    if (G_UNLIKELY(site->slot))
        step_finish_early_slot(machine);
    finish_instruction(machine, next_pc);
}

static void undo_writes(Machine *machine) {
    RunningStep *step = &machine->step;
    while (step->touch_count) {
        const PendingAccess *touch = &step->touches[--step->touch_count];
        if (touch->is_write && touch->size <= TOUCH_BYTES)
            memcpy(memory_span(&machine->memory, touch->address, touch->size, 0), touch->old,
                   touch->size);
    }
}

void step_abandon(Machine *machine, RecordDetail detail) {
    if (machine->step.site->slot) /* a jump itself cannot fail */
        machine->step.site = machine->step.site->slot;
    const Instruction *instruction = machine->step.site->instruction;
    Outcome outcome = detail.signal ? OUTCOME_FAULTED : OUTCOME_ENDED;
    if (instruction->operation == OP_SYSCALL)
        detail.name = machine->effects.syscall;
    if (instruction->repeats) { /* the rounds that it completed stand */
        record_live_state(machine, outcome, instruction->address, &detail);
        return;
    }
    undo_writes(machine);
    cpu_write_set(machine, machine->all_registers, machine->registers);
    Record record = {
        .outcome = outcome, .instruction = instruction, .next_pc = instruction->address};
    step_record(machine, record, machine->registers, &detail);
}
