#include "data/source.h"

#include <ctype.h>
#include <iconv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/words.h"
#include "data/array.h"
#include "data/options.h"

typedef struct {
    const char *key;
    const char *const *items;
    int count;
} setting;

bool rs_is_utf8(const char *text)
{
    iconv_t converter = iconv_open("UTF-32LE", "UTF-8");
    if ((intptr_t)converter == -1) return true;
    char *in = (char *)text, scratch[256];
    size_t left = strlen(text), before;
    do {
        char *out = scratch;
        size_t room = sizeof scratch;
        before = left;
        iconv(converter, &in, &left, &out, &room);
    } while (left && left < before);
    iconv_close(converter);
    return !left;
}

/* Escapes what JSON forbids, and what YAML would refuse or take for a line end. */
static void write_string(rs_buffer *out, const char *text)
{
    rs_buffer_add(out, "\"", 1);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        int code = *at, size = 1;
        if (code == 0xC2 && at[1]) {
            code = at[1];
            size = 2;
        } else if ((code & 0xF0) == 0xE0 && at[1] && at[2]) {
            code = (code & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F);
            size = 3;
        }
        bool control = code < 0x20 || code == 0x7F || (size == 2 && code < 0xA0);
        if (control || code == 0x2028 || code == 0x2029 || code == 0xFEFF || code >= 0xFFFE)
            rs_buffer_printf(out, "\\u%04x", code);
        else if (code == '"' || code == '\\')
            rs_buffer_printf(out, "\\%c", code);
        else
            rs_buffer_add(out, at, size);
        at += size - 1;
    }
    rs_buffer_add(out, "\"", 1);
}

static rs_status refuse(setting given, const char *expected, rs_error *error)
{
    return rs_invalid(error, "%s is \"%.200s\", but must be %s", given.key, given.items[0],
                      expected);
}

static rs_status set_text(char **field, const char *text, rs_error *error)
{
    char *copy = strdup(text);
    if (!copy) return rs_no_memory(error);
    free(*field);
    *field = copy;
    return RS_OK;
}

static rs_status set_file(rs_source *source, setting given, rs_error *error)
{
    return set_text(&source->file, given.items[0], error);
}

static rs_status set_test_file(rs_source *source, setting given, rs_error *error)
{
    return set_text(&source->test_file, given.items[0], error);
}

static rs_status set_y_file(rs_source *source, setting given, rs_error *error)
{
    return set_text(&source->y_file, given.items[0], error);
}

static rs_status set_test_y_file(rs_source *source, setting given, rs_error *error)
{
    return set_text(&source->test_y_file, given.items[0], error);
}

static rs_status set_name(rs_source *source, setting given, rs_error *error)
{
    return set_text(&source->name, given.items[0], error);
}

static rs_status set_selectors(rs_selectors *list, setting given, rs_error *error)
{
    list->items = (char **)rs_alloc(given.count, sizeof(char *));
    if (!list->items) return rs_no_memory(error);
    rs_status status = RS_OK;
    for (; status == RS_OK && list->count < given.count; list->count++)
        status = set_text(&list->items[list->count], given.items[list->count], error);
    return status;
}

static rs_status set_y(rs_source *source, setting given, rs_error *error)
{
    if (!given.count) return rs_invalid(error, "y lists no columns; give at least one target");
    return set_selectors(&source->y, given, error);
}

static rs_status set_x(rs_source *source, setting given, rs_error *error)
{
    if (!given.count) return rs_invalid(error, "x lists no columns; give at least one input");
    return set_selectors(&source->x, given, error);
}

static rs_status set_drop(rs_source *source, setting given, rs_error *error)
{
    return set_selectors(&source->drop, given, error);
}

static rs_status set_nominal(rs_source *source, setting given, rs_error *error)
{
    return set_selectors(&source->nominal, given, error);
}

static rs_status set_fold_column(rs_source *source, setting given, rs_error *error)
{
    return set_selectors(&source->fold_column, given, error);
}

static rs_status set_fraction(double *field, setting given, rs_error *error)
{
    double fraction;
    if (!rs_number_parse(given.items[0], &fraction) || fraction < 0 || fraction >= 1)
        return refuse(given, "a number from 0 to below 1, such as 0.25", error);
    *field = fraction;
    return RS_OK;
}

static rs_status set_test_fraction(rs_source *source, setting given, rs_error *error)
{
    return set_fraction(&source->test_fraction, given, error);
}

static rs_status set_validation_fraction(rs_source *source, setting given, rs_error *error)
{
    return set_fraction(&source->validation_fraction, given, error);
}

static rs_status set_folds(rs_source *source, setting given, rs_error *error)
{
    double folds;
    if (!rs_number_parse(given.items[0], &folds) || folds < 2 || folds > 1e6 ||
        folds != floor(folds))
        return refuse(given, "a whole number from 2 to 1000000", error);
    source->folds = (int64_t)folds;
    return RS_OK;
}

/* Which of the names was given, or -1. */
static int choice_of(setting given, const char *const *names, int count)
{
    while (count-- && strcasecmp(given.items[0], names[count]) != 0) continue;
    return count;
}

static rs_status set_scale(rs_source *source, setting given, rs_error *error)
{
    static const char *const names[] = {
        [RS_SCALE_MINMAX] = "minmax", [RS_SCALE_STANDARD] = "standard", [RS_SCALE_NONE] = "none"};
    int choice = choice_of(given, names, RS_COUNT(names));
    if (choice < 0) return refuse(given, "minmax, standard or none", error);
    source->scale = (rs_scale)choice;
    return RS_OK;
}

static rs_status set_task(rs_source *source, setting given, rs_error *error)
{
    static const char *const names[] = {"regression", "classification"};
    int choice = choice_of(given, names, RS_COUNT(names));
    if (choice < 0) return refuse(given, "regression or classification", error);
    source->classification = choice;
    return RS_OK;
}

static rs_status set_missing(rs_source *source, setting given, rs_error *error)
{
    static const char *const names[] = {
        [RS_MISSING_ERROR] = "error", [RS_MISSING_DROP] = "drop", [RS_MISSING_MEAN] = "mean"};
    int choice = choice_of(given, names, RS_COUNT(names));
    if (choice < 0) return refuse(given, "error, drop or mean", error);
    source->missing = (rs_missing)choice;
    return RS_OK;
}

static rs_status set_samples_in(rs_source *source, setting given, rs_error *error)
{
    static const char *const names[] = {"rows", "columns"};
    int choice = choice_of(given, names, RS_COUNT(names));
    if (choice < 0) return refuse(given, "rows or columns", error);
    source->dialect.samples_in = choice ? RS_SAMPLES_IN_COLUMNS : RS_SAMPLES_IN_ROWS;
    return RS_OK;
}

static rs_status set_encoding(rs_source *source, setting given, rs_error *error)
{
    return set_text(&source->dialect.encoding, given.items[0], error);
}

/* A character, given as itself or by name; 0 if it is neither. */
static char character_of(const char *text)
{
    static const struct {
        const char *name;
        char character;
    } names[] = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},       {"\\t", '\t'},
                 {"space", ' '}, {"spaces", ' '},    {"whitespace", ' '}, {"pipe", '|'},
                 {"point", '.'}, {"dot", '.'},       {"period", '.'}};
    for (int i = 0; i < RS_COUNT(names); i++)
        if (!strcasecmp(text, names[i].name)) return names[i].character;
    return strlen(text) == 1 ? text[0] : '\0';
}

static rs_status set_separator(rs_source *source, setting given, rs_error *error)
{
    char separator = character_of(given.items[0]);
    if (!rs_is_separator(separator))
        return refuse(given, "comma, semicolon, tab, space, \"|\" or \":\"", error);
    source->dialect.separator = separator;
    return RS_OK;
}

static rs_status set_decimal(rs_source *source, setting given, rs_error *error)
{
    char mark = character_of(given.items[0]);
    if (mark != '.' && mark != ',') return refuse(given, "point or comma", error);
    source->dialect.decimal = mark;
    return RS_OK;
}

static rs_status set_header(rs_source *source, setting given, rs_error *error)
{
    bool header;
    if (!rs_boolean_parse(given.items[0], &header)) return refuse(given, "true or false", error);
    /* To pandas, 0 means that the first line is the header. */
    if (isdigit((unsigned char)*given.items[0])) return refuse(given, "true or false", error);
    source->dialect.header = header ? RS_HEADER_PRESENT : RS_HEADER_ABSENT;
    return RS_OK;
}

static rs_status set_skip(rs_source *source, setting given, rs_error *error)
{
    double lines;
    if (!rs_number_parse(given.items[0], &lines) || lines < 0 || lines > 1e9 ||
        lines != floor(lines))
        return refuse(given, "a whole number of lines, from 0 to 1000000000", error);
    source->dialect.skip = (int64_t)lines;
    return RS_OK;
}

static rs_status set_hash(rs_source *source, setting given, rs_error *error)
{
    const char *text = given.items[0];
    if (strlen(text) != 16 || text[strspn(text, "0123456789abcdefABCDEF")])
        return refuse(given, "the 16 hex digits from a results file's data_spec", error);
    source->hash = strtoull(text, NULL, 16);
    source->has_hash = true;
    return RS_OK;
}

typedef enum { TEXT, PATH, LIST } value_kind;
typedef enum { ALONE, INPUTS, TEST_ROWS } key_group; /* a group's keys exclude each other */
enum { KEY_FILE, KEY_NAME };

static const struct {
    const char *name;
    value_kind kind;
    rs_status (*set)(rs_source *source, setting given, rs_error *error);
    const char *help; /* NULL for keys that users do not write; they come last */
    key_group group;
} keys[] = {
    [KEY_FILE] = {"file", PATH, set_file, "the table: CSV or the like, ARFF, KEEL, LIBSVM, HDF5",
                  ALONE},
    [KEY_NAME] = {"name", TEXT, set_name, "its name in the results (the file's stem)", ALONE},
    {"y", LIST, set_y, "the targets, by name or number from 1 (the last column)", ALONE},
    {"x", LIST, set_x, "the inputs (all other columns)", INPUTS},
    {"drop", LIST, set_drop, "columns to leave out", INPUTS},
    {"nominal", LIST, set_nominal, "columns to encode one-hot, whatever they hold", ALONE},
    {"task", TEXT, set_task, "regression or classification (regression)", ALONE},
    {"missing", TEXT, set_missing, "error, drop the row, or take the training mean (error)", ALONE},
    {"test_file", PATH, set_test_file, "a table of test rows", TEST_ROWS},
    {"test_fraction", TEXT, set_test_fraction, "the share of rows to test on (0.25)", TEST_ROWS},
    {"folds", TEXT, set_folds, "cross-validate over this many folds", TEST_ROWS},
    {"fold_column", TEXT, set_fold_column, "the column that names each row's fold", TEST_ROWS},
    {"validation_fraction", TEXT, set_validation_fraction,
     "the share of training rows to hold out (0)", ALONE},
    {"scale", TEXT, set_scale, "of the inputs: minmax, standard or none (minmax)", ALONE},
    {"separator", TEXT, set_separator, "comma, semicolon, tab or space (detected)", ALONE},
    {"decimal", TEXT, set_decimal, "point or comma (detected)", ALONE},
    {"header", TEXT, set_header, "whether a row names the columns (detected)", ALONE},
    {"skip", TEXT, set_skip, "lines to ignore at the top of the file (0)", ALONE},
    {"encoding", TEXT, set_encoding, "of the text, such as latin1 or UTF-16 (UTF-8)", ALONE},
    {"y_file", PATH, set_y_file, "the targets as an array of their own, as in y.h5:/Y", ALONE},
    {"test_y_file", PATH, set_test_y_file, "the same for test_file", ALONE},
    {"samples_in", TEXT, set_samples_in, "rows or columns of an HDF5 array (by shape)", ALONE},
    {"hash", TEXT, set_hash, NULL, ALONE},
};

static int find_key(const char *name)
{
    for (int i = 0; i < RS_COUNT(keys); i++)
        if (!strcasecmp(name, keys[i].name)) return i;
    return -1;
}

static rs_status unknown_key(const char *key, rs_error *error)
{
    rs_closest closest = {.word = key};
    rs_buffer known = {0};
    for (int i = 0; keys[i].help; i++) {
        rs_closest_offer(&closest, keys[i].name);
        rs_buffer_printf(&known, "%s%s", i ? ", " : "", keys[i].name);
    }
    if (closest.best)
        rs_error_set(error, "unknown key \"%.200s\" in data; did you mean \"%s\"?", key,
                     closest.best);
    else
        rs_error_set(error, "unknown key \"%.200s\" in data; the keys are %s", key,
                     rs_buffer_text(&known));
    rs_buffer_release(&known);
    return RS_INVALID;
}

static rs_status store(rs_source *source, int key, setting given, rs_error *error)
{
    for (int i = 0; i < given.count; i++)
        if (!rs_is_utf8(given.items[i]))
            return rs_invalid(error, "%s is \"%.500s\", which is not UTF-8 text; rename it",
                              given.key, given.items[i]);
    rs_status status = keys[key].set(source, given, error);
    if (status != RS_OK) return status;

    rs_buffer *json = &source->json[key];
    rs_buffer_clear(json);
    if (keys[key].kind == LIST) rs_buffer_printf(json, "[");
    for (int i = 0; i < given.count; i++) {
        if (i) rs_buffer_printf(json, ", ");
        write_string(json, given.items[i]);
    }
    if (keys[key].kind == LIST) rs_buffer_printf(json, "]");
    return json->failed ? rs_no_memory(error) : RS_OK;
}

/* The file itself is not resolved: it may have moved, and a link keeps its own name. */
static rs_status store_path(rs_source *source, int key, const char *path, const char *folder,
                            rs_error *error)
{
    rs_buffer whole = {0};
    if (*path != '/') {
        if (!folder || !*folder) folder = ".";
        char *base = realpath(folder, NULL);
        rs_buffer_printf(&whole, "%s/", base ? base : folder);
        free(base);
    }
    rs_buffer_printf(&whole, "%s", path);
    const char *text = rs_buffer_text(&whole);
    rs_status status = whole.failed
                           ? rs_no_memory(error)
                           : store(source, key, (setting){keys[key].name, &text, 1}, error);
    rs_buffer_release(&whole);
    return status;
}

rs_status rs_source_set(rs_source *source, const char *key, const char *const *values, int count,
                        const char *folder, rs_error *error)
{
    int index = find_key(key);
    if (index < 0) return unknown_key(key, error);
    const char *name = keys[index].name;
    if (source->json[index].size)
        return rs_invalid(error, "%s is given twice in data; keep one", name);
    for (int rival = 0; keys[index].group != ALONE && rival < RS_COUNT(keys); rival++)
        if (keys[rival].group == keys[index].group && source->json[rival].size)
            return rs_invalid(error, "data has both %s and %s; keep one", keys[rival].name, name);
    if (keys[index].kind != LIST && count != 1)
        return rs_invalid(error, "%s takes one value; to vary it, list several data mappings",
                          name);
    for (int i = 0; i < count; i++)
        if (!*values[i]) return rs_invalid(error, "%s is empty; give a value or remove it", name);
    if (keys[index].kind == PATH) return store_path(source, index, values[0], folder, error);
    return store(source, index, (setting){name, values, count}, error);
}

/* Points the key, whose path is `old`, to the array of the same name in `file`. */
static rs_status move_array(rs_source *source, const char *key, const char *old, const char *file,
                            rs_error *error)
{
    char *path;
    if (asprintf(&path, "%.*s%s", (int)rs_path_file_size(file), file,
                 old + rs_path_file_size(old)) < 0)
        return rs_no_memory(error);
    rs_status status = store_path(source, find_key(key), path, ".", error);
    free(path);
    return status;
}

rs_status rs_source_move(rs_source *source, const char *file, rs_error *error)
{
    const char *old = source->file ? source->file : "";
    const char *const others[][2] = {{"y_file", source->y_file},
                                     {"test_file", source->test_file},
                                     {"test_y_file", source->test_y_file}};
    size_t size = rs_path_file_size(old);
    for (int i = 0; old[size] && i < RS_COUNT(others); i++) {
        if (!others[i][1] || strncmp(others[i][1], old, size + 1) != 0) continue;
        rs_status status = move_array(source, others[i][0], others[i][1], file, error);
        if (status != RS_OK) return status;
    }
    if (old[size] && rs_is_array(file) && !file[rs_path_file_size(file)])
        return move_array(source, "file", old, file, error);
    return store_path(source, KEY_FILE, file, ".", error);
}

bool rs_source_key(int index, const char **name, const char **help)
{
    if (index < 0 || index >= RS_COUNT(keys) || !keys[index].help) return false;
    *name = keys[index].name;
    *help = keys[index].help;
    return true;
}

void rs_source_write(const rs_source *source, const char *name, uint64_t hash, rs_buffer *spec)
{
    rs_buffer_printf(spec, "{");
    for (int i = 0; keys[i].help; i++) {
        if (i != KEY_NAME && !source->json[i].size) continue;
        rs_buffer_printf(spec, "\"%s\": ", keys[i].name);
        if (i == KEY_NAME)
            write_string(spec, name);
        else
            rs_buffer_add(spec, source->json[i].bytes, source->json[i].size);
        rs_buffer_printf(spec, ", ");
    }
    rs_buffer_printf(spec, "\"hash\": \"%016" PRIx64 "\"}", hash);
}

rs_source *rs_source_create(void)
{
    rs_source *source = rs_alloc(1, sizeof *source);
    if (!source) return NULL;
    source->test_fraction = RS_DEFAULT_TEST_FRACTION;
    source->json = rs_alloc(RS_COUNT(keys), sizeof *source->json);
    if (source->json) return source;
    free(source);
    return NULL;
}

static void release_selectors(rs_selectors *list)
{
    for (int i = 0; i < list->count; i++) free(list->items[i]);
    free((void *)list->items);
}

void rs_source_destroy(rs_source *source)
{
    if (!source) return;
    for (int i = 0; i < RS_COUNT(keys); i++) rs_buffer_release(&source->json[i]);
    release_selectors(&source->y);
    release_selectors(&source->x);
    release_selectors(&source->drop);
    release_selectors(&source->nominal);
    release_selectors(&source->fold_column);
    free(source->dialect.encoding);
    free(source->json);
    free(source->file);
    free(source->test_file);
    free(source->y_file);
    free(source->test_y_file);
    free(source->name);
    free(source);
}
