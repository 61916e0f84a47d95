/* Claims: what a page says, with nothing added. Authors draw loosely, so every part is optional,
 * and whatever the reader is unsure of is left out rather than guessed. */
#pragma once

#include "audit/read/token.h"

/* An instruction, reduced to what any way of writing it has in common. */
typedef struct {
    char mnemonic[16]; /* empty if there is none */
    char operands[64]; /* empty if they are not given */
} WrittenInstruction;

typedef enum { WHEN_UNSAID, WHEN_AFTER, WHEN_BEFORE } When;

/* What the words above a diagram say about the moment that it shows. */
typedef struct {
    const PageLine *line; /* NULL if there are none */
    unsigned number;      /* of "Step 5", or 0 */
    When when;
    unsigned instruction_count;
    WrittenInstruction last;
    uint64_t first_address, last_address; /* 0 if not given */
} Caption;

typedef struct {
    Register base; /* NO_REGISTER for a bare `+8` */
    int64_t value;
    Span span;
} Offset;

typedef enum {
    ROW_OTHER,
    ROW_RETURN_ADDRESS,
    ROW_SAVED_FRAME_POINTER,
    ROW_FILLER, /* padding or unused */
    ROW_GAP,    /* `...`: rows are left out */
    ROW_EDGE,   /* a border, whose title is its label */
} RowKind;

#define ROW_BYTES 32

typedef struct {
    const PageLine *line;
    RowKind kind;
    bool has_address;
    bool address_in_doubt; /* it stands where a value might; the whole diagram decides */
    bool is_placed;        /* in a box, or led by its position: the order of such rows is a claim */
    bool is_bracketed;     /* its label is: `[ x=5 ]` */
    bool is_wrapped;       /* or that is only a part of it */
    uint64_t address;
    unsigned offset_count;
    Offset offsets[2];
    char *label;        /* all but the position, markers and registers */
    char *name, *value; /* parts of the label; NULL if it has none */
    uint64_t size;      /* as the label or its C type states it, or 0 */
    uint8_t bytes[ROW_BYTES];
    uint32_t bytes_known; /* bit i is set if bytes[i] is drawn */
    Span body, address_span, label_span, value_span, bytes_span;
    Span marker_span; /* with its arrow; empty if there is none */
} ClaimedRow;

typedef struct {
    Register reg;
    char *owner; /* the `main` of `← main rbp`; NULL for the register as it is now */
    unsigned row;
    uint64_t inside; /* the 4 of `← rsp (at +4)` */
    Span span;
} ClaimedPointer;

typedef struct {
    const PageLine *line;
    Operand operand;
    char *name, *value;
    char *remark; /* whatever follows the value */
    Span value_span;
    bool is_boxed;
} RegisterClaim;

typedef struct {
    const PageLine *first, *last;
    const Arch *arch;
    unsigned word; /* 0 if the page does not show which architecture it means */
    Caption caption;
    int direction;                  /* as its words state: -1 if addresses fall down the page */
    const PageLine *direction_line; /* where they state it */
    GArray *rows;                   /* ClaimedRow, as drawn */
    GArray *markers;                /* ClaimedPointer: the markers */
    GArray *registers;              /* RegisterClaim */
    bool is_image;
    bool is_past_stack; /* the lines still to come draw other memory, so only registers are read */
} ClaimedDiagram;

typedef struct {
    const PageLine *line;
    uint64_t address;
    const char *text;     /* the instruction, with any comment */
    const char *function; /* the nearest label above it, or NULL */
    bool follows_gap;     /* lines may be left out just before it */
    unsigned text_line;   /* in Listing.text */
} ListedLine;

typedef struct {
    GString *text; /* the instructions and labels, as a file of their own */
    GArray *lines; /* ListedLine; with no addresses, it is assembly and this is empty */
    unsigned line_count;
} Listing;

typedef struct {
    GArray *lines;       /* PageLine */
    GPtrArray *diagrams; /* ClaimedDiagram */
    GPtrArray *listings; /* Listing: a new one starts where an address is used again */
    Listing *assembly;   /* the instructions that have no addresses */
    GStringChunk *names;
    GHashTable *listed;    /* the addresses in the last listing */
    GHashTable *functions; /* and its labels */
    const Arch *arch;      /* the one that it speaks of most, or NULL */
} Claims;

/* `text` is valid UTF-8. Takes time in proportion to its length. */
Claims *claims_read(const char *text);
void claims_free(Claims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)

ClaimedDiagram *diagram_new(const PageLine *first, const Arch *arch);
void diagram_free(ClaimedDiagram *diagram);

/* Settles what only the whole diagram can. False if it is no picture of a stack or of registers. */
bool diagram_finish(ClaimedDiagram *diagram, bool speaks_of_stack);

static inline ClaimedRow *diagram_row(const ClaimedDiagram *diagram, unsigned index) {
    return &g_array_index(diagram->rows, ClaimedRow, index);
}

/* NULL if the diagram gives that register no number, or more than one. */
const RegisterClaim *diagram_register(const ClaimedDiagram *diagram, Register reg, uint64_t *value);

/* The row that the register's marker stands on, or NULL. */
const ClaimedRow *diagram_marked_row(const ClaimedDiagram *diagram, Register reg);

/* The register's value, from its own line or else from its marker. Gives that line, or NULL. */
const PageLine *diagram_pointer(const ClaimedDiagram *diagram, Register reg, uint64_t *value);

const Offset *row_offset(const ClaimedRow *row, Register base);
