/* A tile that reaches past the last column takes that one again, and stores it only once. */
#include "solve/thin.h"

#include "solve/quad.h"

enum { STRIP_ROWS = 512 };

#define TILE static inline __attribute__((always_inline)) void
#define EACH(i, count) _Pragma("GCC unroll 4") for (int64_t i = 0; (i) < (count); (i)++)

TILE add_dots(double alpha, rs_matrix a, rs_matrix b, rs_matrix c)
{
    const double *left[4], *right[3];
    EACH(i, 4) left[i] = rs_at(a, 0, rs_min(i, a.columns - 1));
    EACH(j, 3) right[j] = rs_at(b, 0, rs_min(j, b.columns - 1));
    quad sums[4][3] = {0};
    int64_t row = 0;
    for (; row + 4 <= a.rows; row += 4) EACH(i, 4)
    EACH(j, 3) sums[i][j] += *(const quad *)(left[i] + row) * *(const quad *)(right[j] + row);
    double dots[4][3];
    EACH(i, 4) EACH(j, 3) dots[i][j] = QUAD_SUM(sums[i][j]);
    for (; row < a.rows; row++) EACH(i, 4) EACH(j, 3) dots[i][j] += left[i][row] * right[j][row];
    for (int64_t j = 0; j < rs_min(b.columns, 3); j++)
        for (int64_t i = 0; i < rs_min(a.columns, 4); i++) *rs_at(c, i, j) += alpha * dots[i][j];
}

FOR_EACH_PROCESSOR static void dots(double alpha, rs_matrix a, rs_matrix b, rs_matrix c)
{
    for (int64_t j = 0; j < b.columns; j += 3)
        for (int64_t i = 0; i < a.columns; i += 4)
            add_dots(alpha, rs_columns(a, i, a.columns - i), rs_columns(b, j, b.columns - j),
                     rs_part_of(c, i, j, 4, 3));
}

void rs_thin_dots(double alpha, rs_matrix a, rs_matrix b, rs_matrix c)
{
    for (int64_t row = 0; row < a.rows; row += STRIP_ROWS) {
        int64_t rows = rs_min(STRIP_ROWS, a.rows - row);
        dots(alpha, rs_rows(a, row, rows), rs_rows(b, row, rows), c);
    }
}

/* So many quads of rows, and four columns. */
TILE add_sums(int quads, double alpha, rs_matrix a, rs_matrix b, rs_matrix c)
{
    const double *right[4];
    EACH(j, 4) right[j] = rs_at(b, 0, rs_min(j, b.columns - 1));
    quad sums[3][4] = {0};
    for (int64_t k = 0; k < a.columns; k++)
        EACH(j, 4) EACH(i, quads) sums[i][j] += *(const quad *)rs_at(a, 4 * i, k) * right[j][k];
    EACH(j, 4) if (j < b.columns) EACH(i, quads) * (quad *)rs_at(c, 4 * i, j) += alpha * sums[i][j];
}

FOR_EACH_PROCESSOR static void sums(double alpha, rs_matrix a, rs_matrix b, rs_matrix c)
{
    int64_t row = 0;
    for (; row + 12 <= c.rows; row += 12)
        for (int64_t j = 0; j < c.columns; j += 4)
            add_sums(3, alpha, rs_rows(a, row, 12), rs_columns(b, j, b.columns - j),
                     rs_part_of(c, row, j, 12, 4));
    for (; row + 4 <= c.rows; row += 4)
        for (int64_t j = 0; j < c.columns; j += 4)
            add_sums(1, alpha, rs_rows(a, row, 4), rs_columns(b, j, b.columns - j),
                     rs_part_of(c, row, j, 4, 4));
    for (; row < c.rows; row++) {
        for (int64_t j = 0; j < c.columns; j++) {
            double sum = 0;
            for (int64_t k = 0; k < a.columns; k++) sum += *rs_at(a, row, k) * *rs_at(b, k, j);
            *rs_at(c, row, j) += alpha * sum;
        }
    }
}

void rs_thin_sums(double alpha, rs_matrix a, rs_matrix b, rs_matrix c)
{
    sums(alpha, a, b, c);
}
