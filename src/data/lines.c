#include "data/lines.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"

enum { CHUNK = 1 << 16 };

static rs_status refill(rs_lines *lines, rs_error *error)
{
    rs_buffer *window = &lines->window;
    if (!lines->marked && lines->next) {
        window->size -= lines->next;
        memmove(window->bytes, window->bytes + lines->next, window->size);
        lines->next = 0;
    }
    /* A long line doubles the request, so scanning it again stays linear. */
    int64_t wanted = rs_max(CHUNK, window->size - lines->next);
    char *room = rs_buffer_extend(window, wanted);
    if (!room) return rs_no_memory(error);
    int64_t got = (int64_t)fread(room, 1, wanted, lines->file);
    room[got] = '\0';
    window->size -= wanted - got;
    lines->drained = got < wanted;
    if (!ferror(lines->file)) return RS_OK;
    return rs_invalid(error, "%s: cannot read the table: %s", lines->path, strerror(errno));
}

static rs_status check_signature(const rs_lines *lines, rs_error *error)
{
    static const struct {
        const char *start, *complaint;
    } signatures[] = {
        {"\xFF\xFE", "UTF-16 text; save it as UTF-8"},
        {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
        {"PK\x03\x04", "a workbook or a zip archive; save the table as CSV"},
        {"\xD0\xCF\x11\xE0", "an Excel workbook; save the table as CSV"},
        {"\x89HDF", "an HDF5 file; save the table as CSV"},
    };
    for (int i = 0; i < RS_COUNT(signatures); i++)
        if (!strncmp(lines->window.bytes, signatures[i].start, strlen(signatures[i].start)))
            return rs_invalid(error, "%s:1: this is %s", lines->path, signatures[i].complaint);
    return RS_OK;
}

rs_status rs_lines_open(rs_lines *lines, const char *path, rs_error *error)
{
    *lines = (rs_lines){.path = path, .file = fopen(path, "rbe")};
    if (!lines->file)
        return rs_invalid(error, "%s: cannot open the table: %s; check the path", path,
                          strerror(errno));
    rs_status status = refill(lines, error);
    if (status != RS_OK) return status;
    if (!strncmp(lines->window.bytes, "\xEF\xBB\xBF", 3)) lines->next = 3;
    return check_signature(lines, error);
}

rs_status rs_lines_next(rs_lines *lines, rs_error *error)
{
    for (;;) {
        const char *start = lines->window.bytes + lines->next;
        int64_t left = lines->window.size - lines->next, size = (int64_t)strcspn(start, "\r\n");
        if (size < left && !start[size])
            return rs_invalid(error,
                              "%s:%lld: holds a zero byte, so it is binary or UTF-16; save the "
                              "table as CSV in UTF-8",
                              lines->path, (long long)lines->number + 1);
        if (size > RS_LONGEST_ROW)
            return rs_invalid(error,
                              "%s:%lld: the line is over %d MB; put each row on its own line",
                              lines->path, (long long)lines->number + 1, RS_LONGEST_ROW_MB);
        if (size + 1 < left || lines->drained) { /* one byte more tells CR from CRLF */
            lines->text = left ? start : NULL;
            lines->size = size;
            lines->number += left > 0;
            if (size < left) size += start[size] == '\r' && start[size + 1] == '\n' ? 2 : 1;
            lines->next += size;
            return RS_OK;
        }
        rs_status status = refill(lines, error);
        if (status != RS_OK) return status;
    }
}

void rs_lines_mark(rs_lines *lines)
{
    lines->marked = true;
    lines->mark = lines->next;
    lines->mark_number = lines->number;
}

void rs_lines_rewind(rs_lines *lines)
{
    lines->next = lines->mark;
    lines->number = lines->mark_number;
}

void rs_lines_unmark(rs_lines *lines)
{
    lines->marked = false;
}

void rs_lines_close(rs_lines *lines)
{
    if (lines->file) fclose(lines->file);
    rs_buffer_release(&lines->window);
    *lines = (rs_lines){0};
}
