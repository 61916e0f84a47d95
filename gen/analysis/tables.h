/* AnalysisTables: tables that the first pass fills and every replay shares. They hold what is
 * worked out once per instruction, function or object, and what a replay must know ahead of time.
 */
#pragma once

#include "analysis/analysis.h"
#include "analysis/shadow/shadow_value.h"
#include "image/convention.h"

/* The argument that an instruction stores on the stack. */
typedef struct {
    unsigned number;  /* from 1; 0 if unknown, or for the hidden result pointer */
    const char *name; /* may be NULL, as may the type */
    const Type *type;
    uint64_t offset; /* of the first byte stored, within the argument */
    bool is_hidden_result;
} StackedArgument;

/* One instruction. */
typedef struct {
    const Instruction *instruction;
    const Function *function; /* NULL if it is outside the example's code */
    const Scope *scope;
    RegisterSet also_writes; /* registers that it changes without naming them as destinations */
    ProvenanceTag immediate, displacement; /* each is TAG_ADDRESS if that constant is an address */
    bool is_literal; /* it does just what its source says: assembly, or C at -O0 */

    uint64_t last_target; /* of a jump or call, and the function there */
    const Function *last_entered;

    int64_t slot_offset; /* the first slot of its own frame that it stored to, from the CFA */
    uint8_t slot_size;
    bool stores_parameter;
    bool stores_result_pointer;
    bool stores_incoming; /* an argument register, as the function received it */
    bool stores_argument;
    StackedArgument argument;
    uint8_t events_kept[EVENT_KIND_COUNT];
} InstructionSite;

/* Where a variable's fixed slot was last found, and the frame's bases then, all from the CFA. */
typedef struct {
    bool is_known, is_shared;
    int64_t offset, frame_base, body_sp;
} VariableSlot;

/* One function. */
typedef struct {
    bool is_plain; /* unoptimized C */
    bool is_hand_written;
    bool prefers_sp;        /* it addresses its frame from the stack pointer */
    bool scopes_checked;    /* so that `is_shared` and `shares_slots` are known */
    bool shares_slots;      /* two of its blocks' variables lie in the same bytes */
    CallLayout *layout;     /* NULL without a type */
    RegisterSet parameters; /* the registers in which it receives arguments */
    uint32_t call_count;
    int64_t frame_base, body_sp; /* from the CFA, once its prologue is done */
    GPtrArray *slots; /* the Sites that store to its frame by offset at some time in the run */
    VariableSlot *variable_slots; /* by index in Function.variables */
} FunctionFacts;

/* A variable that a pointer is tied to. */
typedef struct {
    const Variable *variable;
    const Type *type;
    int64_t offset;  /* from its call's CFA; for a global, the address */
    bool open_below; /* the pointer may really be one past the end of what lies below */
    bool open_above; /* it may be an array above, less a constant that was folded into it */
} TiedObject;

typedef struct {
    uint64_t address, size;
    const Type *element; /* the target of the first typed pointer that held it, or NULL */
    uint8_t searches;    /* for such a pointer among the variables in registers */
    StepNumber freed;    /* 0 if it never is */
} HeapBlock;

typedef struct AnalysisTables {
    const Image *image;
    InstructionSite *sites;   /* by Instruction.index */
    FunctionFacts *functions; /* by Function.index */
    GPtrArray *objects;
    GHashTable *object_indexes;
    GArray *blocks;          /* HeapBlock, in the order they were allocated */
    GHashTable *array_types; /* arrays whose length is known only at run time */
    GHashTable *layouts;     /* of library functions, by type */
    GPtrArray *checkpoints;  /* Shadow, by step */
    StepNumber last_events[EVENT_KIND_COUNT];

    bool folds_offsets;    /* the compiler turns `*(a + i - 4)` into `(a - 4)[i]` even at -O0 */
    RegisterSet preserved; /* the callee-saved registers and the link register */
    unsigned entry_count;  /* the registers whose values a frame keeps from its entry */
    Register entry_registers[REGISTER_LIMIT];
} AnalysisTables;

AnalysisTables *tables_new(const Trace *trace);
void tables_free(AnalysisTables *tables);

void tables_fill_site(AnalysisTables *tables, const Instruction *instruction);

static inline InstructionSite *tables_site(AnalysisTables *tables, const Instruction *instruction) {
    if (G_UNLIKELY(!tables->sites[instruction->index].instruction))
        tables_fill_site(tables, instruction);
    return &tables->sites[instruction->index];
}

/* Fills FunctionFacts.slots, once the first pass is done. */
void tables_gather_slots(AnalysisTables *tables, uint32_t instruction_count);

uint32_t tables_object_index(AnalysisTables *tables, const TiedObject *object);

static inline const TiedObject *tables_object(const AnalysisTables *tables, ProvenanceTag tag) {
    return g_ptr_array_index(tables->objects, (unsigned)tag_detail(tag));
}

static inline HeapBlock *tables_block(const AnalysisTables *tables, uint32_t index) {
    return &g_array_index(tables->blocks, HeapBlock, index);
}

const Type *tables_array_type(AnalysisTables *tables, const Type *element, uint64_t length);

/* Which of these registers the code from `address` on reads before it writes them or calls. */
RegisterSet registers_awaited(const Image *image, uint64_t address, RegisterSet candidates);
