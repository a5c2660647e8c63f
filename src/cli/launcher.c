#include "launcher.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

bool cli_launcher_present(void)
{
    static const char *const signs[] = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PMI_ID",
                                        NULL};
    for (const char *const *name = signs; *name; name++)
        if (getenv(*name)) return true;
    /* An interactive shell is a Slurm step too, but of one task. */
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    return tasks && strcmp(tasks, "1") != 0;
}

/* Slurm comes last: an mpirun inside a job may itself have been started by srun. */
cli_launch cli_launch_claimed(void)
{
    static const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"},
                                           {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *rank = getenv(names[i][0]), *size = getenv(names[i][1]);
        if (rank && size)
            return (cli_launch){(int)strtol(rank, NULL, 10), (int)strtol(size, NULL, 10)};
    }
    return (cli_launch){0, 1};
}

void cli_prepare_lone_start(void)
{
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_pml", "ob1", 0);
}

static int width_of(int descriptor)
{
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
    return size.ws_col ? size.ws_col : 80;
}

/* mpirun gives a rank a pipe for standard error and a pseudo-terminal for standard output,
 * wherever its own go. It is the parent of the ranks on its node, so look at its standard error. */
static int width_at_launcher(void)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/2", (long)getppid());
    struct stat mine, parents;
    if (fstat(STDERR_FILENO, &mine) != 0 || !S_ISFIFO(mine.st_mode)) return 0;
    if (stat(path, &parents) != 0 || !S_ISCHR(parents.st_mode)) return 0;
    int descriptor = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return 0;
    int width = width_of(descriptor);
    close(descriptor);
    return width;
}

int cli_terminal_width(bool launched)
{
    const char *kind = getenv("TERM");
    if (kind && !strcmp(kind, "dumb")) return 0;
    if (isatty(STDERR_FILENO)) return width_of(STDERR_FILENO);
    return launched ? width_at_launcher() : 0;
}
