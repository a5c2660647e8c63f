/* Preloaded into the program, this logs its calls on the files of one folder, and spoils one.
 *
 * INJECT_FOLDER      the folder
 * INJECT_LOG         a file that gets a line a call: name, offset, size, whether spoilt, path
 * INJECT_AT          the number of the call to spoil, from 1
 * INJECT_ERRNO       how it fails; without this, the process is killed
 * INJECT_READS       if 1, reads are the calls that count; else those that change or lock a file
 * INJECT_LOCK_ERRNO  how all locks fail
 * INJECT_PAUSE_US    how long each call takes, as on a slow disk
 *
 * A spoilt write puts down all but its last byte. A failed sync undoes all writes since the last
 * good one, as when the kernel drops the pages that it could not store. */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct unsynced {
    struct unsynced *earlier;
    int descriptor;
    off_t offset;
    size_t size;
    char old_bytes[];
} unsynced;

static atomic_long calls;
static unsynced *latest; /* the program writes its files from one thread at a time */

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static bool is_watched(const char *path)
{
    const char *folder = getenv("INJECT_FOLDER");
    size_t size = folder ? strlen(folder) : 0;
    return size && !strncmp(path, folder, size) && (!path[size] || path[size] == '/');
}

typedef struct {
    char text[PATH_MAX];
} file_name;

static file_name name_of(int descriptor)
{
    char link[64];
    file_name name = {""};
    int saved = errno;
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, name.text, sizeof name.text - 1) < 0) errno = saved;
    return name;
}

/* Counts and logs a call. True if it is the one to spoil. */
static bool is_due(const char *call, const char *path, off_t offset, size_t size)
{
    if (!is_watched(path) || setting("INJECT_READS") != !strcmp(call, "read")) return false;
    bool due = ++calls == setting("INJECT_AT");
    const char *log = getenv("INJECT_LOG");
    FILE *out = log ? fopen(log, "ae") : NULL;
    if (out) {
        fprintf(out, "%s %ld %zu %d %s\n", call, (long)offset, size, due, path);
        fclose(out);
    }
    useconds_t pause = (useconds_t)setting("INJECT_PAUSE_US");
    if (pause) usleep(pause);
    return due;
}

static int spoil(void)
{
    int code = (int)setting("INJECT_ERRNO");
    if (!code) raise(SIGKILL);
    errno = code;
    return -1;
}

static void remember(int descriptor, off_t offset, size_t size)
{
    unsynced *change = calloc(1, sizeof *change + size);
    if (!change) abort();
    *change = (unsynced){latest, descriptor, offset, size};
    syscall(SYS_pread64, descriptor, change->old_bytes, size, offset);
    latest = change;
}

static void forget(int descriptor, bool undo)
{
    for (unsynced **link = &latest; *link;) {
        unsynced *change = *link;
        if (change->descriptor != descriptor) {
            link = &change->earlier;
            continue;
        }
        if (undo)
            syscall(SYS_pwrite64, descriptor, change->old_bytes, change->size, change->offset);
        *link = change->earlier;
        free(change);
    }
}

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset)
{
    file_name name = name_of(descriptor);
    if (is_watched(name.text)) remember(descriptor, offset, size);
    bool due = is_due("write", name.text, offset, size);
    ssize_t put = syscall(SYS_pwrite64, descriptor, bytes, size - (due && size), offset);
    return due ? spoil() : put;
}

ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset)
{
    if (is_due("read", name_of(descriptor).text, offset, size)) return spoil();
    return syscall(SYS_pread64, descriptor, bytes, size, offset);
}

/* No test cuts the power, so nothing needs to reach the disk. */
int fsync(int descriptor)
{
    bool due = is_due("sync", name_of(descriptor).text, 0, 0);
    forget(descriptor, due && setting("INJECT_ERRNO"));
    return due ? spoil() : 0;
}

int ftruncate(int descriptor, off_t size)
{
    if (is_due("truncate", name_of(descriptor).text, size, 0)) return spoil();
    return (int)syscall(SYS_ftruncate, descriptor, size);
}

int rename(const char *from, const char *to)
{
    if (is_due("rename", to, 0, 0)) return spoil();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int close(int descriptor)
{
    file_name name = name_of(descriptor);
    bool written = is_watched(name.text) && !strstr(name.text, ".lock") &&
                   (syscall(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    if (is_watched(name.text)) forget(descriptor, false);
    int result = (int)syscall(SYS_close, descriptor);
    return written && is_due("close", name.text, 0, 0) ? spoil() : result;
}

static bool lock_fails(int descriptor)
{
    file_name name = name_of(descriptor);
    if (is_due("lock", name.text, 0, 0)) return spoil() < 0;
    int code = is_watched(name.text) ? (int)setting("INJECT_LOCK_ERRNO") : 0;
    if (code) errno = code;
    return code != 0;
}

int flock(int descriptor, int operation)
{
    return lock_fails(descriptor) ? -1 : (int)syscall(SYS_flock, descriptor, operation);
}

int fcntl(int descriptor, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    bool locks = command == F_OFD_SETLK || command == F_OFD_GETLK || command == F_SETLK;
    if (locks && lock_fails(descriptor)) return -1;
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
}

int fdatasync(int descriptor) __attribute__((alias("fsync")));
int fcntl64(int descriptor, int command, ...) __attribute__((alias("fcntl")));
int ftruncate64(int descriptor, off64_t size) __attribute__((alias("ftruncate")));
ssize_t pread64(int descriptor, void *bytes, size_t size, off64_t offset)
    __attribute__((alias("pread")));
ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t offset)
    __attribute__((alias("pwrite")));
