#include "data/scan.h"

#include <string.h>

#include "base/memory.h"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

char rs_scan_peek(rs_scan *scan)
{
    while (scan->at < scan->end && is_blank(*scan->at)) scan->at++;
    return scan->at == scan->end || *scan->at == '%' ? '\0' : *scan->at;
}

bool rs_scan_take(rs_scan *scan, char character)
{
    if (rs_scan_peek(scan) != character) return false;
    scan->at++;
    return true;
}

rs_status rs_scan_line(rs_scan *scan, rs_lines *lines, rs_error *error)
{
    do {
        *scan = (rs_scan){.lines = lines};
        rs_status status = rs_lines_next(lines, error);
        if (status != RS_OK || !lines->text) return status;
        scan->at = lines->text;
        scan->end = lines->text + lines->size;
    } while (!rs_scan_peek(scan));
    return RS_OK;
}

rs_status rs_scan_refuse(rs_scan *scan, const char *expected, rs_error *error)
{
    const char *path = scan->lines->path;
    long long line = scan->lines->number;
    if (!rs_scan_peek(scan))
        return rs_invalid(error, "%s:%lld: expected %s, but the line ends", path, line, expected);
    return rs_invalid(error, "%s:%lld: expected %s, but found \"%.*s\"", path, line, expected,
                      (int)rs_min(scan->end - scan->at, 40), scan->at);
}

static char unescape(char letter)
{
    return letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter;
}

static rs_status read_quoted(rs_scan *scan, rs_fields *out, rs_error *error)
{
    char quote = *scan->at++;
    const char *close = scan->at;
    while (close < scan->end && *close != quote) close += *close == '\\' ? 2 : 1;
    if (close >= scan->end)
        return rs_invalid(error,
                          "%s:%lld: a value opens a quote (%c) and does not close it; close it, "
                          "and put \\ before any quote inside",
                          scan->lines->path, (long long)scan->lines->number, quote);
    char *text = rs_fields_add(out, scan->at, close - scan->at);
    if (!text) return rs_no_memory(error);
    for (; scan->at < close; scan->at++)
        *text++ = *scan->at == '\\' ? unescape(*++scan->at) : *scan->at;
    *text = '\0';
    scan->at++;
    return RS_OK;
}

rs_status rs_scan_value(rs_scan *scan, const char *stops, rs_fields *out, rs_error *error)
{
    char first = rs_scan_peek(scan);
    if (first == '\'' || first == '"') return read_quoted(scan, out, error);
    const char *start = scan->at, *end = start;
    /* Within a value, % is no comment: "5%" must not pass for 5. */
    for (; scan->at < scan->end && !strchr(stops, *scan->at); scan->at++) {
        if (*scan->at == '%' && (scan->at == start || scan->at != end)) break;
        if (!is_blank(*scan->at)) end = scan->at + 1;
    }
    return rs_fields_add(out, start, end - start) ? RS_OK : rs_no_memory(error);
}

static bool list_ends(rs_scan *scan)
{
    char next = rs_scan_peek(scan);
    return !next || next == '{' || next == '}';
}

static rs_status read_list(rs_scan *scan, bool commas, rs_fields *out, rs_error *error)
{
    rs_fields_clear(out);
    while (!list_ends(scan) && out->count <= RS_MOST_COLUMNS) {
        rs_status status = rs_scan_value(scan, commas ? ",{}" : ", \t{}", out, error);
        if (status != RS_OK) return status;
        if (commas ? !rs_scan_take(scan, ',') : rs_scan_peek(scan) == ',') break;
    }
    return RS_OK;
}

rs_status rs_scan_list(rs_scan *scan, rs_fields *out, rs_error *error)
{
    rs_scan start = *scan;
    rs_status status = read_list(scan, true, out, error);
    if (status == RS_OK && out->count == 1) {
        *scan = start;
        status = read_list(scan, false, out, error);
        if (status == RS_OK && out->count == 1) rs_scan_take(scan, ',');
    }
    if (status != RS_OK || list_ends(scan)) return status;
    if (out->count <= RS_MOST_COLUMNS) return rs_scan_refuse(scan, "a comma", error);
    return rs_invalid(error, "%s:%lld: more than %d values on one line", scan->lines->path,
                      (long long)scan->lines->number, RS_MOST_COLUMNS);
}
