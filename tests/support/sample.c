#include "support/sample.h"

#include <string.h>

#include "render/render.h"

static void *keep(GPtrArray *pool, void *item) {
    g_ptr_array_add(pool, item);
    return item;
}

static GArray *new_array(Sample *sample, size_t size) {
    return keep(sample->arrays, g_array_new(FALSE, TRUE, size));
}

static GPtrArray *new_list(Sample *sample) {
    return keep(sample->lists, g_ptr_array_new());
}

static void *add_zeroed(GArray *array) {
    g_array_set_size(array, array->len + 1);
    return array->data + (array->len - 1) * g_array_get_element_size(array);
}

char *sample_text(Sample *sample, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(sample->blocks, text);
}

Sample *sample_new(const char *flags) {
    Sample *sample = g_new0(Sample, 1);
    sample->blocks = g_ptr_array_new_with_free_func(g_free);
    sample->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    sample->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    sample->options = options_new();
    g_assert_true(options_parse_text(sample->options, flags, FROM_COMMAND_LINE, NULL));
    sample->templates = templates_load(NULL, NULL);
    const Arch *arch = target_default()->arch;
    static const GString nothing = {.str = ""};
    RunFacts run = {.arch = arch->name,
                    .word = arch->word,
                    .sp_name = "rsp",
                    .fp_name = "rbp",
                    .stack = {0x7f000000, 0x7ffe0000},
                    .frames = new_array(sample, sizeof(FrameSize)),
                    .out = &nothing,
                    .err = &nothing};
    for (unsigned i = 0; i < arch->register_count; i++)
        run.register_names[i] = arch->registers[i].name;
    sample->lesson = (Lesson){.templates = sample->templates,
                              .view = &sample->options->view,
                              .run = run,
                              .identity = "sample",
                              .title = "A sample",
                              .introduction = "It begins.",
                              .primer = new_list(sample),
                              .sources = new_list(sample),
                              .listing = new_list(sample),
                              .legend = "A legend.",
                              .scenes = new_list(sample),
                              .summary = "It ends."};
    return sample;
}

void sample_free(Sample *sample) {
    g_ptr_array_unref(sample->blocks);
    g_ptr_array_unref(sample->arrays);
    g_ptr_array_unref(sample->lists);
    templates_free(sample->templates);
    options_free(sample->options);
    g_free(sample);
}

Scene *sample_add_scene(Sample *sample, unsigned depth, uint64_t sp, uint64_t fp) {
    Snapshot *stack = keep(sample->blocks, g_new0(Snapshot, 1));
    *stack = (Snapshot){.frames = new_list(sample),
                        .panel = new_list(sample),
                        .is_running = true,
                        .room = sample->lesson.run.stack,
                        .columns = new_list(sample),
                        .stack_pointer = sp,
                        .frame_pointer = fp};
    g_ptr_array_add(stack->columns, stack);
    Scene *scene = keep(sample->lesson.scenes, keep(sample->blocks, g_new0(Scene, 1)));
    unsigned number = sample->lesson.scenes->len;
    *scene = (Scene){.number = number,
                     .first = number,
                     .last = number,
                     .instructions = new_list(sample),
                     .addresses = new_array(sample, sizeof(uint64_t)),
                     .function = "main",
                     .depth = depth,
                     .text = "It happens.",
                     .notes = new_list(sample),
                     .events = new_array(sample, sizeof(SceneEvent)),
                     .stack = stack,
                     .registers = new_array(sample, sizeof(RegisterRow))};
    g_ptr_array_add(scene->instructions, "nop");
    *(uint64_t *)add_zeroed(scene->addresses) = 0x401012;
    sample->next = 0x7ffd0010;
    return sample->scene = scene;
}

FrameView *sample_add_frame(Sample *sample, FrameKind kind, const char *title, uint64_t fp) {
    FrameView *frame =
        keep(sample->scene->stack->frames, keep(sample->blocks, g_new0(FrameView, 1)));
    *frame = (FrameView){.kind = kind,
                         .function = sample_text(sample, "%.*s", (int)strcspn(title, "("), title),
                         .title = (char *)title,
                         .inlined = new_list(sample),
                         .frame_pointer = fp,
                         .slots = new_array(sample, sizeof(Slot)),
                         .loose = new_array(sample, sizeof(LooseVariable))};
    sample->slots = frame->slots;
    return frame;
}

void sample_add_object(Sample *sample, const char *title, bool is_heap, uint64_t end) {
    PanelObject *object =
        keep(sample->scene->stack->panel, keep(sample->blocks, g_new0(PanelObject, 1)));
    *object = (PanelObject){(char *)title, .is_heap = is_heap, .hides_addresses = is_heap,
                            .slots = new_array(sample, sizeof(Slot))};
    sample->slots = object->slots;
    sample->next = end;
}

Slot *sample_add_slot(Sample *sample, uint64_t size, const char *label, const char *offset) {
    Slot *slot = add_zeroed(sample->slots);
    const char *equals = strchr(label, '=');
    *slot = (Slot){.address = sample->next -= size,
                   .size = size,
                   .name = sample_text(sample, "%.*s", (int)strcspn(label, "="), label),
                   .value = equals ? (char *)equals + 1 : NULL,
                   .label = (char *)label,
                   .offset = (char *)offset};
    return slot;
}

RegisterRow *sample_add_register(Sample *sample, const char *name, const char *value,
                                 const char *remark) {
    RegisterRow *row = add_zeroed(sample->scene->registers);
    Operand operand = {0};
    g_assert_true(arch_register_parse(target_default()->arch, name, &operand));
    *row = (RegisterRow){.reg = operand.reg,
                         .name = (char *)name,
                         .value = (char *)value,
                         .remark = (char *)remark,
                         .bits = value ? g_ascii_strtoull(value, NULL, 0) : 0};
    return row;
}

Scene *sample_add_leaf_call(Sample *sample) {
    Scene *scene = sample_add_scene(sample, 2, 0x7ffcffe0, 0x7ffcffe0);
    sample_add_frame(sample, FRAME_LIVE, "main", 0x7ffd0000);
    sample_add_slot(sample, 8, "ret: to libc", NULL);
    sample_add_slot(sample, 8, "old rbp", NULL);
    sample_add_slot(sample, 4, "x=5", "rbp-0x4");
    sample_add_slot(sample, 4, "y=7", "rbp-0x8");
    sample_add_slot(sample, 4, "sum", "rbp-0xc");
    sample_add_slot(sample, 4, "padding", NULL);
    sample_add_frame(sample, FRAME_LIVE, "add", 0x7ffcffe0);
    sample_add_slot(sample, 8, "ret: 0x40103f", NULL);
    sample_add_slot(sample, 8, "main's rbp", NULL)->target = 0x7ffd0000;
    sample_add_slot(sample, 4, "sum=12", "rbp-0x4")->red_zone = true;
    sample_add_slot(sample, 12, "unused", NULL)->red_zone = true;
    sample_add_slot(sample, 4, "x=5", "rbp-0x14")->red_zone = true;
    sample_add_slot(sample, 4, "y=7", "rbp-0x18")->red_zone = true;
    sample_add_register(sample, "rip", "0x401012", "store sum");
    sample_add_register(sample, "rsp", "0x7ffcffe0", NULL);
    sample_add_register(sample, "rbp", "0x7ffcffe0", NULL);
    sample_add_register(sample, "rax", "12", NULL)->changed = true;
    sample_add_register(sample, "edi", NULL, NULL);
    return scene;
}

const char *sample_render(Sample *sample) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) page =
        render_lesson(&sample->lesson, NULL, &sample->options->product, &error);
    g_assert_no_error(error);
    return keep(sample->blocks, g_strndup(g_bytes_get_data(page, NULL), g_bytes_get_size(page)));
}

void assert_holds(const char *page, const char *piece) {
    if (!strstr(page, piece))
        g_error("%s\nis not in\n%s", piece, page);
}

void assert_lacks(const char *page, const char *piece) {
    if (strstr(page, piece))
        g_error("%s\nshould not be in\n%s", piece, page);
}
