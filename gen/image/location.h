/* Where a variable is at one moment: DWARF location expressions, evaluated against a frame. */
#pragma once

#include "image/image.h"

/* One frame's view of the machine. A reader returns false for what it does not know. */
typedef struct FrameState {
    uint64_t pc;  /* the next instruction; for a caller, an address within its call */
    uint64_t cfa; /* the stack pointer as it was before the call */
    /* clang's frame base is a register, which is right only between prologue and epilogue. When
     * the reader knows the value that it has there, this gives it at any pc. May be NULL. */
    bool (*read_frame_base)(const struct FrameState *frame, Register reg, uint64_t *value);
    bool (*read_register)(const struct FrameState *frame, Register reg, Bits *value);
    bool (*read_entry_register)(const struct FrameState *frame, Register reg, Bits *value);
    bool (*read_memory)(const struct FrameState *frame, uint64_t address, size_t size, void *out);
    const void *context;
} FrameState;

typedef enum {
    PIECE_MISSING, /* optimized out, or not computable from what the frame knows */
    PIECE_MEMORY,
    PIECE_REGISTER,
    PIECE_VALUE,            /* it is nowhere, but its value is known */
    PIECE_IMPLICIT_POINTER, /* a pointer to `pointee`, which has no address */
} PieceKind;

typedef struct {
    PieceKind kind;
    uint64_t bit_offset, bit_size; /* within the variable */
    uint64_t address;
    Register reg;
    Bits value;
    const Variable *pointee;
} Piece;

#define LOCATION_PIECES 16

typedef struct {
    unsigned count; /* 0 if the variable is optimized out here */
    Piece pieces[LOCATION_PIECES];
} Location;

/* Scope is not considered: a slot that belongs to a variable throughout is reported throughout. */
void location_find(const Image *image, const Function *function, const Variable *variable,
                   const FrameState *frame, Location *location);

/* The one piece that is all of a variable. It is missing if there are several, or only a part. */
Piece location_whole(const Location *location, const Variable *variable);

/* Whether one expression holds for the whole function, as at -O0, rather than a list by pc. */
bool location_is_fixed(const Variable *variable);

/* The length of an array type, variable or not. False if it is not known yet. */
bool location_array_length(const Image *image, const Function *function, const Type *array,
                           const FrameState *frame, uint64_t *length);
