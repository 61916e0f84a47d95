/* A classroom simulator, such as RARS: a dialect of assembly, a memory map, and numbered services
 * in place of a kernel and a C library. A target lists those that courses use for it. */
#pragma once

#include "target/arch.h"

#define REDEFINED_PREFIX "classroom_"

typedef enum {
    SERVICE_PRINT_INT,
    SERVICE_PRINT_UNSIGNED,
    SERVICE_PRINT_HEX,
    SERVICE_PRINT_BINARY,
    SERVICE_PRINT_CHAR,
    SERVICE_PRINT_STRING,
    SERVICE_PRINT_FLOAT,
    SERVICE_PRINT_DOUBLE,
    SERVICE_READ_INT,
    SERVICE_READ_CHAR,
    SERVICE_READ_STRING, /* into a buffer, of a size */
    SERVICE_READ_FLOAT,
    SERVICE_READ_DOUBLE,
    SERVICE_ALLOCATE,
    SERVICE_EXIT,
    SERVICE_EXIT_WITH, /* a status */
} ServiceKind;

typedef struct {
    unsigned number;
    const char *name; /* as the simulator's manual has it */
    ServiceKind kind;
} Service;

typedef struct Simulator {
    const char *name;          /* --dialect takes it in any letter case */
    const char *call_mnemonic; /* the instruction that asks for a service */
    SyscallAbi abi;
    Register float_argument, float_result;    /* where it has services for floats */
    const char *float_format, *double_format; /* for printf; NULL to print them as Java does */
    const Service *services;                  /* up to one with no name */
    bool has_linux_calls; /* it also has read, write, close and exit, as Linux does */

    const char *prelude; /* for GNU as: its options, and the pseudo-instructions that it lacks */
    const char
        *redefined; /* those that it has otherwise, as macros with REDEFINED_PREFIX; or NULL */
    const char *take_distances; /* the jumps whose target may be a count of bytes; or NULL */
    bool aligns_data;           /* `.word` and its like start at a multiple of their size */
    uint64_t code, data, stack;
} Simulator;

/* NULL if it has none of that number. */
const Service *simulator_service(const Simulator *simulator, uint64_t number);

/* NULL if there is no simulator, or it has none of that name. */
const Service *simulator_service_named(const Simulator *simulator, const char *name);

/* How many of the integer argument registers a service reads. */
unsigned service_argument_count(const Service *service);

/* The register that it sets, or one of OPERAND_NONE. */
Operand service_result(const Service *service, const Simulator *simulator, const Arch *arch);
