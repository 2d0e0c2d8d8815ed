// Tests rows that stay on their MPI ranks, by adding up fixed-size summaries:
//
//   mpicc many_machines_mpi.c $(pkg-config --cflags --libs samedist) -lm -o many_machines
//   mpirun -n 4 ./many_machines
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "samedist.h"

enum { COLUMNS = 3, PILOT_ROWS = 500 };

static samedist_error error;

static void check(samedist_status status) {
  if (status == SAMEDIST_OK) return;
  fprintf(stderr, "%s\n", error.message);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void *zeros(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) MPI_Abort(MPI_COMM_WORLD, 1);
  return memory;
}

// One rank's consecutive rows of a sample.
typedef struct {
  double *cells;
  uint64_t first, rows, total;
} share;

static samedist_matrix matrix(const double *cells, uint64_t rows) {
  return samedist_row_major(cells, (size_t)rows, COLUMNS);
}

// Rank 0 makes the plan from a pilot of its own, and every rank opens a copy of its bytes.
static void *spread_plan(samedist_saved *saved, samedist_plan *plan) {
  uint64_t length = saved->length;
  MPI_Bcast(&length, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  unsigned char *bytes = zeros((size_t)length, 1);
  if (saved->bytes) memcpy(bytes, saved->bytes, saved->length);
  MPI_Bcast(bytes, (int)length, MPI_BYTE, 0, MPI_COMM_WORLD);
  samedist_saved_free(saved);
  check(samedist_plan_open(plan, bytes, (size_t)length, &error));
  return bytes;
}

// Runs me on x and y or, given `scores` at the rows of x instead of y, fssd. Rank 0 gets the result.
static void test(int rank, const share *x, const share *y, const double *scores, samedist_result *result) {
  samedist_saved saved = {0};
  const samedist_matrix pilot = matrix(x->cells, x->rows < PILOT_ROWS ? x->rows : PILOT_ROWS);
  if (rank == 0)
    check(y ? samedist_plan_two_sample(pilot, x->total, y->total, NULL, &saved, &error)
            : samedist_plan_goodness_of_fit(pilot, x->total, NULL, &saved, &error));
  samedist_plan plan;
  void *plan_bytes = spread_plan(&saved, &plan);

  const size_t length = plan.summary_length;
  const samedist_summary own = {zeros(length, sizeof(double)), length, zeros(plan.scratch_size, 1), plan.scratch_size};
  const samedist_matrix rows = matrix(x->cells, x->rows);
  if (y) {
    check(samedist_summary_add_x(&plan, own, rows, x->first, &error));
    check(samedist_summary_add_y(&plan, own, matrix(y->cells, y->rows), y->first, &error));
  } else {
    check(samedist_summary_add_scored(&plan, own, rows, matrix(scores, x->rows), x->first, &error));
  }

  MPI_Reduce(rank == 0 ? MPI_IN_PLACE : own.numbers, own.numbers, (int)length, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) check(samedist_summary_test(&plan, own.numbers, length, NULL, result, &error));
  free(own.numbers);
  free(own.scratch);
  free(plan_bytes);
}

static double uniform(uint64_t key) {
  key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9u;
  key = (key ^ key >> 27) * 0x94d049bb133111ebu;
  return ((double)((key ^ key >> 31) >> 12) + 0.5) / 0x1p52;
}

// Stands for a simulation: normal rows, of which later ranks hold fewer. A row's values depend only
// on the seed and its place, so every number of ranks has the same sample.
static share simulate(int rank, int ranks, uint64_t total, uint64_t seed, double spread) {
  const uint64_t all = (uint64_t)ranks, left = (uint64_t)(ranks - rank);
  share own = {.rows = total * left * left / (all * all) - total * (left - 1) * (left - 1) / (all * all)};
  // A real program, too, knows only its own count, and gets its place and the total like this.
  MPI_Scan(&own.rows, &own.first, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  own.first -= own.rows;
  MPI_Allreduce(&own.rows, &own.total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);

  own.cells = zeros((size_t)own.rows * COLUMNS, sizeof(double));
  for (uint64_t cell = 0; cell < own.rows * COLUMNS; cell++) {
    const uint64_t key = ((seed << 40) + own.first * COLUMNS + cell + 1) * 0x9e3779b97f4a7c15u;
    own.cells[cell] = spread * sqrt(-2 * log(uniform(key))) * cos(6.283185307179586 * uniform(~key));
  }
  return own;
}

// Arguments: the standard deviation of X (Y's and the model's is 1), and a number of repeats.
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const double spread = argc > 1 ? atof(argv[1]) : 1.1;
  const uint64_t repeats = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;

  samedist_result result = {.size = sizeof result};
  for (uint64_t repeat = 0; repeat < repeats; repeat++) {
    const share x = simulate(rank, ranks, 6000, 2 * repeat, spread);
    const share y = simulate(rank, ranks, 2500, 2 * repeat + 1, 1);
    double *scores = zeros((size_t)x.rows * COLUMNS, sizeof(double));
    for (uint64_t cell = 0; cell < x.rows * COLUMNS; cell++) scores[cell] = -x.cells[cell];

    for (int against_y = 1; against_y >= 0; against_y--) {
      test(rank, &x, against_y ? &y : NULL, scores, &result);
      if (rank == 0)
        printf("%s statistic %.10g p %.3f: %s\n", result.method_name, result.statistic, result.p_value, result.verdict);
    }
    free(scores);
    free(x.cells);
    free(y.cells);
  }
  samedist_result_free(&result);
  MPI_Finalize();
  return 0;
}
