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
} Thing;

typedef struct {
    char *subject; /* prose */
    char *value;   /* prose; NULL if unknown */
    bool is_constant;
    uint64_t as_unsigned; /* of a negative integer; else 0 */
    Register reg;         /* the one that `subject` names, or NO_REGISTER */
} Side;

/* The operands of the last instruction to set the flags, which a branch is about to explain. */
typedef struct {
    StepNumber step;
    Side sides[2];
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
    Thing src[4];
    Thing old[2], dst[2]; /* each destination before (only memory is read) and after */

    Callee callee;
    const char *call_text; /* plain: "add(5, 7)" */
    const char *result;    /* prose: what a return hands back, and where; or NULL */
} Moment;

/* thing.c */
Thing thing_read(Moment *moment, const Operand *operand, const Term *term, const Type *type);
Thing thing_read_again(Moment *moment, const Thing *before, const Term *term, const Type *type);
const char *thing_value(Moment *moment, const Thing *thing);   /* prose, never NULL */
const char *thing_subject(Moment *moment, const Thing *thing); /* its name, or else its place */
const char *thing_phrase(Moment *moment, const Thing *thing);  /* that, with its value */
const char *thing_place(Moment *moment, const Thing *thing);   /* "`eax`", "the 4 bytes at ..." */
const char *thing_equals(Moment *moment, const Thing *thing);  /* "`eax` = 12" */
const char *thing_place_name(Moment *moment, const Place *place); /* prose, or NULL */

static inline bool moment_is_compiled(const Moment *moment) {
    return moment->call && moment->call->function->compiler_wrote;
}

/* Whether an addition only finishes the address of something. */
bool moment_makes_address(const Moment *moment);

/* Each gives whole sentences, and sets the telling's brief. */
const char *tell_move(Moment *moment);
const char *tell_address(Moment *moment);
const char *tell_frame(Moment *moment);
const char *tell_leave(Moment *moment);
const char *tell_arithmetic(Moment *moment);
const char *tell_effects(Moment *moment);
const char *tell_comparison(Moment *moment);
const char *tell_decision(Moment *moment);
const char *tell_jump(Moment *moment);
const char *tell_call(Moment *moment);
const char *tell_library(Moment *moment);
const char *tell_syscall(Moment *moment);
const char *tell_return(Moment *moment);
const char *tell_fault(Moment *moment);
const char *tell_entry(Moment *moment);
const char *tell_ending(Moment *moment);
void tell_notes(Moment *moment);

/* Before the step is applied. */
void prepare_call(Moment *moment);
void prepare_return(Moment *moment);

/* After it. */
void remember_comparison(Moment *moment);
void comparison_clear(Comparison *comparison);

/* arguments.c */
const char *arguments_text(Moment *moment, const Callee *callee, uint64_t stack);
const char *arguments_result(Moment *moment, const Passed *result);
const char *arguments_places(Moment *moment, const Passed *passed);
void arguments_remark(Moment *moment);

/* sentence.c */
const char *sentence_is(Moment *moment, const char *clause); /* "..., the first argument of f." */
const char *sentence_as(Moment *moment, const char *clause); /* "..., as the first argument..." */
const char *sentence_sp(Moment *moment);                     /* "`rsp`" */
const char *sentence_whose(Moment *moment);                  /* "`main`'s", "the caller's" */
const char *sentence_destination(Moment *moment, uint64_t address); /* where control goes */
void sentence_brief(Moment *moment, const char *key, const char *subject);

/* Adds a note unless the page already has it. Takes the phrase's name and value pairs. */
#define NOTE(moment, ...) note_once((moment), __VA_ARGS__, NULL)
void note_once(Moment *moment, const char *id, ...) G_GNUC_NULL_TERMINATED;
