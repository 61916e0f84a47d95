#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
struct flags { unsigned a : 1, b : 3; int : 2; union { int i; float f; }; };
struct person { char name[12]; int age; struct { double x, y; } at; };
struct flex { int n; int data[]; };
struct item { char *text; int count; };
const char greeting[] = "hi there";
int main(void) {
    struct item items[2] = {{"a", 1}, {"b", 2}}, *item = &items[1];
    enum { RED, GREEN } color = GREEN;
    struct flags flags = {1, 5, {7}};
    struct person person = {"Ann", 30, {1.5, 2}};
    int *age = &person.age, *wild = (int *)16, cube[2][2][2] = {0};
    struct flex *flex = malloc(sizeof *flex + 3 * sizeof(int));
    flex->data[1] = 9;
    void *raw = malloc(40);
    va_list arguments;
    struct timespec when = {1, 2};
    when.tv_sec++;
    return 0; //@end
}
