#include "data/table.h"

#include "base/hash.h"
#include "base/memory.h"
#include "data/selection.h"
#include "data/split.h"

enum { MOST_VALUES = 2000000000, FEWEST_TRAINING_ROWS = 2, DROPPED_SHOWN = 8 };

typedef struct {
    rs_table *table;
    const rs_source *source;
    rs_records records;
    rs_selection selection;
    int64_t capacity; /* of the table's values */
} loader;

static int64_t width_of(const rs_table *table)
{
    return table->shape.inputs + table->shape.outputs;
}

static rs_status append_rows(loader *load, rs_records *records, const rs_selection *selection,
                             rs_error *error)
{
    rs_table *table = load->table;
    int64_t width = width_of(table), before = table->shape.rows;
    for (;; table->shape.rows++) {
        bool found;
        rs_status status = rs_records_next(records, &found, error);
        if (status != RS_OK) return status;
        if (!found) break;
        int64_t used = table->shape.rows * width;
        if (used + width > MOST_VALUES)
            return rs_invalid(error, "%s:%lld: more than %d values; use fewer rows or columns",
                              records->columns.path, (long long)records->fields.line, MOST_VALUES);
        if (!rs_reserve(&table->values, &load->capacity, used + width, sizeof(double)))
            return rs_no_memory(error);
        status =
            rs_records_numbers(records, selection->columns, width, table->values + used, error);
        if (status != RS_OK) return status;
    }
    if (table->shape.rows > before) return RS_OK;
    return rs_invalid(error, "%s: has no rows below its header; check header and skip",
                      records->columns.path);
}

static rs_status read_file(loader *load, rs_error *error)
{
    const rs_source *source = load->source;
    rs_status status = rs_records_open(&load->records, source->file, &source->dialect, error);
    if (status == RS_OK)
        status = rs_selection_make(&load->selection, &load->records.columns, source, error);
    if (status != RS_OK) return status;
    load->table->shape = (rs_table_shape){
        .inputs = load->selection.inputs,
        .outputs = load->selection.outputs,
        .test_fraction = source->test_file || source->folds ? 0 : source->test_fraction,
        .validation_fraction = source->validation_fraction,
        .folds = source->folds,
        .impute = source->missing == RS_MISSING_MEAN,
        .scale = source->scale};
    return append_rows(load, &load->records, &load->selection, error);
}

static rs_status read_test_file(loader *load, rs_error *error)
{
    rs_table_shape *shape = &load->table->shape;
    int64_t before = shape->rows;
    rs_records records;
    rs_selection matched = {0};
    rs_status status =
        rs_records_open(&records, load->source->test_file, &load->source->dialect, error);
    if (status == RS_OK)
        status = rs_selection_match(&matched, &records.columns, &load->selection,
                                    &load->records.columns, error);
    if (status == RS_OK) status = append_rows(load, &records, &matched, error);
    shape->test_file_rows = shape->rows - before;
    rs_selection_release(&matched);
    rs_records_close(&records);
    return status;
}

static rs_status check_size(const rs_table *table, const char *path, rs_error *error)
{
    long long train = rs_split_size(table, table->shape.folds ? 0 : -1, RS_TRAIN);
    if (train >= FEWEST_TRAINING_ROWS) return RS_OK;
    return rs_invalid(error, "%s: too few rows: %lld to train on, and at least %d are needed; %s",
                      path, train, FEWEST_TRAINING_ROWS,
                      table->shape.test_fraction > 0 ? "add rows, or lower test_fraction"
                                                     : "add rows");
}

static uint64_t hash_option(const char *name, double value, uint64_t hash)
{
    return rs_hash(&value, sizeof value, rs_hash_text(name, hash));
}

/* An option counts only away from its default, so that adding one changes no existing id. */
static uint64_t identify(const rs_table *table, const rs_source *source)
{
    const rs_table_shape *shape = &table->shape;
    uint64_t hash = rs_hash(table->values, shape->rows * width_of(table) * sizeof(double), 0);
    hash = hash_option("inputs", (double)shape->inputs, hash);
    if (shape->outputs != 1) hash = hash_option("outputs", (double)shape->outputs, hash);
    if (shape->test_file_rows) hash = hash_option("test_file", (double)shape->test_file_rows, hash);
    if (source->test_fraction != RS_DEFAULT_TEST_FRACTION)
        hash = hash_option("test_fraction", source->test_fraction, hash);
    if (shape->scale != RS_SCALE_MINMAX) hash = hash_option("scale", shape->scale, hash);
    if (shape->validation_fraction > 0)
        hash = hash_option("validation_fraction", shape->validation_fraction, hash);
    if (shape->folds) hash = hash_option("folds", (double)shape->folds, hash);
    if (table->row_folds) hash = rs_hash(table->row_folds, shape->rows * sizeof(int32_t), hash);
    if (shape->classification) hash = hash_option("classification", 1, hash);
    return hash;
}

/* Hands over the buffer's text; NULL if memory ran out. */
static char *take_text(rs_buffer *buffer)
{
    if (buffer->failed) rs_buffer_release(buffer);
    return buffer->bytes;
}

static char *stem_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    const char *dot = strrchr(base, '.');
    return dot && dot != base ? strndup(base, dot - base) : strdup(base);
}

static char *column_name(const rs_columns *columns, int64_t column)
{
    if (columns->names && *columns->names[column]) return strdup(columns->names[column]);
    return strdup(rs_columns_label(columns, column).text);
}

static void list_dropped(const loader *load, rs_buffer *text)
{
    const rs_columns *columns = &load->records.columns;
    bool *used = rs_alloc(columns->count, sizeof *used);
    if (!used) {
        text->failed = true;
        return;
    }
    for (int64_t i = 0; i < width_of(load->table); i++) used[load->selection.columns[i]] = true;
    long long count = 0;
    for (int64_t i = 0; i < columns->count; i++)
        if (!used[i] && count++ < DROPPED_SHOWN)
            rs_buffer_printf(text, "%s%s", count == 1 ? "; left out " : ", ",
                             rs_columns_label(columns, i).text);
    if (count > DROPPED_SHOWN) rs_buffer_printf(text, " and %lld more", count - DROPPED_SHOWN);
    free(used);
}

static void add_count(rs_buffer *text, const char *lead, long long count, const char *noun)
{
    if (count) rs_buffer_printf(text, "%s%lld %s%s", lead, count, noun, count == 1 ? "" : "s");
}

static char *summarise(const loader *load)
{
    const rs_table *table = load->table;
    const rs_records *records = &load->records;
    rs_buffer text = {0};
    rs_buffer_printf(&text, "%lld rows (%lld training, %lld test)", (long long)table->shape.rows,
                     (long long)rs_split_size(table, table->shape.folds ? 0 : -1, RS_TRAIN),
                     (long long)rs_split_size(table, table->shape.folds ? 0 : -1, RS_TEST));
    add_count(&text, ", ", table->shape.inputs, "input");
    for (int64_t i = table->shape.inputs; i < width_of(table); i++)
        rs_buffer_printf(&text, ", target %s",
                         rs_columns_label(&records->columns, load->selection.columns[i]).text);
    list_dropped(load, &text);
    if (records->layout.index) rs_buffer_printf(&text, "; left out the unnamed index column");
    add_count(&text, "; skipped ", records->layout.titles, "title line");
    add_count(&text, "; skipped ", records->comments, "comment line");
    if (records->decimal == ',') rs_buffer_printf(&text, "; decimal commas");
    return take_text(&text);
}

static rs_status describe(const loader *load, rs_error *error)
{
    rs_table *table = load->table;
    const rs_source *source = load->source;
    table->identity = identify(table, source);
    if (source->has_hash && source->hash != table->identity)
        return rs_invalid(error,
                          "%s%s%s: the values are not those that the results were computed from; "
                          "use the original table, or run the job again",
                          source->file, source->test_file ? " or " : "",
                          source->test_file ? source->test_file : "");
    table->name = source->name ? strdup(source->name) : stem_of(source->file);
    table->names = (char **)rs_alloc(width_of(table), sizeof(char *));
    if (!table->name || !table->names) return rs_no_memory(error);
    for (int64_t i = 0; i < width_of(table); i++) {
        table->names[i] = column_name(&load->records.columns, load->selection.columns[i]);
        if (!table->names[i]) return rs_no_memory(error);
    }
    rs_buffer spec = {0};
    rs_source_write(source, table->name, table->identity, &spec);
    table->spec = take_text(&spec);
    table->summary = summarise(load);
    return table->spec && table->summary ? RS_OK : rs_no_memory(error);
}

rs_status rs_table_load(rs_table *table, const rs_source *source, rs_error *error)
{
    *table = (rs_table){0};
    if (!source->file) return rs_invalid(error, "data has no file; add file: PATH");
    loader load = {.table = table, .source = source};
    rs_status status = read_file(&load, error);
    if (status == RS_OK && source->test_file) status = read_test_file(&load, error);
    if (status == RS_OK) status = check_size(table, source->file, error);
    if (status == RS_OK) status = describe(&load, error);
    rs_selection_release(&load.selection);
    rs_records_close(&load.records);
    if (status != RS_OK) rs_table_release(table);
    return status;
}

void rs_table_release(rs_table *table)
{
    for (int64_t i = 0; table->names && i < width_of(table); i++) free(table->names[i]);
    free((void *)table->names);
    rs_schema_release(&table->schema);
    free(table->row_folds);
    free(table->values);
    free(table->name);
    free(table->spec);
    free(table->summary);
    *table = (rs_table){0};
}
