#include "data/array.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/hdf5_access.h"
#include "base/memory.h"

enum { NAMES_SHOWN = 12, CHUNK_CACHE_BYTES = 64 << 20, CHUNK_CACHE_SLOTS = 10007 };

static bool ends_in(const char *start, const char *end, const char *suffix)
{
    size_t size = strlen(suffix);
    return (size_t)(end - start) > size && !strncasecmp(end - size, suffix, size);
}

/* By spelling alone, since a copy must be found after the original is gone. */
size_t rs_path_file_size(const char *path)
{
    bool has_extension = false;
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '.') has_extension = *at == '.';
        if (*at != ':' || !has_extension) continue;
        if (at[1] == '/' || ends_in(path, at, ".h5") || ends_in(path, at, ".hdf5"))
            return at - path;
    }
    return strlen(path);
}

bool rs_is_array(const char *path)
{
    if (path[rs_path_file_size(path)]) return true;
    struct stat about; /* a pipe cannot be read twice */
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) return false;
    char start[4];
    bool is_hdf5 = fread(start, sizeof start, 1, file) && !memcmp(start, "\x89HDF", sizeof start);
    fclose(file);
    return is_hdf5;
}

static rs_status open_file(rs_array *array, const char *file, rs_error *error)
{
    struct stat about;
    if (stat(file, &about) != 0 || access(file, R_OK) != 0)
        return rs_invalid(error, "%s: cannot open the table: %s; check the path", file,
                          strerror(errno));
    hid_t list = rs_hdf5_access();
    if (S_ISREG(about.st_mode)) array->file = H5Fopen(file, H5F_ACC_RDONLY, list);
    H5Pclose(list);
    if (array->file > 0) return RS_OK;
    return rs_invalid(
        error, "%s: is not an HDF5 file, or is cut short (in MATLAB, save with -v7.3)", file);
}

typedef struct {
    rs_buffer names;
    int64_t count;
} listing;

static herr_t list_dataset(hid_t file, const char *name, const H5L_info_t *link, void *context)
{
    listing *list = context;
    hid_t dataset = link->type == H5L_TYPE_HARD ? H5Dopen2(file, name, H5P_DEFAULT) : -1;
    if (dataset < 0) return 0;
    H5Dclose(dataset);
    if (list->count++ == NAMES_SHOWN) {
        rs_buffer_printf(&list->names, ", ...");
        return 1;
    }
    rs_buffer_printf(&list->names, "%s/%s", list->count > 1 ? ", " : "", name);
    return 0;
}

/* Slices are read a block at a time, and a compressed chunk may span many blocks. */
static hid_t open_cached(hid_t file, const char *name)
{
    hid_t list = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(list, CHUNK_CACHE_SLOTS, CHUNK_CACHE_BYTES, 1);
    hid_t dataset = H5Dopen2(file, name, list);
    H5Pclose(list);
    return dataset;
}

static rs_status open_dataset(rs_array *array, const char *file, const char *name, rs_error *error)
{
    if (*name) array->dataset = open_cached(array->file, name);
    if (array->dataset > 0) return RS_OK;
    listing list = {0};
    H5Lvisit(array->file, H5_INDEX_NAME, H5_ITER_INC, list_dataset, &list);
    const char *names = list.count ? rs_buffer_text(&list.names) : "none";
    if (!*name && list.count == 1) array->dataset = open_cached(array->file, names);
    if (*name)
        rs_error_set(error, "%s: has no array \"%.100s\"; its arrays are: %s", file, name, names);
    else
        rs_error_set(error, "%s: name an array, as in file.h5:/X; its arrays are: %s", file, names);
    rs_buffer_release(&list.names);
    return array->dataset > 0 ? RS_OK : RS_INVALID;
}

static rs_status check_type(const rs_array *array, rs_error *error)
{
    hid_t type = H5Dget_type(array->dataset);
    H5T_class_t kind = H5Tget_class(type);
    H5Tclose(type);
    /* h5py stores booleans as an enumeration. */
    if (kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM) return RS_OK;
    return rs_invalid(error, "%s: holds %s; save it as an array of real numbers or integers",
                      array->path,
                      kind == H5T_STRING ? "text" : "values that are not plain numbers");
}

static rs_status read_shape(rs_array *array, rs_error *error)
{
    hsize_t shape[H5S_MAX_RANK] = {0, 1};
    hid_t space = H5Dget_space(array->dataset);
    array->rank = H5Sget_simple_extent_dims(space, shape, NULL);
    H5Sclose(space);
    if (array->rank != 1 && array->rank != 2)
        return rs_invalid(error, "%s: has %d dimensions; reshape it to samples × values",
                          array->path, array->rank);
    array->shape[0] = (int64_t)shape[0];
    array->shape[1] = (int64_t)shape[1];
    if (array->shape[0] > 0 && array->shape[1] > 0) return RS_OK;
    return rs_invalid(error, "%s: is empty; name another array", array->path);
}

rs_status rs_array_open(rs_array *array, const char *path, rs_error *error)
{
    *array = (rs_array){.path = path};
    size_t size = rs_path_file_size(path);
    char *file = strndup(path, size);
    if (!file) return rs_no_memory(error);
    rs_status status = open_file(array, file, error);
    if (status == RS_OK) status = open_dataset(array, file, path + size + !!path[size], error);
    if (status == RS_OK) status = check_type(array, error);
    if (status == RS_OK) status = read_shape(array, error);
    free(file);
    return status;
}

rs_status rs_array_read(const rs_array *array, int axis, int64_t first, int64_t count,
                        double *values, rs_error *error)
{
    hsize_t start[2] = {0, 0}, size[2] = {array->shape[0], array->shape[1]};
    start[axis] = first;
    size[axis] = count;
    hid_t part = H5Dget_space(array->dataset), memory = H5Screate_simple(array->rank, size, NULL);
    bool ok = H5Sselect_hyperslab(part, H5S_SELECT_SET, start, NULL, size, NULL) >= 0 &&
              H5Dread(array->dataset, H5T_NATIVE_DOUBLE, memory, part, H5P_DEFAULT, values) >= 0;
    H5Sclose(memory);
    H5Sclose(part);
    if (ok) return RS_OK;
    return rs_invalid(error,
                      "%s: cannot be read: it is damaged, or compressed with a filter that this "
                      "HDF5 lacks; save it plain or with gzip",
                      array->path);
}

void rs_array_close(rs_array *array)
{
    if (array->dataset > 0) H5Dclose(array->dataset);
    if (array->file > 0) H5Fclose(array->file);
    *array = (rs_array){0};
}
