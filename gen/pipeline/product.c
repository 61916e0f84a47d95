#include "pipeline/product.h"

#include "base/path.h"

static void output_file_free(void *data) {
    OutputFile *file = data;
    g_free(file->path);
    g_bytes_unref(file->content);
    g_free(file);
}

GPtrArray *output_files_new(void) {
    return g_ptr_array_new_with_free_func(output_file_free);
}

OutputFile *output_files_add(GPtrArray *files, const char *path, GBytes *content) {
    OutputFile *file = g_new0(OutputFile, 1);
    file->path = g_strdup(path);
    file->content = content;
    g_ptr_array_add(files, file);
    return file;
}

Product *product_new(void) {
    Product *product = g_new0(Product, 1);
    product->dependencies = g_ptr_array_new_with_free_func(g_free);
    product->sought = g_ptr_array_new_with_free_func(g_free);
    product->new_pins = output_files_new();
    return product;
}

void product_free(Product *product) {
    g_bytes_unref(product->page);
    g_free(product->title);
    g_free(product->introduction);
    g_free(product->glimpse);
    g_free(product->compiler);
    g_free(product->warnings);
    g_free(product->origin);
    g_free(product->data_names);
    g_free(product->notes);
    g_ptr_array_unref(product->dependencies);
    g_ptr_array_unref(product->sought);
    g_bytes_unref(product->elf);
    g_bytes_unref(product->gdb_script);
    g_ptr_array_unref(product->new_pins);
    g_free(product);
}

void product_depend(Product *product, const char *path) {
    g_autofree char *real = path_real(path);
    if (!g_ptr_array_find_with_equal_func(product->dependencies, real, g_str_equal, NULL))
        g_ptr_array_add(product->dependencies, g_steal_pointer(&real));
}
