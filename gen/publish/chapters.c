#include "publish/chapters.h"

#include <stdlib.h>
#include <string.h>

#include "base/arrays.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "layout/prose.h"
#include "options/access.h"
#include "pipeline/source_options.h"
#include "wording/phrases.h"

typedef struct {
    Course *course;
    const PathOptions *paths;
    CourseChapter *chapter; /* NULL above the first */
    unsigned listed;        /* how many lessons have been put in their places */
    bool has_title, has_introduction;
} ChapterReader;

static const char *as_prose(Course *course, cmark_node *node) {
    char *rendered = cmark_render_commonmark(node, CMARK_OPT_NOBREAKS, 0);
    const char *prose = pool_copy(&course->strings, g_strstrip(rendered));
    free(rendered);
    return prose;
}

static void start_chapter(ChapterReader *reader, const char *title) {
    CourseChapter chapter = {title, ""};
    reader->chapter = POOL_COPY(&reader->course->strings, &chapter);
}

static void read_heading(ChapterReader *reader, cmark_node *heading) {
    const char *title = as_prose(reader->course, heading);
    title += strspn(title, "# ");
    bool is_first = !reader->has_title && !reader->chapter;
    if (is_first && cmark_node_get_heading_level(heading) == 1)
        reader->course->title = title;
    else
        start_chapter(reader, title);
    reader->has_title = true;
}

static void read_prose(ChapterReader *reader, cmark_node *block) {
    Course *course = reader->course;
    const char **text = reader->chapter ? &reader->chapter->introduction : &course->introduction;
    const char *before = reader->chapter || reader->has_introduction ? *text : "";
    *text = pool_join(&course->strings, before, *before ? "\n\n" : "", as_prose(course, block));
    reader->has_introduction = true;
}

/* An item starts with its file, as a link or as code, or is nothing but the file's name. */
static char *file_of(cmark_node *item) {
    cmark_node *paragraph = cmark_node_first_child(item),
               *first = cmark_node_first_child(paragraph);
    if (cmark_node_get_type(first) == CMARK_NODE_LINK) {
        char *file = g_uri_unescape_string(cmark_node_get_url(first), NULL);
        return file ? file : g_strdup(cmark_node_get_url(first));
    }
    GString *file = g_string_new(NULL);
    if (first)
        prose_append_plain(file, cmark_node_get_type(first) == CMARK_NODE_CODE ? first : paragraph);
    return g_strstrip(g_string_free(file, FALSE));
}

static bool lists_examples(cmark_node *block) {
    if (cmark_node_get_type(block) != CMARK_NODE_LIST)
        return false;
    for (cmark_node *item = cmark_node_first_child(block); item; item = cmark_node_next(item)) {
        g_autofree char *file = file_of(item);
        if (source_is_text(file))
            return true;
    }
    return false;
}

/* A name may be typed with its accents joined, and be stored with them apart. */
static bool is_named(const CourseLesson *lesson, const char *file) {
    g_autofree char *name = g_path_get_basename(lesson->path);
    g_autofree char *stored = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    g_autofree char *typed = g_utf8_normalize(file, -1, G_NORMALIZE_NFC);
    return g_str_equal(stored ? stored : name, typed ? typed : file);
}

static bool place_lesson(ChapterReader *reader, const char *file, GError **error) {
    Course *course = reader->course;
    g_autofree char *shown = text_printable(file);
    for (unsigned i = 0; i < course->lessons->len; i++) {
        CourseLesson lesson = g_array_index(course->lessons, CourseLesson, i);
        if (!is_named(&lesson, file))
            continue;
        if (lesson.chapter)
            return error_set(error, "%s is listed twice; keep one", shown);
        if (!reader->chapter)
            start_chapter(reader, phrase_text(course->templates, PHRASE_COURSE_LESSONS));
        lesson.chapter = reader->chapter;
        g_array_insert_val(g_array_remove_index(course->lessons, i), reader->listed++, lesson);
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(course->chapters_path);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return course_ignores(reader->paths, path) ||
           error_set(error, "'%s' is no example of this folder; correct its name, or remove it",
                     shown);
}

static bool read_list(ChapterReader *reader, cmark_node *list, GError **error) {
    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        g_autofree char *file = file_of(item);
        if (!place_lesson(reader, file + (g_str_has_prefix(file, "./") ? 2 : 0), error)) {
            g_prefix_error(error, "%s:%d: ", reader->course->chapters_path,
                           cmark_node_get_start_line(item));
            return false;
        }
    }
    return true;
}

bool chapters_read(Course *course, const PathOptions *paths, GError **error) {
    if (!access_check(paths, course->chapters_path, error))
        return false;
    g_autofree char *text = text_read_file(course->chapters_path, LIMIT_SOURCE_SIZE, error);
    if (!text)
        return false;
    g_autofree char *seen = text_as_seen(text);
    g_autoptr(cmark_node) root = cmark_parse_document(seen, strlen(seen), CMARK_OPT_DEFAULT);
    ChapterReader reader = {course, paths, .chapter = NULL};
    bool has_list = false;
    for (cmark_node *block = cmark_node_first_child(root); block; block = cmark_node_next(block)) {
        bool is_list = lists_examples(block);
        has_list |= is_list;
        if (is_list && !read_list(&reader, block, error))
            return false;
        if (cmark_node_get_type(block) == CMARK_NODE_HEADING)
            read_heading(&reader, block);
        else if (!is_list && cmark_node_get_type(block) != CMARK_NODE_HTML_BLOCK)
            read_prose(&reader, block);
    }
    return has_list || error_set(error, "%s lists no example; write lines such as `- add.c`",
                                 course->chapters_path);
}
