/* Runs the real planner and queue for clusters that are not there; see docs/scaling.md. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cluster.h"
#include "solve/blas.h"

#define USAGE "usage: simulation measured|modelled JOB [LEAST_SHARE_OF_IDEAL]"
#define MEMORY_BYTES 4e9 /* a rank */

enum { SAMPLES = 3 };

static rs_plan_of_work plan_for(rs_study *study, int ranks, double memory_bytes)
{
    rs_plan_of_work plan;
    rs_error error;
    require(rs_study_plan(study, ranks, 1, memory_bytes, &plan, &error) == RS_OK, error.message);
    return plan;
}

/* On one rank with memory enough, where nothing is repeated and no team formed. It probes no more
 * than the plan for so many workers does, so that both make the same estimates. */
static double serial_seconds(rs_study *study, costs *times, int workers)
{
    double probe_share = study->machine.probe_share, seconds = 0;
    study->machine.probe_share /= workers;
    rs_plan_of_work plan = plan_for(study, 1, 1e13);
    study->machine.probe_share = probe_share;
    for (int64_t i = 0; i < plan.piece_count; i++)
        seconds += costs_seconds(times, &plan, &plan.pieces[i]);
    rs_plan_release(&plan);
    return seconds;
}

/* Returns the efficiency as a share of the ideal. */
static double simulate(rs_study *study, costs *times, int workers)
{
    double serial = serial_seconds(study, times, workers), start = rs_clock_now();
    rs_plan_of_work plan = plan_for(study, workers + 1, MEMORY_BYTES);
    double planning = rs_clock_now() - start;
    cluster_run run = cluster_simulate(&plan, workers + 1, times);
    double longest = costs_longest_point(times, &plan), fair = serial / workers;
    double efficiency = fair / run.wall_seconds, ideal = fair / fmax(fair, longest);
    printf("%7d %9.0f %8" PRId64 " %5d %9.2f %9.1f%% %6.1f%% %8.2f %6.2fx %5.1f%% %6.1f%% %8.2f %9.2f\n",
           workers, serial, plan.piece_count, plan.pieces->ranks, run.wall_seconds, 100 * efficiency,
           100 * ideal, longest, run.core_seconds / serial,
           100 * run.core_seconds / (workers * run.wall_seconds),
           100 * run.serving_seconds / run.wall_seconds, planning, plan.wall_seconds);
    fflush(stdout);
    rs_plan_release(&plan);
    return efficiency / ideal;
}

int main(int argc, char **argv)
{
    require(argc == 3 || argc == 4, USAGE);
    bool measured = strcmp(argv[1], "measured") == 0;
    char *rest = NULL;
    double least = argc == 4 ? strtod(argv[3], &rest) : 0;
    require((measured || strcmp(argv[1], "modelled") == 0) && !(rest && *rest), USAGE);

    rs_blas_set_threads(1);
    rs_run_options options = {.job = argv[2]};
    rs_study study;
    rs_error error;
    require(rs_study_load(&study, &options, &error) == RS_OK, error.message);
    costs times = {.study = &study, .samples = measured ? SAMPLES : 0};
    double worst = INFINITY;

    static const int sizes[] = {64, 1024, 4096};
    puts("workers  one rank   pieces  team   seconds efficiency   ideal  longest    work   busy  rank 0 "
         "planning  forecast");
    for (int i = 0; i < RS_COUNT(sizes); i++)
        worst = fmin(worst, simulate(&study, &times, sizes[i]));
    rs_map_release(&times.timed);
    rs_study_release(&study);
    require(worst >= least, "the efficiency is too far below the ideal");
    return 0;
}
