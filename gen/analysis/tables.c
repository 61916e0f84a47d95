#include "analysis/tables.h"

#include <string.h>

#define NEAR_START 4096 /* a constant deeper than this in a global is taken for a plain number */
#define PAGE 4096
#define LOOKAHEAD 64

RegisterSet registers_awaited(const Image *image, uint64_t address, RegisterSet candidates) {
    RegisterSet awaited = 0;
    for (unsigned count = 0; count < LOOKAHEAD; count++) {
        const Instruction *instruction = image_instruction_at(image, address);
        if (!instruction)
            break;
        if (!instruction->is_idiom)
            awaited |= instruction->reads & candidates;
        candidates &= ~instruction->writes;
        Operation operation = instruction->operation;
        if (operation == OP_CALL || operation == OP_RETURN || operation == OP_JUMP)
            break;
        address += instruction->size;
    }
    return awaited;
}

static bool is_program_address(const Image *image, uint64_t value, bool is_certain) {
    bool is_loaded = false;
    for (unsigned i = 0; i < image->segments->len; i++) {
        Range range = g_array_index(image->segments, Segment, i).range;
        is_loaded |= value >= range.start - range.start % PAGE && value <= range.end;
    }
    if (!is_loaded || value < PAGE)
        return false;
    const Variable *global = image_global_at(image, value);
    size_t size = 0;
    if (is_certain || !global)
        return is_certain || image_instruction_at(image, value) ||
               image_constant_at(image, value, &size) || image_library_name_at(image, value);
    return value - global->range.start < NEAR_START;
}

static void tag_constant(const Image *image, Site *site, const Operand *operand) {
    bool is_memory = operand->kind == OPERAND_MEMORY;
    bool is_certain = is_memory ? operand->reg == NO_REGISTER && operand->index == NO_REGISTER
                                : site->instruction->is_page;
    if (operand->kind != OPERAND_REGISTER &&
        is_program_address(image, (uint64_t)operand->value, is_certain))
        *(is_memory ? &site->displacement : &site->immediate) = TAG_ADDRESS;
}

static RegisterSet unnamed_writes(const Arch *arch, const Instruction *instruction) {
    RegisterSet set = instruction->writes & ~register_bit(instruction->stepped) &
                      ~register_bit(arch->sp) & ~register_bit(arch->flags);
    for (unsigned i = 0; i < instruction->dst_count; i++)
        if (instruction->dst[i].kind == OPERAND_REGISTER)
            set &= ~register_bit(instruction->dst[i].reg);
    RegisterSet kept = set;
    FOR_EACH_REGISTER (reg, set)
        if (arch->registers[reg].bank == BANK_X87 && instruction->operation != OP_OTHER)
            kept &= ~register_bit(reg);
    return kept;
}

void findings_fill_site(Findings *findings, const Instruction *instruction) {
    const Image *image = findings->image;
    Site *site = &findings->sites[instruction->index];
    site->instruction = instruction;
    site->function = image_function_at(image, instruction->address);
    site->also_writes = unnamed_writes(image->arch, instruction);
    for (unsigned i = 0; i < instruction->src_count; i++)
        tag_constant(image, site, &instruction->src[i]);
    for (unsigned i = 0; i < instruction->dst_count; i++)
        tag_constant(image, site, &instruction->dst[i]);
    if (!site->function)
        return;
    const Routine *routine = &findings->routines[site->function->index];
    site->scope = image_scope_at(site->function, instruction->address);
    site->is_literal = routine->is_plain || routine->is_hand_written;
}

/* Without debug information a compiler's code and a person's look alike, and get the benefit of
 * the doubt. */
static bool is_hand_written(const Image *image, const Function *function) {
    if (function->compiler_wrote || g_str_has_prefix(function->name, "__"))
        return false;
    const GPtrArray *sources = image->program->sources;
    if (sources->len == 0)
        return image_line_at(image, function->entry).line != 0;
    for (unsigned i = 0; i < image->functions->len; i++)
        if (((const Function *)image->functions->pdata[i])->compiler_wrote)
            return true;
    for (unsigned i = 0; i < sources->len; i++)
        if (((const Source *)sources->pdata[i])->language != LANGUAGE_C)
            return true;
    return false;
}

static bool prefers_sp(const Arch *arch, const Function *function) {
    int balance = 0;
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function->instructions->pdata[i];
        const Operand *operand =
            instruction->dst[0].kind == OPERAND_MEMORY ? instruction->dst : instruction->src;
        if (operand->kind == OPERAND_MEMORY && instruction->stepped == NO_REGISTER)
            balance += (operand->reg == arch->sp) - (operand->reg == arch->fp) * 4;
    }
    return balance > 0;
}

static RegisterSet passed_registers(const Passed *passed) {
    RegisterSet set = 0;
    for (unsigned i = 0; i < passed->part_count; i++)
        set |= register_bit(passed->parts[i].reg);
    return set;
}

static RegisterSet parameter_registers(const Image *image, const Function *function,
                                       const CallLayout *layout) {
    const Abi *abi = &image->arch->abi;
    if (!layout)
        return registers_awaited(image, function->entry, abi_argument_registers(abi));
    RegisterSet set = layout->result.by_reference ? passed_registers(&layout->result) : 0;
    for (unsigned i = 0; i < layout->arguments->len; i++)
        set |= passed_registers(&g_array_index(layout->arguments, Passed, i));
    return set;
}

static void fill_routine(const Image *image, const Function *function, Routine *routine) {
    routine->is_plain = function->compiler_wrote && !function->is_optimized;
    routine->is_hand_written = is_hand_written(image, function);
    routine->prefers_sp = prefers_sp(image->arch, function);
    if (function->type && function->compiler_wrote)
        routine->layout = convention_lay_out(image, function->type, NULL);
    routine->parameters = parameter_registers(image, function, routine->layout);
    routine->homes = g_new0(Home, function->variables->len);
    routine->slots = g_ptr_array_new();
}

void findings_gather_slots(Findings *findings, uint32_t instruction_count) {
    for (uint32_t i = 0; i < instruction_count; i++) {
        Site *site = &findings->sites[i];
        if (site->slot_size && site->function && site->instruction->operation != OP_PUSH)
            g_ptr_array_add(findings->routines[site->function->index].slots, site);
    }
}

static unsigned hash_object(const void *key) {
    const Object *object = key;
    return g_direct_hash(object->variable) ^ g_direct_hash(object->type) ^ (unsigned)object->offset;
}

static gboolean objects_equal(const void *first, const void *second) {
    const Object *a = first, *b = second;
    return a->variable == b->variable && a->type == b->type && a->offset == b->offset &&
           a->open_below == b->open_below && a->open_above == b->open_above;
}

uint32_t findings_object_index(Findings *findings, const Object *object) {
    void *index = NULL;
    if (g_hash_table_lookup_extended(findings->object_indexes, object, NULL, &index))
        return GPOINTER_TO_UINT(index);
    Object *kept = g_memdup2(object, sizeof *object);
    g_hash_table_insert(findings->object_indexes, kept, GUINT_TO_POINTER(findings->objects->len));
    g_ptr_array_add(findings->objects, kept);
    return findings->objects->len - 1;
}

static unsigned hash_array_type(const void *key) {
    const Type *type = key;
    return g_direct_hash(type->target) ^ (unsigned)type->length;
}

static gboolean array_types_equal(const void *first, const void *second) {
    const Type *a = first, *b = second;
    return a->target == b->target && a->length == b->length;
}

const Type *findings_array_type(Findings *findings, const Type *element, uint64_t length) {
    Type wanted = {.kind = TYPE_ARRAY,
                   .name = element->name,
                   .size = element->size * length,
                   .alignment = element->alignment,
                   .target = element,
                   .length = length};
    Type *type = g_hash_table_lookup(findings->array_types, &wanted);
    if (!type) {
        type = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(findings->array_types, type);
    }
    return type;
}

static void free_layout(void *layout) {
    call_layout_free(layout);
}

Findings *findings_new(const Trace *trace) {
    const Image *image = trace->image;
    const Abi *abi = &image->arch->abi;
    Findings *findings = g_new0(Findings, 1);
    findings->image = image;
    findings->sites = g_new0(Site, trace->instruction_count);
    findings->routines = g_new0(Routine, image->functions->len);
    for (unsigned i = 0; i < image->functions->len; i++)
        fill_routine(image, image->functions->pdata[i], &findings->routines[i]);
    findings->objects = g_ptr_array_new_with_free_func(g_free);
    findings->object_indexes = g_hash_table_new(hash_object, objects_equal);
    findings->blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    findings->array_types = g_hash_table_new_full(hash_array_type, array_types_equal, g_free, NULL);
    findings->layouts = g_hash_table_new_full(NULL, NULL, NULL, free_layout);
    const char *compiler = image->producer ? image->producer : image->program->compiler;
    findings->folds_offsets = compiler && strstr(compiler, "clang");
    findings->preserved = abi->callee_saved | register_bit(image->arch->link);
    FOR_EACH_REGISTER (reg, abi->callee_saved | register_list_set(&abi->integer_arguments))
        findings->entry_registers[findings->entry_count++] = reg;
    return findings;
}

void findings_free(Findings *findings) {
    for (unsigned i = 0; i < findings->image->functions->len; i++) {
        g_clear_pointer(&findings->routines[i].layout, call_layout_free);
        g_free(findings->routines[i].homes);
        g_ptr_array_unref(findings->routines[i].slots);
    }
    g_ptr_array_unref(findings->checkpoints);
    g_hash_table_unref(findings->layouts);
    g_hash_table_unref(findings->array_types);
    g_array_unref(findings->blocks);
    g_hash_table_unref(findings->object_indexes);
    g_ptr_array_unref(findings->objects);
    g_free(findings->routines);
    g_free(findings->sites);
    g_free(findings);
}
