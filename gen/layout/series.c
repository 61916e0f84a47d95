#include "layout/series.h"

#include "layout/picture.h"

static Shape *draw(Sheet *sheet, const Scene *scene, PictureRoom *room) {
    return sheet->atlas ? graph_shapes(atlas_graph(sheet->atlas, scene))
                        : picture_of_diagram(sheet, sheet_diagram(sheet, scene), room);
}

GPtrArray *pictures_of_scenes(const Lesson *lesson, const Scene *const *scenes, unsigned count) {
    g_autoptr(Sheet) sheet = sheet_new(lesson, DETAIL_OPEN);
    PictureRoom room = {0};
    for (unsigned i = 0; i < count && !sheet->atlas; i++) /* an atlas has measured already */
        shape_free(draw(sheet, scenes[i], &room));
    GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)shape_free);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(pictures, draw(sheet, scenes[i], &room));
    return pictures;
}

static const Scene *first_hazard(const Lesson *lesson) {
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        const Scene *scene = lesson->scenes->pdata[i];
        FOR_EACH_IN (const SceneEvent, event, scene->events)
            if (event->is_hazard)
                return scene;
    }
    return NULL;
}

Shape *picture_of_lesson(const Lesson *lesson) {
    const Scene *scene = first_hazard(lesson);
    if (!scene && !(scene = deepest_scene(lesson)))
        return NULL;
    g_autoptr(Sheet) sheet = sheet_new(lesson, DETAIL_OPEN);
    return sheet->atlas ? graph_shapes(atlas_graph(sheet->atlas, scene))
                        : picture_of_memory(sheet, sheet_diagram(sheet, scene), &(PictureRoom){0});
}
