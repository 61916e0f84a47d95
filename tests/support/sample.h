/* Lessons built by hand, for testing what is drawn apart from how a run is explained. */
#pragma once

#include "lesson/lesson.h"

typedef struct {
    Lesson lesson;
    Options *options;
    Templates *templates;
    Scene *scene;                       /* the last one added */
    GArray *slots;                      /* of the last frame or object added */
    uint64_t next;                      /* where the next slot will end */
    GPtrArray *blocks, *arrays, *lists; /* all that must be freed */
} Sample;

/* An x86-64 lesson with no scenes. `flags` is written as on a command line. */
Sample *sample_new(const char *flags);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

/* Text that lasts as long as the sample. */
char *sample_text(Sample *sample, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Its slots start below 0x7ffd0010. */
Scene *sample_add_scene(Sample *sample, unsigned depth, uint64_t sp, uint64_t fp);
FrameView *sample_add_frame(Sample *sample, FrameKind kind, const char *title, uint64_t fp);
void sample_add_object(Sample *sample, const char *title, bool is_heap, uint64_t end);

/* Each pointer is valid until the next of its kind is added. */
Slot *sample_add_slot(Sample *sample, uint64_t size, const char *label, const char *offset);
RegisterRow *sample_add_register(Sample *sample, const char *name, const char *value,
                                 const char *remark);

/* A scene inside `add`, called from `main`, with its variables in the red zone. */
Scene *sample_add_leaf_call(Sample *sample);

/* What render_lesson gives, which must succeed. */
const char *sample_render(Sample *sample);

void assert_holds(const char *page, const char *piece);
void assert_lacks(const char *page, const char *piece);
