/* Which machine some lines speak of, going by the names of its registers. A page may also be about
 * one that is no target; then only the names that all machines share mean anything. */
#pragma once

#include "page/page.h"
#include "target/target.h"

#define MOST_MACHINES 16

typedef enum { USE_NONE, USE_GENERAL, USE_STACK, USE_FRAME, USE_PC, USE_LINK } RegisterUse;

/* USE_NONE if it is no register. `arch` may be NULL. */
RegisterUse register_use(const char *name, const Arch *arch);

/* By the index of target_at. */
typedef struct {
    unsigned pointers[MOST_MACHINES]; /* names that give the machine away: `rbp`, `x29` */
    unsigned others[MOST_MACHINES];
    unsigned links; /* `lr` and `ra`, of any machine */
} MachineVotes;

void machine_votes_add(MachineVotes *votes, const char *text);
MachineVotes machine_votes(const PageLine *lines, unsigned count);

/* The one whose pointers are named most, or NULL. `is_alone` says that no machine with another size
 * of word is named too, and may be NULL. */
const Arch *machine_named(const MachineVotes *votes, bool *is_alone);

/* The likeliest for some code (`rank` = 0), or the next; `page` settles ties. NULL past the last.
 */
const Arch *machine_guessed(const MachineVotes *code, const MachineVotes *page, unsigned rank);
