/* The shadow: a cursor, and beside the machine's state all that the machine does not keep. The
 * first pass and every replay advance it with the same code; only the first pass records. */
#pragma once

#include "analysis/calls/frame.h"
#include "analysis/shadow/cells.h"
#include "trace/cursor.h"

typedef struct {
    ShadowValue meta;
    const Instruction *writer;
    StepNumber step;
    uint8_t size; /* 0 if it is not set */
} RegisterShadow;

/* The two questions that a condition can ask of the flags, as bits of their ShadowValue.undefined.
 */
#define FLAGS_EQUALITY 1U
#define FLAGS_ORDER 2U

/* Bytes that a step read or wrote. */
typedef struct {
    Range range;
    StepNumber step;
} Touch;

/* Bytes that a step took off the stack. */
typedef struct {
    Range range;
    StepNumber step;
    uint32_t call;
    const InstructionSite *site;
} PoppedRange;

#define RECENT_TOUCHES 128U
#define FAR_TOUCHES 32U
#define RECENT_POPS 8U
#define RECENT_GLOBALS 64U

typedef struct {
    Bits values[REGISTER_LIMIT];
    RegisterShadow shadows[REGISTER_LIMIT];
    StepNumber step;
} StackRegisters;

/* See calls/stacks.h. */
typedef struct {
    StackKind kind;
    Range range;          /* {0, 0} once a buffer has ceased to be a stack */
    Range room;           /* all that it may use; {0, 0} once the buffer is gone */
    LocatedObject buffer; /* unless it is a thread's */
    Frame *top;           /* its last frame, or NULL */
    StackNumber visitor;  /* the stack of the function that came here, while that waits for it */
    ThreadNumber thread;  /* the last to run on it */
    uint64_t base;        /* the outermost frame's CFA */
    uint64_t sp;          /* now, or as it was left */
    uint64_t lowest_use;  /* Shadow's, as it was left */
    StackRegisters *left; /* likewise; it is counted by reference, and NULL until then */
    bool has_overflowed;
} ShadowStack;

typedef struct Shadow {
    const Analysis *analysis;
    const AnalysisTables *tables;
    Analysis *recording; /* the same, in the first pass; else NULL. Only this way is it changed */
    const Trace *trace;
    const Arch *arch;

    Cursor *cursor;
    const Bits *values; /* the cursor's registers */
    const Record *record;
    const InstructionSite *site; /* of the record being applied */
    StepNumber step;             /* likewise */
    StepNumber done;             /* the last step that is complete */

    ProcessNumber process; /* the running one; see processes.h */
    GPtrArray *others;     /* Shadow, by process, or NULL there; NULL if the run has only one */

    ThreadNumber thread; /* the running one, to which the next four belong */
    RegisterShadow registers[REGISTER_LIMIT];
    StackNumber stack;   /* the one that its stack pointer is on; NO_STACK before its entry */
    Frame *top;          /* a stack's; NULL when none of the example's functions is running */
    uint64_t lowest_use; /* of the stack, since a library last overwrote it */
    GArray *stacks;      /* ShadowStack, by number */
    GArray *threads;     /* StackNumber: where each thread was left */
    uint32_t last_call;  /* the one that ran the last step */

    Cells cells;
    TiedObjects *tied_objects; /* in the first pass, those of the tables */
    ArrayTypes *array_types;   /* borrowed from whoever walks it; NULL in a checkpoint */
    uint64_t floor; /* the stack pointer as the step leaves it, as far as that is known */
    uint32_t call_count, block_count;
    struct Leaks *leaks; /* in the first pass, once there is a block whose loss could be seen */
    bool has_damage;     /* likewise, once a write has left its object */
    bool restored;       /* the step brought back a saved register */

    /* Rings, and what snapshots need of the recent past. */
    Touch touches[RECENT_TOUCHES];
    Touch far_touches[FAR_TOUCHES]; /* in other frames than the running one */
    PoppedRange pops[RECENT_POPS];
    uint32_t touch_count, far_count, pop_count;
    const Variable *touched_globals[RECENT_GLOBALS]; /* the most recently touched first */
} Shadow;

Shadow *shadow_new(const Analysis *analysis, ArrayTypes *array_types);
Shadow *shadow_new_recording(Analysis *analysis);

/* The copy never records. */
Shadow *shadow_copy(const Shadow *shadow, ArrayTypes *array_types);
void shadow_free(Shadow *shadow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shadow, shadow_free)

/* Applies the record that the cursor stands before. */
void shadow_advance(Shadow *shadow, const Record *record);

/* The stack that holds an address, or NO_STACK. One in a local array comes before its host. */
StackNumber shadow_stack_at(const Shadow *shadow, uint64_t address);

/* As frame_holding and frame_of_call, among the frames of all stacks. */
const Frame *shadow_frame_holding(const Shadow *shadow, uint64_t address);
const Frame *shadow_frame_of_call(const Shadow *shadow, uint32_t call);

/* Gives a register a value from outside the example's instructions. */
void shadow_set_register(Shadow *shadow, Register reg, unsigned size, ProvenanceTag tag);
void shadow_unset_registers(Shadow *shadow, RegisterSet set);

/* Whether the call or the block had ended before the step being applied. */
bool shadow_call_ended(const Shadow *shadow, uint32_t call);
bool shadow_block_freed(const Shadow *shadow, uint32_t block);
bool shadow_block_lost(const Shadow *shadow, uint32_t block); /* only a replay can tell */

uint64_t shadow_read_word(const Shadow *shadow, uint64_t address);

static inline uint64_t shadow_value(const Shadow *shadow, Register reg) {
    return (uint64_t)shadow->values[reg];
}

static inline uint64_t shadow_sp(const Shadow *shadow) {
    return shadow_value(shadow, shadow->arch->sp);
}

/* The convention of the function that is running. */
static inline const Convention *shadow_convention(const Shadow *shadow) {
    return shadow->top ? shadow->top->convention : image_convention(shadow->trace->image, NULL);
}

/* The bytes that a call instruction pushes. */
static inline unsigned shadow_pushed_by_call(const Shadow *shadow) {
    return shadow->arch->pushed_by_call;
}

static inline const Call *shadow_call(const Shadow *shadow, uint32_t index) {
    return &g_array_index(shadow->analysis->calls, Call, index);
}

static inline const TiedObject *shadow_tied_object(const Shadow *shadow, ProvenanceTag tag) {
    return tied_objects_at(shadow->tied_objects, (uint32_t)tag_detail(tag));
}

static inline ShadowStack *shadow_stack(const Shadow *shadow, StackNumber number) {
    return &g_array_index(shadow->stacks, ShadowStack, number);
}

static inline bool shadow_on_stack(const Shadow *shadow, uint64_t address) {
    return trace_stack_at(shadow->trace, address) ||
           (G_UNLIKELY(shadow->stacks->len > 1) && shadow_stack_at(shadow, address) != NO_STACK);
}

static inline bool shadow_on_same_stack(const Shadow *shadow, uint64_t address, uint64_t other) {
    return G_LIKELY(shadow->stacks->len <= 1)
               ? shadow_on_stack(shadow, address) && shadow_on_stack(shadow, other)
               : shadow_stack_at(shadow, address) != NO_STACK &&
                     shadow_stack_at(shadow, address) == shadow_stack_at(shadow, other);
}

static inline bool shadow_on_running_stack(const Shadow *shadow, uint64_t address) {
    return G_LIKELY(shadow->stacks->len <= 1)
               ? shadow_on_stack(shadow, address)
               : shadow->stack != NO_STACK && shadow_stack_at(shadow, address) == shadow->stack;
}

/* That of an empty stack points just past it. */
static inline bool shadow_is_stack_pointer(const Shadow *shadow, uint64_t value) {
    return shadow_on_running_stack(shadow, value) || shadow_on_running_stack(shadow, value - 1);
}

/* Whether the running function has moved the stack pointer off the stack that its frame is on. */
static inline bool shadow_is_visiting(const Shadow *shadow) {
    return shadow->top && shadow->top->stack != shadow->stack;
}

/* For a return: the stack pointer once it has popped, less any arguments that it releases. */
static inline uint64_t shadow_returning_sp(const Shadow *shadow, uint64_t sp) {
    const Instruction *back = shadow->site->instruction;
    bool pops_link = !shadow->arch->pushed_by_call && back->stepped == shadow->arch->sp;
    return sp + (pops_link ? (uint64_t)back->stepped_by : shadow->arch->pushed_by_call);
}

/* Whether the register is the stack pointer, or now serves as the frame pointer. */
static inline bool shadow_is_frame_register(const Shadow *shadow, Register reg) {
    return reg == shadow->arch->sp || (reg == shadow->arch->fp && shadow->top->frame_base &&
                                       shadow->top->frame_base == shadow_value(shadow, reg));
}

/* For the first pass to write in: the running instruction, function and call, and a heap block. */
static inline InstructionSite *recorded_site(Shadow *shadow) {
    return &shadow->recording->tables->sites[shadow->site->instruction->index];
}

static inline FunctionFacts *recorded_function(Shadow *shadow) {
    return &shadow->recording->tables->functions[shadow->top->function->index];
}

static inline Call *recorded_call(Shadow *shadow) {
    return &g_array_index(shadow->recording->calls, Call, shadow->top->call);
}

static inline HeapBlock *recorded_block(Shadow *shadow, uint32_t index) {
    return &g_array_index(shadow->recording->tables->blocks, HeapBlock, index);
}
