/* One step while it is being told: the state that this folder's files share. */
#pragma once

#include "explain/narrator.h"
#include "explain/register_value.h"

/* A longer value is left to the diagram. */
#define MOST_VALUE_COLUMNS 48

/* An operand at one instant. */
typedef struct {
    const Operand *operand;
    const Term *term;
    const Type *type;
    const char *where; /* plain: "eax", "rbp-0x8", "0x7ffcfffc"; NULL if it has no fixed place */
    const char *name;  /* prose: "`x`", "the result of `add`"; or NULL */
    const char *alias; /* prose: what that name comes to in this run, as `a[2]` for `a[i]` */
    const char *brief; /* plain: the name alone, or NULL */
    const char *value; /* plain; NULL if it holds nothing that may be shown */
    bool is_leftover;  /* it is a variable that was never set, whatever its bytes read */
    bool is_incoming;  /* a register that the running function has not written */
    bool is_page;      /* a register that holds only the upper part of an address */
    uint64_t address;
    Place place; /* for memory; its name has moved to the fields above */
    Bits bits;
} OperandValue;

typedef struct {
    char *subject; /* prose */
    char *value;   /* prose; NULL if unknown */
    bool is_constant;
    uint64_t as_unsigned; /* of a negative integer; else 0 */
    Register reg;         /* the one that `subject` names, or NO_REGISTER */
} ComparisonSide;

/* The operands of the last instruction to set the flags, which a branch is about to explain. */
typedef struct {
    StepNumber step;
    ComparisonSide sides[2];
    bool is_ordered; /* the flags say which side is greater, not only whether they are equal */
    bool is_masked;  /* they say only whether the sides have a bit in common */
    bool is_float, has_nan;
} Comparison;

struct Narrator {
    const Analysis *analysis;
    const Image *image;
    const Arch *arch;
    Meanings *meanings;
    Replay *replay;
    Words words;
    StepNumber position; /* the last step applied */
    Comparison comparison;
    GHashTable *noted; /* the ids of the notes given so far */
    Telling telling;
    Meaning bare; /* of a step whose studied meaning does not hold */
};

typedef struct {
    Narrator *narrator;
    Words *words;
    const Arch *arch;
    const Replay *replay;
    Telling *telling;

    const Record *record;
    const RecordDetail *entry;
    const Instruction *instruction;
    const Meaning *meaning;
    const Call *call, *caller;
    const char *function; /* prose: the running function's name */
    const char *opening;  /* prose that comes before the instruction's own, or NULL */

    uint64_t sp_before, sp_after, fp_before;
    OperandValue src[4];
    OperandValue old[2], dst[2]; /* each destination before (only memory is read) and after */

    Callee callee;
    const char *call_text; /* plain: "add(5, 7)" */
    const char *result;    /* prose: what a return hands back, and where; or NULL */
} StepContext;

/* thing.c */
OperandValue operand_value_read(StepContext *context, const Operand *operand, const Term *term,
                                const Type *type);
OperandValue operand_value_read_again(StepContext *context, const OperandValue *before,
                                      const Term *term, const Type *type);
const char *operand_value_text(StepContext *context,
                               const OperandValue *thing); /* prose, never NULL */
const char *operand_subject(StepContext *context,
                            const OperandValue *thing); /* its name, or else its place */
const char *operand_phrase(StepContext *context,
                           const OperandValue *thing); /* that, with its value */
const char *operand_place(StepContext *context,
                          const OperandValue *thing); /* "`eax`", "the 4 bytes at ..." */
const char *operand_equals(StepContext *context, const OperandValue *thing); /* "`eax` = 12" */
const char *operand_place_name(StepContext *context, const Place *place);    /* prose, or NULL */

static inline bool step_is_compiled(const StepContext *context) {
    return context->call && context->call->function->compiler_wrote;
}

/* Whether an addition only finishes the address of something. */
bool step_makes_address(const StepContext *context);

/* Each gives whole sentences, and sets the telling's brief. */
const char *tell_move(StepContext *context);
const char *tell_address(StepContext *context);
const char *tell_frame(StepContext *context);
const char *tell_leave(StepContext *context);
const char *tell_arithmetic(StepContext *context);
const char *tell_effects(StepContext *context);
const char *tell_comparison(StepContext *context);
const char *tell_decision(StepContext *context);
const char *tell_jump(StepContext *context);
const char *tell_call(StepContext *context);
const char *tell_library(StepContext *context);
const char *tell_syscall(StepContext *context);
const char *tell_return(StepContext *context);
const char *tell_fault(StepContext *context);
const char *tell_entry(StepContext *context);
const char *tell_ending(StepContext *context);
void tell_notes(StepContext *context);

/* Before the step is applied. */
void prepare_call(StepContext *context);
void prepare_return(StepContext *context);

/* After it. */
void remember_comparison(StepContext *context);
void comparison_clear(Comparison *comparison);

/* arguments.c */
const char *arguments_text(StepContext *context, const Callee *callee, uint64_t stack);
const char *arguments_result(StepContext *context, const Passed *result);
const char *arguments_places(StepContext *context, const Passed *passed);
void arguments_remark(StepContext *context);

/* sentence.c */
const char *sentence_is(StepContext *context,
                        const char *clause); /* "..., the first argument of f." */
const char *sentence_as(StepContext *context,
                        const char *clause);      /* "..., as the first argument..." */
const char *sentence_sp(StepContext *context);    /* "`rsp`" */
const char *sentence_whose(StepContext *context); /* "`main`'s", "the caller's" */
const char *sentence_destination(StepContext *context, uint64_t address); /* where control goes */
void sentence_brief(StepContext *context, const char *key, const char *subject);

/* Adds a note unless the page already has it. Takes the phrase's name and value pairs. */
#define NOTE(context, ...) note_once((context), __VA_ARGS__, NULL)
void note_once(StepContext *context, const char *id, ...) G_GNUC_NULL_TERMINATED;
