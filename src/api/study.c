#include "api/study.h"

#include "api/scan.h"
#include "base/memory.h"
#include "fit/family.h"
#include "sched/queue.h"
#include "solve/blas.h"

static rs_treatment get_point(const void *context, int64_t row, rs_point *point)
{
    const rs_study *study = context;
    rs_sweep_point(study->sweep, row, point);
    if (study->store && rs_store_status(study->store, row) != RS_PENDING) return RS_SKIP;
    if (!study->store && study->finished.count) {
        uint64_t id, setting;
        rs_sweep_ids(study->sweep, row, &id, &setting);
        if (rs_map_get(&study->finished, id) >= 0) return RS_SKIP;
    }
    return study->machine.route == RS_ROUTE_REFERENCE ? RS_APART : RS_TOGETHER;
}

static void get_wanted(const void *context, int64_t row, rs_wanted *wanted)
{
    const rs_study *study = context;
    rs_sweep_point(study->sweep, row, &wanted->point);
    rs_sweep_ids(study->sweep, row, &wanted->id, &wanted->setting);
    wanted->spectrum_key = rs_matrix_key(&wanted->point);
    wanted->spectrum_count = rs_spectrum_length(&wanted->point);
}

void rs_study_note(const rs_study *study, const char *lines)
{
    if (*lines && study->options->on_note) study->options->on_note(study->options->context, lines);
}

rs_status rs_study_load(rs_study *study, const rs_run_options *options, rs_error *error)
{
    static const rs_route routes[] = {[RS_SOLVER_LAPACK] = RS_ROUTE_LAPACK,
                                      [RS_SOLVER_REFERENCE] = RS_ROUTE_REFERENCE,
                                      [RS_SOLVER_SCALAPACK] = RS_ROUTE_SCALAPACK};
    *study = (rs_study){.options = options};
    if (!options->job || (unsigned)options->solver >= (unsigned)RS_COUNT(routes))
        return rs_invalid(error, "the options name no job, or an unknown solver");
    study->machine = (rs_machine){
        .route = routes[options->solver], .rates = rs_rates_nominal, .probe_share = 0.01};
    rs_job job = {.path = options->job, .sets = options->sets, .set_count = options->set_count};
    rs_status status = rs_kernels_choose(&study->machine.kernels, error);
    if (status == RS_OK) status = rs_sweep_load(&study->sweep, &job, error);
    if (status != RS_OK) return status;

    const rs_catalog *catalog = rs_sweep_catalog(study->sweep);
    int64_t count = rs_sweep_count(study->sweep);
    study->points = (rs_points){count, get_point, study, catalog};
    study->contents = (rs_contents){.count = count,
                                    .get = get_wanted,
                                    .context = study,
                                    .texts = &catalog->texts,
                                    .job_text = rs_sweep_text(study->sweep)};
    rs_study_note(study, rs_sweep_notes(study->sweep));
    if (rs_blas_is_crippled())
        rs_study_note(study, "warning: OpenBLAS does not know this processor and runs its slowest "
                             "kernels; set OPENBLAS_CORETYPE=Haswell\n");
    return RS_OK;
}

void rs_study_release(rs_study *study)
{
    rs_sweep_destroy(study->sweep);
    rs_map_release(&study->finished);
    *study = (rs_study){0};
}

static rs_status plan_on(rs_study *study, int ranks, int cores, double memory_bytes,
                         rs_plan_of_work *plan, rs_error *error)
{
    rs_machine *machine = &study->machine;
    study->threads = ranks == 1 ? cores : rs_root_computes(ranks);
    for (;; study->threads /= 2) {
        machine->ranks = ranks;
        machine->workers = ranks - 1 + study->threads;
        machine->memory_bytes = memory_bytes / (ranks == 1 ? study->threads : 1);
        rs_status status = rs_plan_make(plan, &study->points, machine, error);
        if (status != RS_INVALID || study->threads <= 1) return status;
    }
}

static rs_status note_finished(void *finished, int64_t row, const rs_record *record,
                               rs_error *error)
{
    bool ok = record->status == RS_PENDING || rs_map_add(finished, record->id, row) >= 0;
    return ok ? RS_OK : rs_no_memory(error);
}

/* False if the results file has none, or cannot be read. */
static bool find_finished(rs_study *study)
{
    rs_error ignored;
    rs_reader *reader = NULL;
    const char *path = study->options->results;
    if (path && rs_reader_open(&reader, path, &ignored) == RS_OK)
        rs_scan_rows(reader, true, note_finished, &study->finished, &ignored);
    rs_reader_close(reader);
    return study->finished.count > 0;
}

rs_status rs_study_plan(rs_study *study, int ranks, int cores, double memory_bytes,
                        rs_plan_of_work *plan, rs_error *error)
{
    if (study->machine.route == RS_ROUTE_SCALAPACK && ranks < 2)
        return rs_invalid(error, "--solver scalapack needs a team of 2 ranks or more; start the "
                                 "run with mpirun -np 2, or leave the solver to the planner");
    rs_status status = plan_on(study, ranks, cores, memory_bytes, plan, error);
    /* A point that is too large here may have been computed on a larger machine. */
    if (status == RS_INVALID && !study->store && find_finished(study))
        status = plan_on(study, ranks, cores, memory_bytes, plan, error);
    if (status == RS_INVALID) rs_error_prefix(error, "%s: ", study->options->job);
    return status;
}
