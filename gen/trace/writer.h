/* Writing a trace. Only the machine does, and only until it hands the trace over. */
#pragma once

#include "trace/trace.h"

Trace *trace_new(const Image *image);

typedef enum { TRACE_HAS_ROOM, TRACE_PAST_SIZE, TRACE_PAST_BULK, TRACE_PAST_SPREAD } TraceRoom;

/* Copies the record, numbers it, and takes over what its detail owns but for the name, which must
 * come from trace_keep_name. */
TraceRoom trace_append(Trace *trace, const Record *record);

const char *trace_keep_name(Trace *trace, const char *name);

/* Keeps a copy of an instruction that the image lacks, and gives it an index. */
const Instruction *trace_keep_instruction(Trace *trace, const Instruction *instruction);

/* What memory holds before the first record. */
void trace_set_memory(Trace *trace, uint64_t address, size_t size, const void *bytes);

/* Where areas overlap, the one added first counts. */
void trace_add_area(Trace *trace, Range range, Area area);
