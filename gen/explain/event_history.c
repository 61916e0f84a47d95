#include "explain/event.h"
#include "explain/event_words.h"

static SourceLine line_of(const Event *event, const Instruction *instruction) {
    return instruction ? image_line_at(event->trace->image, instruction->address) : (SourceLine){0};
}

static const Statement *say_numbered(Pool *pool, SourceLine line, bool names_file) {
    return SAY(pool, names_file ? PHRASE_EVENT_NOUN_LINE_OF : PHRASE_EVENT_NOUN_LINE,
               {"number", say_digits(pool, line.line)},
               {"file", say_name(pool, line.source->name)});
}

const Statement *say_line_in(Pool *pool, const Image *image, SourceLine line) {
    return line.source && line.line ? say_numbered(pool, line, image->sources->len > 1) : NULL;
}

const Statement *explain_event_line(Pool *pool, const Event *event) {
    return say_line_in(pool, event->trace->image, event_line(event));
}

/* It names its file if that is not the event's. NULL if the line is not known. */
static const Statement *say_line(Pool *pool, const Event *event, SourceLine line) {
    if (!line.source || !line.line)
        return NULL;
    return say_numbered(pool, line, line.source != line_of(event, event->instruction).source);
}

static const Statement *say_last_element(Pool *pool, const Event *event) {
    Subobject array;
    bool is_past_end = event->cause == CAUSE_PAST_END || event->cause == CAUSE_READ_PAST_END;
    const Path *path = is_past_end ? subject_array(pool, &event->subject, &array) : NULL;
    if (!path || array.type->length == 0 ||
        event->access.end - event->access.start > array.type->target->size)
        return NULL;
    const Path *last = path_element(pool, path, array.type->length - 1);
    return SAY(pool, PHRASE_EVENT_CAUSE_LAST_ELEMENT, {"name", say_path(pool, last)});
}

static const Statement *say_declaration(Pool *pool, const Event *event) {
    const EventSubject *subject = &event->subject;
    const Variable *variable = subject->object.variable;
    if (event->kind != EVENT_UNINITIALIZED_READ || !variable || variable->is_parameter)
        return NULL;
    SourceLine place = subject->owner ? image_line_at(event->trace->image, subject->owner->entry)
                                      : line_of(event, event->instruction);
    place.line = variable->line;
    const Statement *line = say_line(pool, event, place);
    return line ? SAY(pool, PHRASE_EVENT_CAUSE_DECLARED, {"name", say_name(pool, variable->name)},
                      {"line", line})
                : NULL;
}

static const Statement *say_block_history(Pool *pool, const Event *event) {
    const Statement *line = say_line(pool, event, line_of(event, event->subject.allocator));
    const Statement *later = event->origin_kind == ORIGIN_FREED
                                 ? say_line(pool, event, line_of(event, event->origin_instruction))
                                 : NULL;
    return line ? SAY(pool, later ? PHRASE_EVENT_CAUSE_FREED : PHRASE_EVENT_CAUSE_ALLOCATED,
                      {"name", say_path(pool, whole_path(pool, &event->subject.object))},
                      {"line", line}, {"later", later})
                : NULL;
}

static const Statement *say_line_at_fault(Pool *pool, const Event *event) {
    SourceLine line = line_of(event, event->at_fault);
    if (!line.source || !line.line)
        return NULL;
    g_autofree char *text =
        image_format_instruction(event->trace->image, event->at_fault, SYNTAX_INTEL);
    bool has_one_spelling = !arch_spells_att(event->trace->image->arch, SYNTAX_ATT);
    return SAY(pool,
               has_one_spelling ? PHRASE_EVENT_CAUSE_AT_FAULT_QUOTED : PHRASE_EVENT_CAUSE_AT_FAULT,
               {"number", say_digits(pool, line.line)}, {"file", say_name(pool, line.source->name)},
               {"text", say_name(pool, text)});
}

static const Statement *say_return_distance(Pool *pool, const Event *event) {
    Range buffer = event->subject.range;
    uint64_t size = buffer.end - buffer.start;
    if (event->to_return == 0 || event->to_return < size)
        return NULL;
    PhraseId id = event->subject.kind == SUBJECT_NONE ? PHRASE_EVENT_CAUSE_RETURN_AFTER_WRITE
                  : event->to_return == size          ? PHRASE_EVENT_CAUSE_RETURN_ADJOINS
                                                      : PHRASE_EVENT_CAUSE_RETURN_DISTANCE;
    return SAY(pool, id, {"slot", say_capitalized(pool, SAY(pool, PHRASE_NOUN_RETURN_ADDRESS))},
               {"distance", say_bytes(pool, event->to_return)},
               {"gap", say_bytes(pool, event->to_return - size)},
               {"name", say_subject(pool, &event->subject)});
}

const Statement *say_cause(Pool *pool, const Event *event) {
    static const PhraseId phrases[] = {[ORIGIN_UNTOLD] = NO_PHRASE,
                                       [ORIGIN_FREED] = NO_PHRASE,
                                       [ORIGIN_CLOSED] = PHRASE_EVENT_CAUSE_CLOSED,
                                       [ORIGIN_STORED] = PHRASE_EVENT_CAUSE_STORED,
                                       [ORIGIN_PASSED] = PHRASE_EVENT_CAUSE_PASSED,
                                       [ORIGIN_CALLED] = PHRASE_EVENT_CAUSE_CALLED,
                                       [ORIGIN_NULL_FOR_LOCAL] = PHRASE_EVENT_CAUSE_NULL_FOR_LOCAL,
                                       [ORIGIN_MISTAKE] = PHRASE_EVENT_CAUSE_MISTAKE,
                                       [ORIGIN_OVERWROTE] = PHRASE_EVENT_CAUSE_OVERWROTE,
                                       [ORIGIN_MADE_CALL] = PHRASE_EVENT_CAUSE_MADE_CALL};
    const Statement *line = say_line(pool, event, line_of(event, event->origin_instruction));
    const Statement *origin = SAY(pool, line ? phrases[event->origin_kind] : NO_PHRASE,
                                  {"name", say_subject(pool, &event->holder)}, {"line", line});
    const Statement *replacement = SAY(
        pool, event->replaced ? PHRASE_EVENT_CAUSE_REPLACED : NO_PHRASE,
        {"function", say_name(pool, event->library)}, {"name", say_name(pool, event->replaced)});
    return SENTENCES(pool, replacement, say_last_element(pool, event), say_declaration(pool, event),
                     say_block_history(pool, event), say_return_distance(pool, event),
                     event->leaked_words && event->victim_count
                         ? say_victims(pool, event, PHRASE_EVENT_CAUSE_LEAKS)
                         : NULL,
                     origin, say_line_at_fault(pool, event));
}

const Statement *say_sequel(Pool *pool, const Event *event) {
    static const PhraseId phrases[] = {[SEQUEL_NONE] = NO_PHRASE,
                                       [SEQUEL_DECIDES] = PHRASE_EVENT_SEQUEL_DECIDES,
                                       [SEQUEL_ADDRESSES] = PHRASE_EVENT_SEQUEL_ADDRESSES,
                                       [SEQUEL_PASSED] = PHRASE_EVENT_SEQUEL_PASSED,
                                       [SEQUEL_STATUS] = PHRASE_EVENT_SEQUEL_STATUS,
                                       [SEQUEL_READ] = PHRASE_EVENT_SEQUEL_READ};
    const Sequel *sequel = &event->sequel;
    const Statement *line = say_line(pool, event, line_of(event, sequel->instruction));
    const Statement *harm = SAY(pool, line ? phrases[sequel->kind] : NO_PHRASE, {"line", line},
                                {"function", say_name(pool, sequel->function)},
                                {"name", say_subject(pool, &sequel->damaged)});
    const Statement *more = SAY(pool,
                                event->more_blocks == 1 ? PHRASE_EVENT_SEQUEL_ONE_MORE_LOST
                                                        : PHRASE_EVENT_SEQUEL_MORE_LOST,
                                {"count", say_number(pool, event->more_blocks)},
                                {"size", say_bytes(pool, event->more_bytes)});
    return SENTENCES(pool, event->more_blocks ? more : NULL, harm,
                     event->is_fatal ? SAY(pool, PHRASE_EVENT_SEQUEL_FATAL) : NULL);
}
