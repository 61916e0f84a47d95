#include "analysis/calls/frame.h"

static size_t frame_bytes(const AnalysisTables *tables) {
    return sizeof(Frame) + tables->entry_count * sizeof(uint64_t);
}

/* The links of a skew-binary list. */
static const Frame *leap_below(const Frame *parent) {
    const Frame *leap = parent->leap;
    bool spans_match =
        leap && leap->leap && parent->height - leap->height == leap->height - leap->leap->height;
    return spans_match ? leap->leap : parent;
}

Frame *frame_new(const AnalysisTables *tables, Frame *parent, StackNumber stack) {
    Frame *frame = g_malloc(frame_bytes(tables));
    *frame = (Frame){
        .parent = parent, .references = 1, .stack = stack, .call = NO_CALL, .low = UINT64_MAX};
    if (parent) {
        frame->leap = leap_below(parent);
        frame->height = parent->height + 1;
        frame->call = parent->call;
    }
    return frame;
}

Frame *frame_copy(const AnalysisTables *tables, const Frame *frame) {
    if (!frame)
        return NULL;
    Frame *copy = g_memdup2(frame, frame_bytes(tables));
    copy->references = 1;
    if (copy->parent)
        copy->parent->references++;
    if (copy->interrupted)
        g_bytes_ref(copy->interrupted);
    return copy;
}

Frame *frame_copy_onto(const AnalysisTables *tables, const Frame *frame, Frame *parent) {
    Frame *copy = frame_copy(tables, frame);
    frame_release(copy->parent);
    copy->parent = parent;
    copy->leap = parent ? leap_below(parent) : NULL;
    return copy;
}

void frame_release(Frame *frame) {
    while (frame && --frame->references == 0) {
        Frame *parent = frame->parent;
        if (frame->interrupted)
            g_bytes_unref(frame->interrupted);
        g_free(frame);
        frame = parent;
    }
}

Frame *frame_pop(const AnalysisTables *tables, Frame *frame) {
    Frame *parent = frame->parent;
    if (parent && parent->references > 1)
        parent = frame_copy(tables, parent);
    else
        frame->parent = NULL;
    frame_release(frame);
    return parent;
}

const Frame *frame_at_height(const Frame *top, uint32_t height) {
    while (top->height > height)
        top = top->leap->height >= height ? top->leap : top->parent;
    return top;
}

const Frame *frame_holding(const Frame *top, uint64_t address) {
    while (top && top->cfa <= address)
        top = top->leap && top->leap->cfa <= address ? top->leap : top->parent;
    return top;
}

static bool began_later(const Frame *frame, uint32_t call) {
    return frame && frame->call != NO_CALL && frame->call > call;
}

const Frame *frame_of_call(const Frame *top, uint32_t call) {
    while (top && (began_later(top, call) || !top->function))
        top = began_later(top->leap, call) ? top->leap : top->parent;
    return top && top->call == call ? top : NULL;
}

bool frame_entry_value(const AnalysisTables *tables, const Frame *frame, Register reg,
                       Bits *value) {
    for (unsigned i = 0; i < tables->entry_count; i++) {
        if (tables->entry_registers[i] == reg && (frame->entry_known >> i & 1)) {
            *value = frame->entry[i];
            return true;
        }
    }
    return false;
}
