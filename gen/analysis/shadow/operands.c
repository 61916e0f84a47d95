#include "analysis/shadow/operands.h"

#include "analysis/calls/arguments.h"
#include "analysis/calls/prologue.h"
#include "analysis/hazards/hazards.h"
#include "analysis/shadow/provenance.h"
#include "analysis/shadow/undefined.h"

static Tag register_tag(const Shadow *shadow, Register reg) {
    return shadow_value_tag(&shadow->registers[reg].shade, shadow->arch->word);
}

static Reach reach_indirectly(Shadow *shadow, const Operand *operand) {
    unsigned word = shadow->arch->word;
    AddressPart base = {.reg = operand->reg}, index = {.reg = operand->index};
    AddressPart constant = {(uint64_t)operand->value, shadow->site->displacement, NO_REGISTER};
    if (base.reg != NO_REGISTER)
        base =
            (AddressPart){shadow_value(shadow, base.reg), register_tag(shadow, base.reg), base.reg};
    if (index.reg != NO_REGISTER) {
        index.value = (uint64_t)operand_adjust(operand, shadow->values[index.reg], word);
        index.tag =
            operand->amount || operand->adjust_size ? TAG_NONE : register_tag(shadow, index.reg);
    }
    uint64_t address = base.value + index.value + constant.value;
    return (Reach){.address = (uint64_t)bits_truncate(address, word),
                   .pointer = provenance_of_address(shadow, base, index, constant)};
}

Reach operand_reach(Shadow *shadow, const Operand *operand) {
    if (operand->index != NO_REGISTER || !shadow_is_frame_register(shadow, operand->reg))
        return reach_indirectly(shadow, operand);
    return (Reach){.address = shadow_value(shadow, operand->reg) + (uint64_t)operand->value,
                   .pointer = tag_make(TAG_FRAME, shadow->top->call, 0),
                   .is_direct = true};
}

ShadowValue operand_address_shade(const Shadow *shadow, const Operand *operand) {
    const Register parts[] = {operand->reg, operand->index};
    for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i] == NO_REGISTER)
            continue;
        ShadowValue shade = shadow->registers[parts[i]].shade;
        bool is_narrow = i == 1 && operand->adjust_size;
        shade.undefined &= bits_mask(is_narrow ? operand->adjust_size : shadow->arch->word);
        if (shade.undefined)
            return shade;
    }
    return (ShadowValue){0};
}

Reach operand_access(Shadow *shadow, const Operand *operand, bool is_write) {
    Reach reach = operand_reach(shadow, operand);
    if (!reach.is_direct) {
        ShadowValue address = operand_address_shade(shadow, operand);
        hazards_check_use(shadow, &address, USE_ADDRESS);
        if (is_write && tag_kind(reach.pointer) == TAG_FRAME)
            reach.pointer = provenance_tie_copy(
                shadow, reach.pointer, (Range){reach.address, reach.address + operand->size});
        hazards_check_reach(shadow, &reach, operand->size, is_write);
    }
    return reach;
}

static void read_register(const Shadow *shadow, const Operand *operand, ShadowValue *shade) {
    const ShadowValue *whole = &shadow->registers[operand->reg].shade;
    *shade = *whole;
    if (G_UNLIKELY(operand->offset)) {
        shade->undefined >>= 8 * operand->offset;
        for (unsigned lane = operand->offset / LANE; lane < LANE_COUNT; lane++)
            shade->lanes[lane - operand->offset / LANE] = whole->lanes[lane];
    }
    if (G_UNLIKELY(shade->undefined))
        shade->undefined = bits_truncate(shade->undefined, operand->size);
    if (G_UNLIKELY(operand->adjust != ADJUST_NONE)) {
        Tag tag = shade->undefined ? shadow_value_origin(shade) : tag_blur(shade->lanes[0]);
        *shade = shadow_value_of((uint64_t)operand_adjust(operand, shade->undefined, operand->size),
                                 tag);
    }
}

static void read_memory(Shadow *shadow, const Operand *operand, ShadowValue *shade) {
    if (G_UNLIKELY(operand->thread_local)) {
        bool is_canary = operand->value == shadow->trace->image->target->os.canary_offset &&
                         operand->value && operand->reg == NO_REGISTER;
        bool is_self = operand->value == 0 && operand->reg == NO_REGISTER;
        *shade = shadow_value_of(0, is_canary ? TAG_CANARY : is_self ? TAG_LIBRARY : TAG_NONE);
        return;
    }
    Reach reach = operand_access(shadow, operand, false);
    memory_load(shadow, &reach, MIN(operand->size, sizeof(Bits)), shade);
    memory_note_read(shadow, &reach, operand->size);
    if (reach.address >= shadow->top->cfa && tag_is_of_stack(reach.pointer) &&
        tag_owner(reach.pointer) == shadow->top->call)
        arguments_note_read(shadow, reach.address);
}

void operand_read(Shadow *shadow, const Operand *operand, ShadowValue *shade) {
    if (operand->kind == OPERAND_REGISTER)
        read_register(shadow, operand, shade);
    else if (operand->kind == OPERAND_MEMORY)
        read_memory(shadow, operand, shade);
    else
        *shade = shadow_value_of(0, shadow->site->immediate);
}

Bits operand_bits(Shadow *shadow, const Operand *operand) {
    Bits bits = 0;
    if (operand->kind == OPERAND_REGISTER) {
        bits = bits_truncate(shadow->values[operand->reg] >> 8 * operand->offset, operand->size);
        return operand->adjust ? operand_adjust(operand, bits, operand->size) : bits;
    }
    if (operand->kind != OPERAND_MEMORY)
        return bits_sign_extend((uint64_t)operand->value, sizeof operand->value);
    cursor_read(shadow->cursor, operand_reach(shadow, operand).address,
                MIN(operand->size, sizeof bits), &bits);
    return bits;
}

static void merge_into_register(RegisterShadow *target, const Operand *operand,
                                const ShadowValue *shade) {
    Bits mask = bits_mask(operand->size) << 8 * operand->offset;
    target->shade.undefined =
        (target->shade.undefined & ~mask) | (shade->undefined << 8 * operand->offset & mask);
    Tag *lanes = target->shade.lanes + operand->offset / LANE;
    if (operand->size >= LANE) {
        for (unsigned lane = 0; lane * LANE < operand->size; lane++)
            lanes[lane] = shade->lanes[lane];
    } else if (tag_blur(shade->lanes[0]) || !tag_is_origin(lanes[0])) {
        lanes[0] = tag_blur(shade->lanes[0]);
    }
    target->size = MAX(target->size, operand->offset + operand->size);
}

/* The size that the register had when it was saved in the slot that `source` names, or -1. */
static int size_when_saved(Shadow *shadow, Register reg, const Operand *source) {
    if (!source || source->kind != OPERAND_MEMORY || !register_in(shadow->top->saved, reg))
        return -1;
    const ShadowCell *cell = cells_at(&shadow->cells, operand_reach(shadow, source).address);
    if (cell->purpose != CELL_SAVED && cell->purpose != CELL_RETURN)
        return -1;
    if (cell->marks[0] & MARK_DAMAGED || (Register)cell->note != reg)
        return -1;
    return cell->note >> 8;
}

static void write_register(Shadow *shadow, const Operand *operand, const ShadowValue *shade,
                           const Operand *source) {
    Register reg = operand->reg;
    RegisterShadow *target = &shadow->registers[reg];
    target->step = shadow->step;
    target->writer = shadow->site->instruction;
    if (reg == shadow->arch->sp)
        return;
    int saved_size = size_when_saved(shadow, reg, source);
    if (operand->offset == 0 &&
        (operand->clears || operand->size >= shadow->arch->registers[reg].size)) {
        target->shade.undefined =
            G_UNLIKELY(shade->undefined) ? bits_truncate(shade->undefined, operand->size) : 0;
        for (unsigned lane = 0; lane < LANE_COUNT; lane++)
            target->shade.lanes[lane] = lane * LANE < operand->size ? shade->lanes[lane] : TAG_NONE;
        target->size = operand->size;
    } else {
        /* A vector register holds one number, whatever lies above it. */
        if (shadow->arch->registers[reg].bank == BANK_VECTOR && operand->offset == 0)
            target->size = 0;
        merge_into_register(target, operand, shade);
    }
    if (saved_size >= 0) {
        target->size = saved_size;
        shadow->top->untouched |= register_bit(reg);
        shadow->top->saved &= ~register_bit(reg);
        shadow->restored = true;
    } else {
        shadow->top->untouched &= ~register_bit(reg);
    }
}

static void write_memory(Shadow *shadow, const Operand *operand, const ShadowValue *shade,
                         const Operand *source) {
    unsigned word = shadow->arch->word, size = MIN(operand->size, sizeof(Bits));
    Reach reach = operand_access(shadow, operand, true);
    if (hazards_check_overwrite(shadow, &reach, operand->size) == OVERWRITE_HARMLESS)
        return;
    bool was_live = cells_mark(&shadow->cells, reach.address) & MARK_LIVE;
    memory_store(shadow, &reach, size, shade);
    memory_touch(shadow, reach.address, size);
    if (reach.is_direct || tag_kind(reach.pointer) == TAG_FRAME)
        prologue_note_store(shadow, &reach, size, source, was_live);
    if (tag_kind(reach.pointer) == TAG_HEAP && shadow->recording)
        provenance_note_block_write(shadow, reach.pointer);
    if (size == word && source && tag_is_pointer(shade->lanes[0]))
        provenance_note_store(shadow, reach.address, shadow_value_tag(shade, word), source);
}

void operand_write(Shadow *shadow, const Operand *operand, const ShadowValue *shade,
                   const Operand *source) {
    if (operand->kind == OPERAND_REGISTER)
        write_register(shadow, operand, shade, source);
    else if (operand->kind == OPERAND_MEMORY && !operand->thread_local)
        write_memory(shadow, operand, shade, source);
}
