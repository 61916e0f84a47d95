/* Reading reports from the compiler's warnings, and from the run of the build with checks. */
#include <string.h>

#include "compile/witness.h"
#include "image/columns.h"
#include "witness/reports.h"

#define MOST_REPORTS 256
#define MOST_PER_CHECK 3

static const Source *source_named(const Image *image, const char *debug_name) {
    for (unsigned i = 0; i < image->sources->len; i++)
        if (g_str_equal(((const Source *)image->sources->pdata[i])->debug_name, debug_name))
            return image->sources->pdata[i];
    return NULL;
}

static char *group(const GMatchInfo *match, const char *name) {
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

static int64_t number_in(const GMatchInfo *match, const char *name) {
    g_autofree char *digits = group(match, name);
    return g_ascii_strtoll(digits, NULL, 10);
}

static SourceLine place_in(const Image *image, const GMatchInfo *match) {
    g_autofree char *file = group(match, "file");
    g_autofree char *debug_name = source_debug_name(file);
    return (SourceLine){source_named(image, debug_name), (unsigned)number_in(match, "line")};
}

/* gcc warns of a constant's overflow even where it was told that signed arithmetic wraps. */
static bool signed_arithmetic_wraps(const Program *program) {
    return strstr(program->flags, "-fwrapv") || strstr(program->flags, "-fno-strict-overflow");
}

static void add_warning(const Image *image, const GMatchInfo *match, GArray *reports) {
    g_autofree char *type = group(match, "type");
    CompilerReport report = {.finding = {.kind = *type ? FINDING_CONSTANT : FINDING_NULL_FOR_LOCAL,
                                         .left = number_in(match, "result"),
                                         .size = strstr(type, "long long") ? sizeof(int64_t)
                                                 : strstr(type, "long")    ? image->arch->word
                                                                           : sizeof(int32_t)},
                             .place = place_in(image, match),
                             .occurrence = 1};
    g_strlcpy(report.finding.type, type, sizeof report.finding.type);
    if (report.place.source && !(*type && signed_arithmetic_wraps(image->program)))
        g_array_append_val(reports, report);
}

/* clang's check lets `a[3]++` pass as if it were `&a[3]`, but it warns of a constant index. */
static void add_constant_indexes(const Image *image, GArray *reports) {
    g_autoptr(GRegex) warning = g_regex_new(
        "^(?<file>.*):(?<line>\\d+):(?<column>\\d+): warning: array index (?<index>\\d+) is past",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(warning, image->program->telling_warnings, 0, &match);
         g_match_info_matches(match) && reports->len < MOST_REPORTS;
         g_match_info_next(match, NULL)) {
        CompilerReport report = {
            .finding = {.kind = FINDING_INDEX, .right = number_in(match, "index")},
            .place = place_in(image, match),
            .column = (unsigned)number_in(match, "column"),
            .occurrence = 1};
        if (report.place.source)
            g_array_append_val(reports, report);
    }
}

void reports_from_warnings(const Image *image, GArray *reports) {
    if (!image->program->telling_warnings)
        return;
    add_constant_indexes(image, reports);
    g_autoptr(GRegex) warning = g_regex_new(
        "^(?<file>.*):(?<line>\\d+):\\d+: warning: (?:function returns address of local variable|"
        "integer overflow in expression .*of type (?:.*\\{aka )?'(?<type>[a-z ]+)'\\}? results in "
        "'(?<result>-?\\d+)')",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(warning, image->program->telling_warnings, 0, &match);
         g_match_info_matches(match) && reports->len < MOST_REPORTS; g_match_info_next(match, NULL))
        add_warning(image, match, reports);
}

/* A type as both compilers describe it to their checks. */
typedef struct {
    uint16_t kind; /* 0 for an integer */
    uint16_t info; /* twice the logarithm of its bits, and 1 if it is signed */
    char name[96]; /* in quotes */
} CheckedType;

/* What is known of the checked run so far, by Instruction.index where it is an array. */
typedef struct {
    const Image *image;
    Cursor *cursor;
    uint64_t words; /* the address of WITNESS_WORDS */
    unsigned *columns;
    uint32_t *run_counts;
    const Instruction *last;       /* to run, outside the handlers */
    const Instruction *expression; /* the first of those just run with its line and column */
} CheckedRun;

static uint64_t read_word(const CheckedRun *run, WitnessWord index) {
    uint64_t word = 0;
    unsigned size = run->image->arch->word;
    cursor_read(run->cursor, run->words + (uint64_t)index * size, size, &word);
    return word;
}

static CheckedType read_type(const CheckedRun *run, WitnessWord index) {
    CheckedType type = {0};
    cursor_read(run->cursor, read_word(run, index), sizeof type - 1, &type);
    return type;
}

/* 0 unless it is an integer of the usual kind. */
static unsigned size_of(const CheckedType *type) {
    unsigned logarithm = type->info / 2U;
    return type->kind == 0 && logarithm >= 3 && logarithm <= 6 ? (1U << logarithm) / 8 : 0;
}

/* One that is wider than a word is passed by its address. */
static Exact read_operand(const CheckedRun *run, WitnessWord index, const CheckedType *type) {
    uint64_t bits = read_word(run, index);
    unsigned size = size_of(type);
    if (size > run->image->arch->word)
        cursor_read(run->cursor, bits, size, &bits);
    return type->info & 1 ? (Exact)bits_signed(bits, size) : (Exact)bits_truncate(bits, size);
}

/* gcc says `long int`, and clang `'int32_t' (aka 'int')`. */
static void name_type(const CheckedType *type, WitnessFinding *finding) {
    const char *name = type->name + (*type->name == '\'');
    g_autofree char *first = g_strndup(name, strcspn(name, "'"));
    g_autoptr(GString) text = g_string_new(first);
    g_string_replace(text, "long int", "long", 0);
    g_string_replace(text, "volatile ", "", 0);
    g_string_replace(text, "const ", "", 0);
    g_autofree char *ascii =
        g_str_to_ascii(g_utf8_validate(text->str, -1, NULL) ? text->str : "", "C");
    g_strlcpy(finding->type, ascii, sizeof finding->type);
}

/* The checks also fail on what is no concern here, such as a zero divisor. */
static bool is_undefined(const WitnessFinding *finding, const CheckedType *type) {
    Exact exact = finding_exact_result(finding);
    if (finding->size < sizeof(int32_t))
        return false;
    if (finding->kind == FINDING_SHIFT)
        return finding->right < 0 || finding->right >= 8 * (Exact)finding->size;
    return exact != bits_signed((Bits)exact, finding->size) && type->info & 1 &&
           (finding->kind != FINDING_DIVIDE || finding->right == -1);
}

static bool read_finding(const CheckedRun *run, WitnessFinding *finding) {
    static const FindingKind kinds[] = {
        [CHECK_ADD] = FINDING_ADD,           [CHECK_SUBTRACT] = FINDING_SUBTRACT,
        [CHECK_MULTIPLY] = FINDING_MULTIPLY, [CHECK_NEGATE] = FINDING_NEGATE,
        [CHECK_DIVIDE] = FINDING_DIVIDE,     [CHECK_SHIFT] = FINDING_SHIFT,
        [CHECK_INDEX] = FINDING_INDEX};
    uint64_t check = read_word(run, WORD_CHECK);
    CheckedType left = read_type(run, WORD_LEFT_TYPE), right = read_type(run, WORD_RIGHT_TYPE);
    if (check >= G_N_ELEMENTS(kinds) || !size_of(&right))
        return false;
    finding->kind = kinds[check];
    finding->right = check == CHECK_NEGATE ? 0 : read_operand(run, WORD_RIGHT, &right);
    if (check == CHECK_INDEX) {
        /* An unsigned index that has wrapped reaches the bytes before its array. */
        finding->right = bits_signed((Bits)finding->right, run->image->arch->word);
        return true;
    }
    if (!(finding->size = size_of(&left)))
        return false;
    finding->left = read_operand(run, WORD_LEFT, &left);
    name_type(&left, finding);
    return is_undefined(finding, &left);
}

/* The last instruction outside the handlers is the call of one. */
static void add_failed_check(const Image *plain, const CheckedRun *run, GArray *reports) {
    SourceLine place = image_line_at(run->image, run->last->address);
    CompilerReport report = {
        .place = {place.source ? source_named(plain, place.source->debug_name) : NULL, place.line},
        .column = (unsigned)read_word(run, WORD_COLUMN),
        .occurrence = run->run_counts[run->expression->index]};
    /* Arithmetic has the same line in both builds; an index need not have that of its access. */
    if (read_word(run, WORD_CHECK) == CHECK_INDEX)
        report.place.line = (unsigned)read_word(run, WORD_LINE);
    if (report.place.source && run->run_counts[run->last->index] <= MOST_PER_CHECK &&
        read_finding(run, &report.finding))
        g_array_append_val(reports, report);
}

/* For each instruction, a number for its line and column; 0 within the handlers. */
static uint64_t *number_places(const CheckedRun *run) {
    uint64_t *places = g_new0(uint64_t, run->image->instructions->len + 1);
    for (unsigned i = 0; i < run->image->instructions->len; i++) {
        const Instruction *instruction = run->image->instructions->pdata[i];
        SourceLine place = image_line_at(run->image, instruction->address);
        if (place.source && place.line)
            places[i] = (uint64_t)place.line << 32 | run->columns[i];
    }
    return places;
}

static bool writes_to(const Record *record, uint64_t address) {
    const Access *last = record->access_count ? &record->accesses[record->access_count - 1] : NULL;
    return last && last->is_write && last->address == address;
}

void reports_from_checks(const Image *image, const Trace *checked, GArray *reports) {
    unsigned count = checked->image->instructions->len;
    g_autoptr(Cursor) cursor = cursor_new(checked);
    g_autofree unsigned *columns = image_columns(checked->image);
    g_autofree uint32_t *run_counts = g_new0(uint32_t, count + 1);
    CheckedRun run = {checked->image, cursor, image_symbol_address(checked->image, WITNESS_WORDS),
                      columns, .run_counts = run_counts};
    g_autofree uint64_t *places = number_places(&run);
    uint64_t last_word = run.words + (uint64_t)WORD_CHECK * image->arch->word;
    for (const Record *record; reports->len < MOST_REPORTS && (record = cursor_peek(cursor));) {
        uint32_t index = record->instruction->index;
        cursor_apply(cursor);
        if (record->kind != RECORD_INSTRUCTION || index >= count)
            continue;
        if (places[index]) {
            if (!run.last || places[index] != places[run.last->index])
                run.expression = record->instruction;
            run.last = record->instruction;
            run_counts[index]++;
        } else if (run.last && writes_to(record, last_word)) {
            add_failed_check(image, &run, reports);
        }
    }
}
