/* Rank 0 fits a network on arrays of its own and predicts, while the other ranks run a job on a
 * communicator of theirs:
 *
 *     mpirun -np 3 ./example JOB RESULTS
 */
#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>

#include <randsweep/randsweep.h>

enum { SIDE = 20, ROWS = SIDE * SIDE, INPUTS = 2, QUERIES = 3 };

static rs_status fit_and_predict(rs_error *error)
{
    double x[ROWS * INPUTS], y[ROWS];
    for (int64_t row = 0; row < ROWS; row++) {
        int64_t line = row / SIDE, place = row % SIDE;
        double *inputs = &x[row * INPUTS];
        inputs[0] = 0.2 * (double)line;
        inputs[1] = 0.5 * (double)place;
        y[row] = sin(inputs[0]) + 0.1 * inputs[1];
    }
    const char *sets[] = {"M=100", "lambda=2", "loo=true"};
    rs_fit_options options = {
        .inputs = INPUTS,
        .outputs = 1,
        .train = {.x = x, .y = y, .rows = ROWS},
        .sets = sets,
        .set_count = sizeof sets / sizeof *sets,
    };
    const double queries[QUERIES * INPUTS] = {0.5, 1.25, 1.7, 8.1, 3.3, 4.4};
    double predictions[QUERIES];

    rs_model *model;
    rs_status status = rs_model_fit(&model, &options, error);
    if (status == RS_OK) status = rs_model_predict(model, queries, QUERIES, predictions, error);
    if (status == RS_OK) {
        printf("leave-one-out RMSE: %.2g\n", rs_model_metric(model, "rmse_loo"));
        for (int64_t i = 0; i < QUERIES; i++)
            printf("f(%g, %g) = %.6f\n", queries[i * INPUTS], queries[i * INPUTS + 1],
                   predictions[i]);
    }
    rs_model_destroy(model);
    return status;
}

static rs_status run_job(MPI_Comm comm, const char *job, const char *results, rs_error *error)
{
    rs_run_options options = {.job = job, .results = results};
    rs_progress outcome;
    rs_status status = rs_run(comm, &options, &outcome, error);

    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (status == RS_OK && rank == 0)
        printf("%" PRId64 " of %" PRId64 " points done on %d ranks\n", outcome.done, outcome.points,
               size);
    return status;
}

int main(int argc, char **argv)
{
    int granted, rank, size;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &part);

    rs_error error = {"usage: mpirun -np 3 example JOB RESULTS"};
    rs_status status = RS_INVALID;
    if (argc == 3 && size > 1)
        status = rank == 0 ? fit_and_predict(&error) : run_job(part, argv[1], argv[2], &error);

    /* All ranks of a communicator get the same error, so one of them speaks. */
    MPI_Comm_rank(part, &rank);
    if (status != RS_OK && rank == 0) fprintf(stderr, "%s\n", error.message);

    MPI_Comm_free(&part);
    MPI_Finalize();
    return (int)status;
}
