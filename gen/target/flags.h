/* The flags that conditions are made of, by the names that an architecture's manual gives them. */
#pragma once

#include "target/arch.h"

/* "ZF=1 SF=0 CF=0 OF=0" */
void flags_append_values(GString *out, const Arch *arch, uint64_t flags);

/* The flags on which a condition depends: "ZF SF OF". */
void flags_append_read(GString *out, const Arch *arch, Condition condition);
