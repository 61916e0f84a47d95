/* The library writes and reads a shared buffer. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char text[16] = "old";

void *rename_it(void *name) {
    strcpy(text, name);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, rename_it, "new");
    usleep(20000);
    size_t length = strlen(text);
    pthread_join(thread, NULL);
    return length != 3;
}
