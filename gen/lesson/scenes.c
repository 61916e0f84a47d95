/* The plan's beats, told one after another. */
#include <string.h>

#include "base/digits.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "explain/event.h"
#include "explain/fold_sentence.h"
#include "lesson/writer.h"
#include "plan/plan.h"
#include "view/registers.h"

typedef struct {
    LessonWriter *writer;
    Narrator *narrator;
    Pool *strings;
    const char **instruction_texts; /* by Instruction.index, formatted when first needed */
    GHashTable *source_lines;       /* Source to its lines, without the comments that speak to us */
    GHashTable *prose_shown;        /* of "name:line" */
    const Scene *previous;
    RegisterColumn column;
    uint64_t row_count; /* of memory, in all scenes so far */
} Stage;

static void scene_free(Scene *scene) {
    g_ptr_array_unref(scene->instructions);
    g_array_unref(scene->addresses);
    g_ptr_array_unref(scene->notes);
    g_array_unref(scene->events);
    g_clear_pointer(&scene->memory, memory_free);
    g_clear_pointer(&scene->stack, snapshot_free);
    g_clear_pointer(&scene->registers, g_array_unref);
    g_free(scene);
}

static Scene *scene_new(const Stage *stage, const Beat *beat) {
    Scene *scene = g_new0(Scene, 1);
    scene->number = beat->number;
    scene->first = beat->first;
    scene->last = beat->last;
    LessonWriter *writer = stage->writer;
    if (beat->fold)
        scene->folded = lesson_word(
            writer, fold_sentence(&writer->statements, writer->image, beat->fold), AS_PROSE);
    scene->instructions = g_ptr_array_new();
    scene->addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    scene->notes = g_ptr_array_new();
    scene->events = g_array_new(FALSE, FALSE, sizeof(SceneEvent));
    return scene;
}

static GPtrArray *split_lines(const Source *source) {
    g_autofree char *text = marks_strip(source);
    g_autofree char **lines = g_strsplit(text, "\n", -1);
    GPtrArray *array = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(array, g_strstrip(g_strdelimit(*line, "\t", ' ')));
    return array;
}

static const char *statement_at(Stage *stage, SourceLine at) {
    GPtrArray *lines = g_hash_table_lookup(stage->source_lines, at.source);
    if (!lines) {
        lines = split_lines(at.source);
        g_hash_table_insert(stage->source_lines, (gpointer)at.source, lines);
    }
    const char *line = at.line <= lines->len ? lines->pdata[at.line - 1] : "";
    bool is_only_braces = line[strspn(line, "{} ")] == '\0';
    return is_only_braces ? NULL : pool_take(stage->strings, text_printable(line));
}

static void append(Stage *stage, const char **text, const char *separator, const char *more) {
    *text =
        *text ? pool_join(stage->strings, *text, separator, more) : pool_copy(stage->strings, more);
}

/* In a loop or a recursion, the author's words are wanted only the first time. */
static void add_author_text(Stage *stage, Scene *scene, SourceLine at) {
    if (!at.source || !at.line ||
        !g_hash_table_add(stage->prose_shown,
                          g_strconcat(at.source->name, ":", DECIMAL_TEXT(at.line), NULL)))
        return;
    g_autofree char *prose = marks_prose_at(stage->writer->image, at);
    if (prose)
        append(stage, &scene->author_text, "\n\n", prose);
}

static void set_place(Stage *stage, Scene *scene, const Telling *telling) {
    const Image *image = stage->writer->image;
    uint64_t address = telling->record->instruction->address;
    const Function *function = image_function_at(image, address);
    const Scene *previous = stage->previous;
    scene->function = function ? function->name : "";
    scene->depth = telling->call ? telling->call->depth : 1;
    scene->line = image_line_at(image, address);
    bool continues =
        previous && previous->last + 1 == scene->first && previous->depth == scene->depth &&
        previous->line.source == scene->line.source && previous->line.line == scene->line.line;
    if (scene->line.source && scene->line.source->language == LANGUAGE_C && scene->line.line &&
        !continues)
        scene->statement = statement_at(stage, scene->line);
}

static void add_note(Stage *stage, Scene *scene, const Statement *note) {
    const LessonOptions *options = stage->writer->inputs->lesson;
    const char *name = phrase_name(note->phrase);
    if (options->no_notes || (options->told_notes && word_in(options->told_notes, name)))
        return;
    const char *text = lesson_word(stage->writer, note, AS_PROSE);
    if (!*text) /* an author silences a note by making it empty */
        return;
    g_ptr_array_add(scene->notes, (void *)text);
    append(stage, &stage->writer->lesson->note_names, " ", name);
}

static void add_step(Stage *stage, Scene *scene, const Telling *telling) {
    LessonWriter *writer = stage->writer;
    const Record *record = telling->record;
    const Instruction *instruction = record->instruction;
    const char **text = &stage->instruction_texts[instruction->index];
    if (!*text) {
        *text = pool_take(stage->strings, image_format_instruction(writer->image, instruction,
                                                                   writer->inputs->view->syntax));
        add_author_text(stage, scene, image_line_at(writer->image, instruction->address));
    }
    if (record->step == scene->first)
        set_place(stage, scene, telling);
    g_ptr_array_add(scene->instructions, (void *)*text);
    g_array_append_val(scene->addresses, instruction->address);
    append(stage, &scene->text, " ",
           statement_text(&writer->statements, &writer->wording, telling->sentences, AS_PROSE));
    for (unsigned i = 0; i < telling->notes->len; i++)
        add_note(stage, scene, telling->notes->pdata[i]);
}

static SceneEvent tell_event(const Stage *stage, const Event *event) {
    LessonWriter *writer = stage->writer;
    Pool *pool = &writer->statements;
    return (SceneEvent){.kind = event_kind_name(event->kind),
                        .title =
                            lesson_word(writer, explain_event_title(pool, event->kind), AS_PROSE),
                        .text = lesson_word(writer, explain_event(pool, event), AS_PROSE),
                        .is_hazard = event_kind_is_hazard(event->kind)};
}

static void add_events(const Stage *stage, Scene *scene, unsigned *next) {
    const GArray *events = stage->writer->analysis->events;
    for (; *next < events->len && g_array_index(events, Event, *next).step <= scene->last;
         ++*next) {
        if (g_array_index(events, Event, *next).step < scene->first)
            continue;
        SceneEvent told = tell_event(stage, &g_array_index(events, Event, *next));
        g_array_append_val(scene->events, told);
    }
}

static void add_registers(const Stage *stage, Scene *scene, const Telling *telling) {
    const LessonInputs *inputs = stage->writer->inputs;
    const Record *record = telling->record;
    bool shows_next = telling->transferred || inputs->view->pc_next || inputs->lesson->worksheet;
    scene->registers = register_column_rows(
        &stage->column, record, shows_next ? record->next_pc : record->instruction->address);
    const Statement *brief = inputs->view->pc_next && !telling->transferred ? NULL : telling->brief;
    for (unsigned i = 0; i < scene->registers->len; i++) {
        RegisterRow *row = &g_array_index(scene->registers, RegisterRow, i);
        const Statement *remark = i == 0 ? brief : telling->remarks[row->reg];
        if (remark)
            row->remark = lesson_word(stage->writer, remark, AS_PLAIN);
    }
}

static void add_memory(Stage *stage, Scene *scene) {
    const LessonInputs *inputs = stage->writer->inputs;
    scene->memory =
        memory_read(narrator_replay(stage->narrator), memory_request(inputs->view, scene->first));
    scene->stack = snapshot_new(scene->memory, &stage->column.style);
    stage->row_count += scene->memory->slots->len;
    if (!inputs->lesson->worksheet)
        g_clear_pointer(&scene->memory, memory_free);
}

static Scene *tell_beat(Stage *stage, const Beat *beat) {
    Scene *scene = scene_new(stage, beat);
    narrator_approach(stage->narrator, beat->first);
    register_column_remember(&stage->column);
    for (StepNumber step = beat->first; step <= beat->last; step++) {
        const Telling *telling = narrator_tell(stage->narrator, step);
        add_step(stage, scene, telling);
        if (step == beat->last)
            add_registers(stage, scene, telling);
    }
    add_memory(stage, scene);
    pool_empty(&stage->writer->statements);
    return scene;
}

bool lesson_write_scenes(LessonWriter *writer, GError **error) {
    const GArray *beats = writer->beats;
    g_autoptr(Narrator) narrator =
        narrator_new(writer->analysis, writer->meanings, writer->inputs->view->hex);
    g_autofree const char **texts =
        g_new0(const char *, writer->analysis->trace->instruction_count);
    g_autoptr(GHashTable) source_lines =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) prose_shown =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Stage stage = {.writer = writer,
                   .narrator = narrator,
                   .strings = &writer->lesson->strings,
                   .instruction_texts = texts,
                   .source_lines = source_lines,
                   .prose_shown = prose_shown};
    writer->lesson->scenes = g_ptr_array_new_with_free_func((GDestroyNotify)scene_free);
    stage.column = (RegisterColumn){
        writer->analysis, writer->meanings, writer->registers,
        .style = {writer->inputs->templates, writer->arch, writer->inputs->view->syntax},
        .inspector = {narrator_replay(narrator), stage.strings, writer->inputs->view->hex}};
    for (unsigned i = 0, next_event = 0; i < beats->len && stage.row_count <= LIMIT_PAGE_ROWS;
         i++) {
        Scene *scene = tell_beat(&stage, &g_array_index(beats, Beat, i));
        add_events(&stage, scene, &next_event);
        g_ptr_array_add(writer->lesson->scenes, scene);
        stage.previous = scene;
    }
    return stage.row_count <= LIMIT_PAGE_ROWS ||
           error_set(error,
                     "the steps shown are past the limit of %d million rows of memory; "
                     "choose fewer steps with --steps",
                     LIMIT_PAGE_ROWS / 1000000);
}
