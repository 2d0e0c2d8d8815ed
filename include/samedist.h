// samedist: two-sample, goodness-of-fit and independence tests.
//
// Rules for every function:
// - It returns a status, and describes a failure in `error`, which may be NULL. No other pointer may
//   be NULL unless its comment says so, or its count is 0.
// - What you pass is borrowed until the call returns, unless its comment says otherwise. It must not
//   change meanwhile, and buffers that the call writes must not overlap any other argument.
// - You own the structs. The library owns what a result points to until you free the result, so do
//   not free a result and also a copy of it. Free a handle only with the function named beside it.
// - A struct that starts with `size` may grow at its end in later releases, and works with an older
//   or a newer library. So may the items of a list that comes with their size. Other structs never
//   change, and no layout depends on a cargo feature.
// - Texts are UTF-8 and end in NUL. Rows and columns are counted from 0.
// - There is no global state, printing or signal handling. Any threads may call at once, and may
//   share whatever the calls take as const.
//
// The tests, and all else that allocates, need the cargo feature `alloc` or `std`.

#ifndef SAMEDIST_H
#define SAMEDIST_H

// Made from src/ffi by tools/header.sh. Do not edit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stands for a count or an index that is absent.
#define SAMEDIST_NONE SIZE_MAX

// A pointer to one of a list of `type` whose items lie `size` bytes apart. `list[index]` is the same
// item unless the library is older than this header, when the fields past `size` are absent too.
#define SAMEDIST_ITEM(type, list, size, index) \
  ((const type *)(const void *)((const char *)(list) + (size) * (index)))

// Leaves a number in the options to the method. It is not NaN, so that a stray NaN is an error.
#define SAMEDIST_UNSET -1e308

// The level for assertions in test suites, at which a correct program all but never fails.
#define SAMEDIST_ASSERTION_ALPHA 1e-4

// What a call returns. Later releases may add values; all but `SAMEDIST_OK` are failures.
enum samedist_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call did its job.
  SAMEDIST_OK = 0,
  // A pointer is NULL, or an option is out of range or does not suit the method.
  SAMEDIST_BAD_ARGUMENT = 1,
  // Row or column counts do not fit together.
  SAMEDIST_BAD_SHAPE = 2,
  // A cell holds a value that the method cannot use.
  SAMEDIST_BAD_VALUE = 3,
  // There are too few rows, blocks or clusters.
  SAMEDIST_TOO_FEW_ROWS = 4,
  // The job is past a stated limit, or past the memory limit.
  SAMEDIST_PAST_LIMIT = 5,
  // The allocator refused a buffer.
  SAMEDIST_OUT_OF_MEMORY = 6,
  // Training diverged, or a computation left the range of floating point.
  SAMEDIST_NUMERICAL = 7,
  // The progress callback asked to stop.
  SAMEDIST_CANCELLED = 8,
  // Saved bytes end early.
  SAMEDIST_TRUNCATED = 9,
  // Saved bytes were altered, or are not what the call expects.
  SAMEDIST_CORRUPT = 10,
  // A pointer is not aligned as it must be.
  SAMEDIST_MISALIGNED = 11,
  // Saved bytes, or an option that is set, come from a newer release.
  SAMEDIST_NEWER_VERSION = 12,
  // A buffer lent by the caller is too small.
  SAMEDIST_BUFFER_TOO_SMALL = 13,
  // Two things that must come from the same set-up do not.
  SAMEDIST_MISMATCH = 14,
  // A fault in the library, which was caught.
  SAMEDIST_INTERNAL = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_status samedist_status;
#else
typedef int32_t samedist_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The part of a test that is running.
enum samedist_stage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Checking, coding and scaling the rows.
  SAMEDIST_STAGE_PREPARING = 0,
  // Fitting a network, locations, a bandwidth or a mixture.
  SAMEDIST_STAGE_TRAINING = 1,
  // Computing the statistic and its null distribution.
  SAMEDIST_STAGE_RESAMPLING = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_stage samedist_stage;
#else
typedef uint32_t samedist_stage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the witness says at a location.
enum samedist_meaning
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SAMEDIST_MEANING_MORE_X = 0,
  SAMEDIST_MEANING_MORE_Y = 1,
  // The model has more mass here than the sample.
  SAMEDIST_MEANING_TOO_MUCH_MASS = 2,
  SAMEDIST_MEANING_TOO_LITTLE_MASS = 3,
  // Along one column, the model's density climbs faster, or falls slower, than the sample's.
  SAMEDIST_MEANING_SLOPE_TOO_HIGH = 4,
  SAMEDIST_MEANING_SLOPE_TOO_LOW = 5,
  // These values of X and Y occur together more often than independence predicts.
  SAMEDIST_MEANING_OFTEN_TOGETHER = 6,
  SAMEDIST_MEANING_SELDOM_TOGETHER = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_meaning samedist_meaning;
#else
typedef uint32_t samedist_meaning;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a column was read.
enum samedist_reading
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SAMEDIST_READING_NUMERIC = 0,
  SAMEDIST_READING_CATEGORICAL = 1,
  // Left out, since it never changes.
  SAMEDIST_READING_CONSTANT = 2,
  // Left out, since nearly every row has a label of its own.
  SAMEDIST_READING_IDENTIFIER = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_reading samedist_reading;
#else
typedef uint32_t samedist_reading;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a column of Y differs from the same column of X, how a sample differs from its model, or how
// two variables depend on each other.
enum samedist_change
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No change was found, or the method does not look for one.
  SAMEDIST_CHANGE_NONE = 0,
  SAMEDIST_CHANGE_HIGHER = 1,
  SAMEDIST_CHANGE_LOWER = 2,
  SAMEDIST_CHANGE_WIDER = 3,
  SAMEDIST_CHANGE_NARROWER = 4,
  SAMEDIST_CHANGE_SHAPE = 5,
  SAMEDIST_CHANGE_MORE_MISSING = 6,
  SAMEDIST_CHANGE_LESS_MISSING = 7,
  // Its categories occur in other proportions.
  SAMEDIST_CHANGE_FREQUENCIES = 8,
  // The sample is higher than the model.
  SAMEDIST_CHANGE_TOO_HIGH = 9,
  SAMEDIST_CHANGE_TOO_LOW = 10,
  SAMEDIST_CHANGE_TOO_WIDE = 11,
  SAMEDIST_CHANGE_TOO_NARROW = 12,
  // The sample has more far values than the model.
  SAMEDIST_CHANGE_HEAVY_TAILS = 13,
  SAMEDIST_CHANGE_LIGHT_TAILS = 14,
  // The sample stops where the model goes on.
  SAMEDIST_CHANGE_CUT_OFF = 15,
  // The sample has values that the model all but rules out.
  SAMEDIST_CHANGE_OUT_OF_RANGE = 16,
  SAMEDIST_CHANGE_WRONG_SHAPE = 17,
  // Two columns go together more, or against each other less, than in the model.
  SAMEDIST_CHANGE_CORRELATION_TOO_HIGH = 18,
  SAMEDIST_CHANGE_CORRELATION_TOO_LOW = 19,
  // Two columns are related in another way than in the model.
  SAMEDIST_CHANGE_WRONG_RELATION = 20,
  // One variable rises with the other.
  SAMEDIST_CHANGE_RISES = 21,
  SAMEDIST_CHANGE_FALLS = 22,
  // The spread of one changes with the other.
  SAMEDIST_CHANGE_SPREAD = 23,
  // They depend on each other in some other way.
  SAMEDIST_CHANGE_RELATED = 24,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_change samedist_change;
#else
typedef uint32_t samedist_change;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kind of a note.
enum samedist_note_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The test could not have rejected.
  SAMEDIST_NOTE_ALPHA_OUT_OF_REACH = 0,
  // The p-value comes from a limiting distribution.
  SAMEDIST_NOTE_ASYMPTOTIC = 1,
  // The optimiser could not improve on its starting point.
  SAMEDIST_NOTE_NO_PROGRESS = 2,
  // Resampling stopped once p could not be small.
  SAMEDIST_NOTE_STOPPED_EARLY = 3,
  // The model came from the caller, and may have been fitted to these rows.
  SAMEDIST_NOTE_MODEL_TAKEN_AS_FIXED = 4,
  // The order of the rows shows memory, which was allowed for. The level is approximate.
  SAMEDIST_NOTE_TAKEN_AS_SERIES = 5,
  // The rows look sorted, and were taken to be independent.
  SAMEDIST_NOTE_TAKEN_AS_SORTED = 6,
  // The rows depend on each other as the caller said, or repeat. The level is approximate.
  SAMEDIST_NOTE_APPROXIMATE = 7,
  // Nothing was found in a series, and the same rows taken as independent might reject.
  SAMEDIST_NOTE_SAFE_READING = 8,
  // Dependent rows cannot be relabelled, so `refit` gave way to held-out rows.
  SAMEDIST_NOTE_NOT_REFITTED = 9,
  // The scores look like those of the model with the wrong sign.
  SAMEDIST_NOTE_SCORES_REVERSED = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_note_kind samedist_note_kind;
#else
typedef uint32_t samedist_note_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where the distance lies, against the tolerance.
enum samedist_tolerance
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The rows do not show, or there is no tolerance.
  SAMEDIST_TOLERANCE_UNDECIDED = 0,
  SAMEDIST_TOLERANCE_WITHIN = 1,
  SAMEDIST_TOLERANCE_BEYOND = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_tolerance samedist_tolerance;
#else
typedef uint32_t samedist_tolerance;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a build or a test suite should make of a result.
enum samedist_check
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The test rejected or, with a tolerance, did not show the distance to be within it. An empty
  // result has this too.
  SAMEDIST_CHECK_FAILED = 0,
  SAMEDIST_CHECK_PASSED = 1,
  // The test could not have rejected, so it shows nothing.
  SAMEDIST_CHECK_POWERLESS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum samedist_check samedist_check;
#else
typedef uint32_t samedist_check;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a matrix's cells.
typedef enum samedist_number {
  // `double`
  SAMEDIST_F64 = 0,
  // `float`
  SAMEDIST_F32 = 1,
} samedist_number;

// What a column holds.
typedef enum samedist_kind {
  SAMEDIST_KIND_NUMBERS = 0,
  // Categories. A cell is the index of its label, from 0.
  SAMEDIST_KIND_LABELS = 1,
  // Dates or timestamps, as seconds since 1970.
  SAMEDIST_KIND_TIMES = 2,
  // Lengths of time, in seconds.
  SAMEDIST_KIND_DURATIONS = 3,
  // Readings of a clock, as seconds since midnight.
  SAMEDIST_KIND_TIMES_OF_DAY = 4,
  // Lists or the like, whose type is named as the unit. It is an error to use the column.
  SAMEDIST_KIND_UNREADABLE = 5,
} samedist_kind;

// How the tables of a frame go together.
typedef enum samedist_arrangement {
  // One table, samples with the same columns, or the groups of one table that `by` names.
  SAMEDIST_STACKED = 0,
  // Two variables whose rows pair up.
  SAMEDIST_SIDE_BY_SIDE = 1,
} samedist_arrangement;

// A test, for the calls that choose one at run time. Each of those calls takes `SAMEDIST_AUTO` for
// its own question's default. A result and `samedist_memory_bound` tell the three apart.
typedef enum samedist_method {
  SAMEDIST_AUTO = 0,
  SAMEDIST_LOGIT = 1,
  SAMEDIST_ACCURACY = 2,
  SAMEDIST_MMD = 3,
  SAMEDIST_ENERGY = 4,
  SAMEDIST_UME = 5,
  SAMEDIST_ME = 6,
  SAMEDIST_FSSD = 7,
  SAMEDIST_KSD = 8,
  SAMEDIST_LKS = 9,
  SAMEDIST_NFSIC = 10,
  SAMEDIST_FSIC = 11,
  SAMEDIST_HSIC = 12,
  SAMEDIST_FIT_AUTO = 13,
  SAMEDIST_INDEPENDENCE_AUTO = 14,
} samedist_method;

// What a test asks of the data.
typedef enum samedist_question {
  SAMEDIST_QUESTION_TWO_SAMPLE = 0,
  SAMEDIST_QUESTION_GOODNESS_OF_FIT = 1,
  SAMEDIST_QUESTION_INDEPENDENCE = 2,
} samedist_question;

// What takes options.
typedef enum samedist_job {
  // A test, through `samedist_options`.
  SAMEDIST_JOB_TEST = 0,
  // A calibration, through `samedist_calibration`.
  SAMEDIST_JOB_CALIBRATION = 1,
  // The making of a frame, through `samedist_options`.
  SAMEDIST_JOB_FRAME = 2,
} samedist_job;

// How columns are scaled. They are always centred.
typedef enum samedist_scale {
  // Each is divided by a robust standard deviation of the pooled rows.
  SAMEDIST_SCALE_POOLED = 0,
  // They keep their units.
  SAMEDIST_SCALE_NONE = 1,
} samedist_scale;

// Where the null distribution comes from.
typedef enum samedist_null {
  // Permutations, or the wild bootstrap for a model. This holds its level in small samples.
  SAMEDIST_NULL_RESAMPLED = 0,
  // The published limit, which is right only in large samples.
  SAMEDIST_NULL_ASYMPTOTIC = 1,
} samedist_null;

// How a bandwidth that is not given is chosen.
typedef enum samedist_bandwidth {
  // The method's own choice.
  SAMEDIST_BANDWIDTH_AUTO = 0,
  // The median of the non-zero distances between rows.
  SAMEDIST_BANDWIDTH_MEDIAN = 1,
  // Learned on a training part of the rows, which the test then leaves out.
  SAMEDIST_BANDWIDTH_TRAINED = 2,
} samedist_bandwidth;

// The kernel of ksd and lks.
typedef enum samedist_kernel {
  // The inverse multiquadric for ksd, and the Gaussian for lks.
  SAMEDIST_KERNEL_AUTO = 0,
  SAMEDIST_KERNEL_GAUSSIAN = 1,
  // The inverse multiquadric.
  SAMEDIST_KERNEL_IMQ = 2,
} samedist_kernel;

// How a column differs from the reference. Later releases may add values.
typedef enum samedist_movement {
  // Its values are higher.
  SAMEDIST_MOVED_HIGHER = 0,
  // Its values are lower.
  SAMEDIST_MOVED_LOWER = 1,
  // Its values are noisier.
  SAMEDIST_MOVED_WIDER = 2,
  // Its values are quieter.
  SAMEDIST_MOVED_NARROWER = 3,
  // More of its cells are missing.
  SAMEDIST_MOVED_MORE_MISSING = 4,
  // Fewer of its cells are missing.
  SAMEDIST_MOVED_LESS_MISSING = 5,
  // Its categories occur in other proportions, or new ones occur.
  SAMEDIST_MOVED_FREQUENCIES = 6,
  // It leapt away for a row or two, and came back.
  SAMEDIST_MOVED_SPIKE = 7,
  // It repeats one value.
  SAMEDIST_MOVED_STUCK = 8,
  // All its cells are missing.
  SAMEDIST_MOVED_DEAD = 9,
  // It keeps meeting the same highest or lowest value.
  SAMEDIST_MOVED_SATURATED = 10,
  // Its values are nothing like the reference's, as an error code such as -999 is.
  SAMEDIST_MOVED_OUT_OF_RANGE = 11,
  // It swings faster or slower.
  SAMEDIST_MOVED_PITCH = 12,
  // Its cycle has stopped, or nearly.
  SAMEDIST_MOVED_CYCLE_STOPPED = 13,
  // It no longer goes with other columns as it did. They are listed too.
  SAMEDIST_MOVED_RELATION = 14,
} samedist_movement;

// How a column behaved in the reference, apart from any cycle. Later releases may add values.
typedef enum samedist_behaviour {
  // The column is not watched, or the model is of format 1. All else that is said of it is 0.
  SAMEDIST_LEARNED_NOTHING = 0,
  // It returns to one level, so a slow drift from that is a change.
  SAMEDIST_LEARNED_STEADY = 1,
  // It has no level that it returns to, so it is judged mostly by how it moves.
  SAMEDIST_LEARNED_WANDERING = 2,
  // It never changed, so any other value is a change.
  SAMEDIST_LEARNED_CONSTANT = 3,
  // It holds categories.
  SAMEDIST_LEARNED_LABELS = 4,
  // Every cell was missing.
  SAMEDIST_LEARNED_EMPTY = 5,
  // It climbs or falls at a pace of its own, so it is judged only by how it moves.
  SAMEDIST_LEARNED_TRENDING = 6,
} samedist_behaviour;

// A family of vector instructions.
typedef enum samedist_instruction_set {
  // The widest that the processor has.
  SAMEDIST_INSTRUCTIONS_BEST = 0,
  SAMEDIST_INSTRUCTIONS_PORTABLE = 1,
  SAMEDIST_INSTRUCTIONS_NEON = 2,
  SAMEDIST_INSTRUCTIONS_AVX2 = 3,
  SAMEDIST_INSTRUCTIONS_AVX512 = 4,
} samedist_instruction_set;

// The memory behind a frame's pointers.
typedef struct samedist_frame_storage samedist_frame_storage;

// The memory behind a result's pointers.
typedef struct samedist_storage samedist_storage;

// A function of a row that says where the difference lies. Any number of threads may share one.
typedef struct samedist_witness samedist_witness;

// Observations in rows and variables in columns, borrowed for one call. NaN means missing.
// Cell (i, j) is `data[i * row_stride + j * column_stride]`; a stride may be 0 or negative.
typedef struct samedist_matrix {
  // Cell (0, 0).
  const void *data;
  // The number of observations.
  size_t rows;
  // The number of variables.
  size_t columns;
  // The step to the next row, in cells.
  ptrdiff_t row_stride;
  // The step to the next column, in cells.
  ptrdiff_t column_stride;
  // A `samedist_number`.
  uint32_t number;
} samedist_matrix;

// Receives the cause of a failure. Start it as `{0}`. A call that succeeds empties it.
typedef struct samedist_error {
  // Set by the caller: the number of the first row and column. 0 in C; 1 in R and Julia.
  size_t first_index;
  // The row at fault, counted from `first_index`, or `SAMEDIST_NONE`.
  size_t row;
  // The column at fault, counted from `first_index`, or `SAMEDIST_NONE`.
  size_t column;
  // The argument or option at fault, or "".
  char argument[32];
  // The place and the cause, in words.
  char message[256];
} samedist_error;

// What a column is called and what its numbers mean.
typedef struct samedist_column {
  // The name, which saved witnesses and monitors keep, or NULL.
  const char *name;
  // NULL for measurements. For categories, their labels; a cell holds a label's index, from 0.
  const char *const *levels;
  // The number of labels.
  size_t level_count;
} samedist_column;

// Hears that `done` of at most `total` steps of a stage are finished. A test may pass through a
// stage more than once. Returning anything but 0 cancels the call. It runs on the calling thread
// only, and must return: no `longjmp` and no exception.
typedef int (*samedist_progress)(void *context, samedist_stage stage, size_t done, size_t total);

// An option by name. It overrides any field of that name, and any earlier setting. A build without
// `std` takes these only with the cargo feature `named-options`.
typedef struct samedist_setting {
  // A name that `samedist_option_describe` lists, such as "alpha".
  const char *name;
  // A number with a decimal point (print it with "%.17g"), "true" or "false", one of the
  // option's words, or whole numbers joined by commas.
  const char *value;
} samedist_setting;

// The values that a model can give in one column, both ends included.
typedef struct samedist_bounds {
  // The column, from 0.
  size_t column;
  // Its least value, or `-INFINITY`.
  double low;
  // Its greatest value, or `INFINITY`.
  double high;
} samedist_bounds;

// The options of a test. Start them with `samedist_options_init`, or pass NULL for the defaults.
// An option that the method would ignore is an error, unless it has its default value.
typedef struct samedist_options {
  // The struct's size in bytes.
  size_t size;
  // Threads to use. The result does not depend on it.
  size_t threads;
  // Decides every random choice.
  uint64_t seed;
  // The level: the share of true null hypotheses that may be rejected.
  double alpha;
  // Bytes that the call may allocate; see `samedist_memory_bound`.
  uint64_t memory_limit;
  // Permutations or other draws from the null, or `SAMEDIST_NONE` for as many as alpha needs.
  size_t resamples;
  // Each column's name and kind, or NULL for unnamed numbers. In an independence test, the
  // columns of X and then those of Y.
  const struct samedist_column *columns;
  // The length of `columns`.
  size_t column_count;
  // NULL, or a number for each row, sample after sample. Rows with the same number, in the same
  // sample, are one patient, device or other unit.
  const uint64_t *clusters;
  // The length of `clusters`.
  size_t cluster_count;
  // For a time series or an MCMC chain, the rows that it remembers at least; 1 for independent
  // rows; or `SAMEDIST_NONE`, to go by what the rows show.
  size_t block_length;
  // Not 0 for a time series or chain, even if the rows do not look like one.
  uint32_t automatic_blocks;
  // A `samedist_scale`.
  uint32_t scale;
  // A `samedist_null`.
  uint32_t null;
  // A `samedist_kernel`.
  uint32_t kernel;
  // A `samedist_bandwidth`: how to choose `bandwidth` if it is unset.
  uint32_t bandwidth_rule;
  // A `samedist_bandwidth`: how to choose `y_bandwidth` if it is unset.
  uint32_t y_bandwidth_rule;
  // The kernel's bandwidth (that of X, in an independence test), or `SAMEDIST_UNSET`.
  double bandwidth;
  // The bandwidth of Y in an independence test, or `SAMEDIST_UNSET`.
  double y_bandwidth;
  // Added to the feature covariance of me and nfsic, or `SAMEDIST_UNSET`.
  double ridge;
  // The share of rows to train on, or `SAMEDIST_UNSET`.
  double training_share;
  // Given test locations, in the data's units. For an independence test, each row holds the
  // columns of X and then those of Y. By default there are no rows, columns or data.
  struct samedist_matrix locations;
  // How many locations to learn or draw, or `SAMEDIST_NONE` for the method's own number.
  size_t location_count;
  // Not 0 to draw the locations at random, instead of learning them.
  uint32_t random_locations;
  // Not 0 for logit to train on all rows, and again for each permutation.
  uint32_t refit;
  // The width of each of the network's hidden layers, or NULL for the default ones.
  const uint32_t *hidden;
  // The length of `hidden`.
  size_t hidden_count;
  // The network's passes over the training rows.
  size_t epochs;
  // Rows in each of its steps.
  size_t batch;
  // Adam's step size.
  double learning_rate;
  // Height, width and channels, to read each row as an image (cargo feature `conv`), or zeros.
  size_t image[3];
  // A `samedist_instruction_set`: the widest to use, if the processor has it.
  uint32_t instruction_set;
  // Passed to `progress`.
  void *progress_context;
  // Hears of progress and can cancel, or NULL.
  samedist_progress progress;
  // NULL or, if two samples were taken from one table, whether each of their rows went to Y, in the
  // table's order. Where those labels lie at random, permutations are exact whatever the rows are.
  const bool *interleaving;
  // The length of `interleaving`.
  size_t interleaving_count;
  // Options by name, or NULL. An option that has no field here is set only in this way.
  const struct samedist_setting *settings;
  // The length of `settings`.
  size_t setting_count;
  // For the default test of a model's scores: where the model ends, or NULL. A row outside its
  // bounds is misfit, and its score may be NaN.
  const struct samedist_bounds *bounds;
  // The length of `bounds`.
  size_t bounds_count;
  // NULL, or a number for each row, sample after sample. Rows with the same one are a pair, or a
  // matched set. If row i of each sample goes with row i of the others, set "paired" by name instead.
  const uint64_t *pairs;
  // The length of `pairs`.
  size_t pair_count;
  // Each row's weight, sample after sample, or NULL for equal ones. Only their ratios within a sample
  // count, and a row with weight 0 is left out.
  const double *weights;
  // The length of `weights`.
  size_t weight_count;
  // Columns to hold fixed, with a row for each row of the test, sample after sample. NaN is a value
  // of its own. By default there are no rows, columns or data.
  struct samedist_matrix given;
  // The name and kind of each column of `given`, or NULL for unnamed numbers.
  const struct samedist_column *given_columns;
  // The length of `given_columns`.
  size_t given_column_count;
} samedist_options;

// The description of an option. Start it as `{.size = sizeof description}`.
typedef struct samedist_option_description {
  // The struct's size in bytes.
  size_t size;
  // The name that a `samedist_setting` gives, or "" past the last option.
  char name[32];
  // The type: "flag", "choice", "count", "seed", "bytes", "number", "list", "shape" or "text".
  char kind[16];
  // The words that it takes, beside any values of its type, joined by commas.
  char words[128];
  // The default, or "" if the method or the rows decide.
  char default_value[32];
  // A line of help, if the build takes options by name.
  char help[256];
} samedist_option_description;

// A test location.
typedef struct samedist_location {
  // The witness there, on the tested rows.
  double witness;
  // The witness squared over its variance: far above 1 where something differs.
  double score;
  // Its coordinates in the caller's units, one for each of the result's columns. A category is a
  // level's index, and an identifier is NaN.
  const double *point;
  // The column that the meaning is about, from 0, or `SAMEDIST_NONE`.
  size_t column;
  // The meaning in words. Where there is a column, its name should follow.
  const char *meaning_text;
  // What the witness says there.
  samedist_meaning meaning;
} samedist_location;

// One of the caller's columns.
typedef struct samedist_column_report {
  // How it was read.
  samedist_reading reading;
  // From auto: what stands out most, if `p_value` is at most alpha.
  samedist_change change;
  // From auto: the p-value for a change, misfit or dependence here, adjusted for looking at every
  // column. Else NaN.
  double p_value;
  // The levels that occur, if it was read as categories. Else 0.
  size_t levels;
  // Its missing cells, over both samples.
  size_t missing;
  // `reading` in a word.
  const char *reading_text;
  // `change` in a word, such as "location", "tails" or "rises", or "" for none.
  const char *change_kind;
  // `change` in words, or "".
  const char *change_text;
  // The column's name, or "".
  const char *name;
  // From auto for independence: how strongly it depends on the other variable, from 0 to 1. Else NaN.
  double strength;
  // For samples: the largest gap between two of them in this column, from 0 to 1. Else NaN.
  double distance;
  // With more than two groups: the one that stands out most here, from 0, or `SAMEDIST_NONE`.
  size_t group;
} samedist_column_report;

// One kind of statistic inside auto.
typedef struct samedist_part {
  // Its p-value alone, not adjusted for the others, or NaN if it was left out.
  double p_value;
  // A short name.
  const char *name;
  // What it looks at.
  const char *description;
} samedist_part;

// Something a reader of the result should know.
typedef struct samedist_note {
  // The note as a sentence.
  const char *text;
  // Its kind.
  samedist_note_kind kind;
} samedist_note;

// Something that was noticed in the data, and allowed for.
typedef struct samedist_observation {
  // "repeats", "precision", "ties", "out_of_range" or "bounds".
  const char *kind;
  // The column that it is about, from 0, or `SAMEDIST_NONE`.
  size_t column;
  // The observation as a sentence.
  const char *text;
  // The first row that it is about, from 0, or `SAMEDIST_NONE`.
  size_t row;
} samedist_observation;

// Two columns that depend on each other, or that do not go together as the model says.
typedef struct samedist_pair {
  // Their places in the result's columns. In an independence test, that of X comes first.
  size_t columns[2];
  // Adjusted for looking at every pair.
  double p_value;
  // For independence: how strongly they depend, from 0 to 1. Else NaN.
  double strength;
  // `change` in a word.
  const char *change_kind;
  // `change` in words.
  const char *change_text;
  // What stands out most.
  samedist_change change;
} samedist_pair;

// A combination of columns along which a sample does not fit its model.
typedef struct samedist_direction {
  // Adjusted for looking at every direction.
  double p_value;
  // A weight for each of the result's columns, in its own units. Their squares add up to 1.
  const double *weights;
  // `change` in a word.
  const char *change_kind;
  // `change` in words.
  const char *change_text;
  // What stands out most.
  samedist_change change;
} samedist_direction;

// Which rows were compared with which.
typedef struct samedist_design {
  // The pairs, or matched sets, within which rows were compared. 0 if there are none.
  size_t pairs;
  // The sets of rows alike in the given columns, within which rows were compared. 0 if none is given.
  size_t strata;
  // Whether those rows are only near each other in a given column, and not equal.
  bool matched;
  // Whether the caller's weights differ between the rows of a sample.
  bool weighted;
} samedist_design;

// A column in which a group differs from the rest.
typedef struct samedist_standout {
  // Adjusted for looking at all columns of all groups.
  double p_value;
  // Its place in the result's columns.
  size_t column;
  // `change` in a word.
  const char *change_kind;
  // `change` in words.
  const char *change_text;
  // What stands out most, with the group as Y and the rest as X.
  samedist_change change;
} samedist_standout;

// One of the samples that were compared.
typedef struct samedist_group {
  // The independent rows that it is worth, for the mean of its slowest column.
  double effective_rows;
  // Against the rest, adjusted for looking at all groups. Two samples both have the test's p-value.
  double p_value;
  // The rows that it was given with.
  size_t rows;
  // From auto on more than two groups: the columns in which it stands out at alpha, strongest first.
  const struct samedist_standout *columns;
  // The length of `columns`.
  size_t column_count;
  // The bytes from one of `columns` to the next.
  size_t column_size;
} samedist_group;

// What a test found. Start it with `samedist_result_init`, or as `{.size = sizeof result}`.
//
// It owns all that it points to, until `samedist_result_free` or the next test that is given it.
// What a method has no use for is NaN, NULL or empty, and after a failure everything is.
// Lists with an entry for each row go sample after sample.
typedef struct samedist_result {
  // The struct's size in bytes.
  size_t size;
  // Private.
  struct samedist_storage *storage;
  // The p-value, which is above 0 and at most 1.
  double p_value;
  // The observed statistic.
  double statistic;
  // The statistic rejects if it is above this. Infinite if no value could reject.
  double threshold;
  // The smallest p-value that these rows and resamples could have given.
  double p_floor;
  // The level.
  double alpha;
  // The V-statistic of mmd, ume, fssd and ksd.
  double biased_statistic;
  // The kernel's bandwidth; in an independence test, that of X.
  double bandwidth;
  // The bandwidth of Y in an independence test.
  double y_bandwidth;
  // The chance that the witness ranks a new row of X above one of Y.
  double auc;
  // A confidence interval for that chance, at 1 - alpha.
  double auc_interval[2];
  // A lower confidence bound on the total variation distance, at 1 - alpha.
  double total_variation;
  // The `samedist_method` that ran.
  uint32_t method;
  // Whether p is at most alpha.
  bool rejected;
  // Whether p is as small as it could be, so that the truth may be smaller still.
  bool at_floor;
  // The answer in words, such as "no difference found".
  const char *verdict;
  // The method's short name.
  const char *method_name;
  // The method's full name.
  const char *title;
  // What the statistic is.
  const char *statistic_name;
  // The vector instructions that were used.
  const char *instruction_set;
  // The rows of X and of Y. The second is 0 for one sample, and holds all the later ones of
  // more than two.
  size_t rows[2];
  // The block length that the caller gave, or `SAMEDIST_NONE`.
  size_t block_length;
  // The statistic of each resample. Empty for a normal or chi-square null.
  const double *null_distribution;
  // The length of `null_distribution`.
  size_t null_count;
  // The witness at each row. With two samples, it is high where X is more common and low where
  // Y is. With one, it is the row's share in the evidence. With more than two, it is NULL.
  const double *row_witness;
  // Whether each row was tested, not trained on or left in a gap.
  const bool *row_tested;
  // The two-sample witness, to evaluate at new points or to save.
  const struct samedist_witness *witness;
  // For methods with locations: the witness and score that a location would have at any point.
  const struct samedist_witness *surface;
  // The test locations, best first.
  const struct samedist_location *locations;
  // The length of `locations`.
  size_t location_count;
  // The network's mean training loss in each epoch.
  const double *loss_by_epoch;
  // The length of `loss_by_epoch`.
  size_t epoch_count;
  // A report on each column. An independence test lists those of X and then those of Y.
  const struct samedist_column_report *columns;
  // The length of `columns`.
  size_t column_count;
  // For auto, each kind of statistic, strongest evidence first.
  const struct samedist_part *parts;
  // The length of `parts`.
  size_t part_count;
  // What a reader of this result should know.
  const struct samedist_note *notes;
  // The length of `notes`.
  size_t note_count;
  // The independent rows that X and Y are worth, for the mean of their slowest column.
  double effective_rows[2];
  // What was noticed in the data, and allowed for.
  const struct samedist_observation *observations;
  // The length of `observations`.
  size_t observation_count;
  // The bytes from one of `locations` to the next. See `SAMEDIST_ITEM`.
  size_t location_size;
  // The same for `columns`.
  size_t column_size;
  // The same for `parts`.
  size_t part_size;
  // The same for `notes`.
  size_t note_size;
  // The same for `observations`.
  size_t observation_size;
  // For auto, the pairs of columns that stand out at alpha, strongest first.
  const struct samedist_pair *pairs;
  // The length of `pairs`.
  size_t pair_count;
  // The bytes from one of `pairs` to the next.
  size_t pair_size;
  // For auto with a model, the combinations of columns that stand out at alpha, strongest first.
  const struct samedist_direction *directions;
  // The length of `directions`.
  size_t direction_count;
  // The bytes from one of `directions` to the next.
  size_t direction_size;
  // The largest gap between two samples' distribution functions, or shares of a label, in any one
  // column: from 0 to 1.
  double distance;
  // A confidence interval at 1 - alpha, for the largest gap of all columns and groups.
  double distance_interval[2];
  // The setting "tolerance", or NaN.
  double tolerance;
  // If the tolerance is undecided: about how many rows in all would decide it. Else NaN.
  double rows_to_decide;
  // Whether the distance was shown to be within the tolerance, or beyond it.
  samedist_tolerance within_tolerance;
  // Whether a build or a test suite should pass. With a tolerance, only if it is shown to hold.
  samedist_check check;
  // The column that has the distance, from 0, or `SAMEDIST_NONE`.
  size_t distance_column;
  // The two groups that have it, from 0, or `SAMEDIST_NONE`.
  size_t distance_groups[2];
  // Which rows were compared with which.
  struct samedist_design design;
  // What each row counts for in the distance, the sizes and a plot, or NULL if all count alike. It is
  // the caller's weight times what gives all samples one mix of the given columns, and 0 for a row
  // that was left out.
  const double *row_weights;
  // Each sample, if samples were compared.
  const struct samedist_group *groups;
  // The length of `groups`.
  size_t group_count;
  // The bytes from one of `groups` to the next.
  size_t group_size;
} samedist_result;

// Gives a probability under the model for `value` in `column`, or NaN to fail the call. It runs on
// the calling thread only, and must return: no `longjmp` and no exception.
typedef double (*samedist_cdf)(void *context, size_t column, double value);

// What a sample is tested against. Start it as `{.size = sizeof model}`, and set one of `scores`,
// `components`, `cdf` and `function`. Each matrix has the shape of the sample.
typedef struct samedist_model {
  // The struct's size in bytes.
  size_t size;
  // The gradient of the log density at each row.
  const struct samedist_matrix *scores;
  // The number of normal distributions in a mixture to fit. The p-value allows for the fitting.
  size_t components;
  // P(X <= value) at each cell, under the distribution of its column.
  const struct samedist_matrix *cdf;
  // With `cdf`, P(X < value) at each cell, which a model with discrete values needs. Else NULL.
  const struct samedist_matrix *cdf_below;
  // With `scores`: the model has no edge but the options' bounds, so none is guessed at 0 or 1.
  bool unbounded;
  // Gives P(X <= value).
  samedist_cdf function;
  // With `function`, gives P(X < value), which a model with discrete values needs. Else NULL.
  samedist_cdf function_below;
  // Passed to both functions.
  void *context;
} samedist_model;

// A typed column. It may grow at its end, so every list of them comes with the size of one.
typedef struct samedist_field {
  // Its name, or NULL. Names count only if they tell every column of a table apart.
  const char *name;
  // The unit of its numbers, or NULL. Matched columns may not have different ones.
  const char *unit;
  // For categories, their labels in any order. One that is NULL or blank is a missing cell.
  const char *const *labels;
  // The length of `labels`.
  size_t label_count;
  // A cell for each row, where NaN is missing. NULL if the field only describes a column.
  const double *values;
  // A `samedist_kind`.
  uint32_t kind;
} samedist_field;

// Columns of one length. Start it as `{.size = sizeof table}`.
typedef struct samedist_table {
  // The struct's size in bytes.
  size_t size;
  // What reports and errors call it.
  const char *source;
  // The number of rows.
  size_t rows;
  // The columns.
  const struct samedist_field *fields;
  // The length of `fields`.
  size_t field_count;
  // `sizeof(samedist_field)`.
  size_t field_size;
  // If it has data, all the cells, which are then not copied unless columns must be moved or
  // coded. `rows` and the fields' `values` are then not read, and there need be no fields.
  struct samedist_matrix cells;
} samedist_table;

// One table of a frame.
typedef struct samedist_sample {
  // The numbers that a test sees.
  struct samedist_matrix cells;
  // The table's source or, with `by`, the group's label.
  const char *name;
  // Each row's number in the caller's table, from the error's `first_index`. NULL without `by`.
  const size_t *row_numbers;
} samedist_sample;

// A column that was left out without being asked to be.
typedef struct samedist_left_out {
  // Its name.
  const char *name;
  // What it holds.
  const char *reason;
} samedist_left_out;

// Tables whose columns are chosen, matched and coded. Start it as `{.size = sizeof frame}`.
//
// It owns all that it points to until `samedist_frame_free`, and borrows the `cells` of its tables
// until then. The items of each list lie its `_size` bytes apart; see `SAMEDIST_ITEM`.
typedef struct samedist_frame {
  // The struct's size in bytes.
  size_t size;
  // Private.
  struct samedist_frame_storage *storage;
  // One table, the samples, or the two variables.
  const struct samedist_sample *samples;
  // The length of `samples`.
  size_t sample_count;
  // The size of one.
  size_t sample_size;
  // The columns in use, with their labels joined and sorted. Side by side, X's and then Y's.
  const struct samedist_field *fields;
  // The length of `fields`.
  size_t field_count;
  // The size of one.
  size_t field_size;
  // The timestamps, keys and bookkeeping that were left out.
  const struct samedist_left_out *left_out;
  // The length of `left_out`.
  size_t left_out_count;
  // The size of one.
  size_t left_out_size;
  // The setting "bounds", for the columns in use. A model needs no score at a row outside them.
  const struct samedist_bounds *bounds;
  // The length of `bounds`.
  size_t bounds_count;
  // Each of `fields` as the options describe a column. So the cells of one frame can be `given` in
  // the test of another.
  const struct samedist_column *columns;
} samedist_frame;

// What a calibrator will be given, and what is asked of it. Set every field.
typedef struct samedist_course {
  // The columns of each row. All are numbers.
  size_t columns;
  // The rows of the reference, at least 100.
  size_t rows;
  // The most rows to hold at once, at least 100. If the reference is no longer, all of it serves
  // for everything. Otherwise this many, or half if that is less, give the cycles, predictions and
  // relations, and the rest set the limits. A cycle is found if two whole ones are kept.
  size_t kept_rows;
  // The mean number of rows between false alarms, at least 100.
  size_t run_length;
} samedist_course;

// Private. Zeros mean that it holds nothing.
typedef struct samedist_slot {
  uint64_t tag;
  uint64_t words[31];
} samedist_slot;

// A monitor's model in the making, with no heap. It needs no freeing, and must not be copied.
typedef struct samedist_calibrator {
  // The rows that are still to come. Refused rows do not count.
  size_t rows_left;
  // Private.
  struct samedist_slot slot;
} samedist_calibrator;

// A monitor part of the way through a stream. It needs no freeing, and must not be copied.
typedef struct samedist_monitor {
  // The rows taken so far. Refused rows do not count.
  uint64_t rows;
  // How unlike the reference the recent rows are; compare the model's threshold.
  float score;
  // Whether the last call ended with an alarm.
  bool alarm;
  // Whether the change behind any alarm has not yet been seen to end.
  bool changed;
  // Whether the last call ended with a row at which a column recovered. Others may not have.
  bool recovered;
  // Private.
  struct samedist_slot slot;
} samedist_monitor;

// A column whose recent rows are clearly unlike the reference.
typedef struct samedist_moved {
  // The column, from 0.
  size_t column;
  // The movement in words. The text is static.
  const char *text;
  // A `samedist_movement`.
  uint32_t movement;
  // How far, on the scale of the score.
  float size;
} samedist_moved;

// A column's name, or the label of one of its categories.
typedef struct samedist_label {
  // Points into the saved bytes, and does not end in NUL.
  const char *text;
  // The bytes in `text`.
  size_t length;
  // The column.
  size_t column;
  // The number that stands for this category in a cell, or `SAMEDIST_NONE` for the column's name.
  size_t level;
  // Whether the column holds categories.
  bool categorical;
  // Whether a monitor leaves the column out, as an identifier. False for a witness.
  bool unwatched;
} samedist_label;

// A saved monitor, used in place with no heap. It needs no freeing.
typedef struct samedist_monitor_model {
  // The columns that each row must have.
  size_t columns;
  // The bytes of state that a monitor borrows.
  size_t state_size;
  // The bytes that `samedist_monitor_save` writes.
  size_t saved_state_size;
  // The mean number of rows between false alarms that was asked for.
  uint64_t run_length;
  // The score past which a quiet stream raises an alarm.
  double threshold;
  // Private.
  struct samedist_slot slot;
} samedist_monitor_model;

// What calibration learned of one column, in its own units. The centre, spread, noise and step mean
// nothing for labels or an empty column.
typedef struct samedist_learned {
  // The struct's size in bytes.
  size_t size;
  // A `samedist_behaviour`.
  uint32_t behaviour;
  // Whether a float cannot hold its readings, so that rows must be integers or doubles.
  bool outgrows_float;
  // Its median.
  double centre;
  // Its standard deviation, with wild values drawn in.
  double spread;
  // The usual error of predicting it one row ahead.
  double noise;
  // The length of its cycle in rows, or 0.
  double cycle;
  // The step between its readings if that is coarse beside its noise, or 0.
  double step;
  // The share of its cells that were missing.
  double missing;
} samedist_learned;

// What all processes agree on, used in place with no heap. It needs no freeing.
typedef struct samedist_plan {
  // The columns that rows must have.
  size_t columns;
  // The doubles in a summary. An empty one is all zeros.
  size_t summary_length;
  // The bytes of scratch that adding rows needs.
  size_t scratch_size;
  // Private.
  struct samedist_slot slot;
} samedist_plan;

// A summary, and room to work in. The caller owns both arrays.
typedef struct samedist_summary {
  // The summary. Those of different processes add up number by number, as with `MPI_SUM`.
  double *numbers;
  // The doubles in `numbers`: the plan's `summary_length`.
  size_t length;
  // Used only while rows are added.
  float *scratch;
  // The bytes in `scratch`: at least the plan's `scratch_size`.
  size_t scratch_size;
} samedist_summary;

// A saved witness, used in place with no heap. It needs no freeing.
typedef struct samedist_witness_view {
  // The columns that points must have.
  size_t columns;
  // The bytes of scratch that evaluation needs. Given a multiple, it takes that many rows at once.
  size_t scratch_size;
  // Private.
  struct samedist_slot slot;
} samedist_witness_view;

// The options of a calibration. Start them with `samedist_calibration_init`, or pass NULL.
typedef struct samedist_calibration {
  // The struct's size in bytes.
  size_t size;
  // The mean number of rows between false alarms, at least 100.
  size_t run_length;
  // Decides every random choice.
  uint64_t seed;
  // Bytes that the call may allocate.
  uint64_t memory_limit;
  // Threads to use. The result does not depend on it.
  size_t threads;
  // Each column's name and kind, or NULL for unnamed numbers.
  const struct samedist_column *columns;
  // The length of `columns`.
  size_t column_count;
  // Passed to `progress`.
  void *progress_context;
  // Hears of progress and can cancel, or NULL.
  samedist_progress progress;
  // Options by name, or NULL. An option that has no field here is set only in this way.
  const struct samedist_setting *settings;
  // The length of `settings`.
  size_t setting_count;
  // The most rows to learn cycles and relations from, as in `samedist_course`. 0 is the default,
  // which is 65,536.
  uint64_t kept_rows;
} samedist_calibration;

// The saved form of a monitor or of a plan for summaries. Write it out, or open it where it is.
typedef struct samedist_saved {
  // The bytes, which start at a multiple of 8. NULL after a failure.
  const void *bytes;
  // How many there are.
  size_t length;
  // Private.
  void *storage;
} samedist_saved;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3". The text is static.
const char *samedist_version(void);

// Rows of doubles stored one after another, as in C.
struct samedist_matrix samedist_row_major(const double *data, size_t rows, size_t columns);

// Rows of floats stored one after another.
struct samedist_matrix samedist_row_major_f32(const float *data, size_t rows, size_t columns);

// Columns of doubles stored one after another, as in R, Julia and Fortran.
struct samedist_matrix samedist_column_major(const double *data, size_t rows, size_t columns);

// Writes the `samedist_method` with this name, such as "energy", to `method`. "auto" gives
// `SAMEDIST_AUTO`; for that of another question, see `samedist_choose_method`.
samedist_status samedist_method_from_name(const char *name,
                                          uint32_t *method,
                                          struct samedist_error *error);

// Sets every option to its default. `size` is `sizeof *options`.
samedist_status samedist_options_init(struct samedist_options *options, size_t size);

// Describes the option at `index`, from 0, of those that `job`, a `samedist_job`, takes by name.
// Past the last one, every text is empty.
samedist_status samedist_option_describe(uint32_t job,
                                         size_t index,
                                         struct samedist_option_description *description,
                                         struct samedist_error *error);

// Writes the witness at each row of `points`, which are in the data's own units, to `values`.
// If `scores` is not NULL, it gets a surface's score at each row (NaN for other witnesses).
// Each has room for `points.rows` numbers.
samedist_status samedist_witness_evaluate(const struct samedist_witness *witness,
                                          struct samedist_matrix points,
                                          double *values,
                                          double *scores,
                                          struct samedist_error *error);

// Writes the saved form to `bytes`, and its length to `length`. With NULL `bytes` and a `capacity`
// of 0, writes only the length.
samedist_status samedist_witness_save(const struct samedist_witness *witness,
                                      void *bytes,
                                      size_t capacity,
                                      size_t *length,
                                      struct samedist_error *error);

// Copies a saved witness from any address. The caller owns `*witness`, which is NULL on failure,
// and frees it with `samedist_witness_free`.
samedist_status samedist_witness_load(const void *bytes,
                                      size_t length,
                                      struct samedist_witness **witness,
                                      struct samedist_error *error);

// Frees a witness from `samedist_witness_load`, never one that a result owns. NULL is ignored.
void samedist_witness_free(struct samedist_witness *witness);

// Makes an empty result. `size` is `sizeof *result`. This frees nothing.
samedist_status samedist_result_init(struct samedist_result *result, size_t size);

// Frees all that a result points to, and leaves it empty and fit for reuse. NULL is ignored.
void samedist_result_free(struct samedist_result *result);

// Writes to `rows` the numbers, from 0, of up to `capacity` rows of X (`sample` 0) or Y (1) that
// carry the most evidence, most telling first, and to `count` how many it wrote.
samedist_status samedist_result_telling_rows(const struct samedist_result *result,
                                             uint32_t sample,
                                             size_t *rows,
                                             size_t capacity,
                                             size_t *count,
                                             struct samedist_error *error);

// Do two samples share a distribution? The default test, which fuses several statistics and
// names the columns that changed.
samedist_status samedist_auto(struct samedist_matrix x,
                              struct samedist_matrix y,
                              const struct samedist_options *options,
                              struct samedist_result *result,
                              struct samedist_error *error);

// Two samples: the difference in a network's mean logit, on held-out rows.
samedist_status samedist_logit(struct samedist_matrix x,
                               struct samedist_matrix y,
                               const struct samedist_options *options,
                               struct samedist_result *result,
                               struct samedist_error *error);

// Two samples: a network's balanced accuracy on held-out rows.
samedist_status samedist_accuracy(struct samedist_matrix x,
                                  struct samedist_matrix y,
                                  const struct samedist_options *options,
                                  struct samedist_result *result,
                                  struct samedist_error *error);

// Two samples: the maximum mean discrepancy, in quadratic time.
samedist_status samedist_mmd(struct samedist_matrix x,
                             struct samedist_matrix y,
                             const struct samedist_options *options,
                             struct samedist_result *result,
                             struct samedist_error *error);

// Two samples: the energy distance, in quadratic time.
samedist_status samedist_energy(struct samedist_matrix x,
                                struct samedist_matrix y,
                                const struct samedist_options *options,
                                struct samedist_result *result,
                                struct samedist_error *error);

// Two samples: the unnormalised mean embedding at a few locations, in linear time.
samedist_status samedist_ume(struct samedist_matrix x,
                             struct samedist_matrix y,
                             const struct samedist_options *options,
                             struct samedist_result *result,
                             struct samedist_error *error);

// Two samples: the normalised mean embedding at a few locations, in linear time.
samedist_status samedist_me(struct samedist_matrix x,
                            struct samedist_matrix y,
                            const struct samedist_options *options,
                            struct samedist_result *result,
                            struct samedist_error *error);

// Runs the two-sample test that `method`, a `samedist_method`, names.
samedist_status samedist_two_sample(uint32_t method,
                                    struct samedist_matrix x,
                                    struct samedist_matrix y,
                                    const struct samedist_options *options,
                                    struct samedist_result *result,
                                    struct samedist_error *error);

// Do two or more samples share a distribution? With more than two, `method` is `SAMEDIST_AUTO`,
// `SAMEDIST_MMD` or `SAMEDIST_ENERGY`, and an error's row is counted over all samples. The result's
// `groups` say which stand out.
samedist_status samedist_groups(uint32_t method,
                                const struct samedist_matrix *samples,
                                size_t count,
                                const struct samedist_options *options,
                                struct samedist_result *result,
                                struct samedist_error *error);

// Does a sample fit a model? The default test, which fuses several statistics and names the
// columns, pairs and directions that misfit. `scores` is the gradient of the model's log density at
// each row. The model must not have been fitted to these rows. For one that is, or for a
// distribution function, see `samedist_model_test`.
samedist_status samedist_fit_auto(struct samedist_matrix sample,
                                  struct samedist_matrix scores,
                                  const struct samedist_options *options,
                                  struct samedist_result *result,
                                  struct samedist_error *error);

// A sample against a model: the finite set Stein discrepancy, in linear time.
samedist_status samedist_fssd(struct samedist_matrix sample,
                              struct samedist_matrix scores,
                              const struct samedist_options *options,
                              struct samedist_result *result,
                              struct samedist_error *error);

// A sample against a model: the kernel Stein discrepancy, in quadratic time.
samedist_status samedist_ksd(struct samedist_matrix sample,
                             struct samedist_matrix scores,
                             const struct samedist_options *options,
                             struct samedist_result *result,
                             struct samedist_error *error);

// A sample against a model: the linear-time kernel Stein test.
samedist_status samedist_lks(struct samedist_matrix sample,
                             struct samedist_matrix scores,
                             const struct samedist_options *options,
                             struct samedist_result *result,
                             struct samedist_error *error);

// Runs the goodness-of-fit test that `method`, a `samedist_method`, names.
samedist_status samedist_goodness_of_fit(uint32_t method,
                                         struct samedist_matrix sample,
                                         struct samedist_matrix scores,
                                         const struct samedist_options *options,
                                         struct samedist_result *result,
                                         struct samedist_error *error);

// Are two variables independent? The default test, which fuses several statistics and names the
// columns and pairs that depend. Row i of `x` goes with row i of `y`.
samedist_status samedist_independence_auto(struct samedist_matrix x,
                                           struct samedist_matrix y,
                                           const struct samedist_options *options,
                                           struct samedist_result *result,
                                           struct samedist_error *error);

// Independence: the normalised finite set criterion, in linear time.
samedist_status samedist_nfsic(struct samedist_matrix x,
                               struct samedist_matrix y,
                               const struct samedist_options *options,
                               struct samedist_result *result,
                               struct samedist_error *error);

// Independence: the unnormalised finite set criterion, in linear time.
samedist_status samedist_fsic(struct samedist_matrix x,
                              struct samedist_matrix y,
                              const struct samedist_options *options,
                              struct samedist_result *result,
                              struct samedist_error *error);

// Independence: the Hilbert-Schmidt criterion, in quadratic time.
samedist_status samedist_hsic(struct samedist_matrix x,
                              struct samedist_matrix y,
                              const struct samedist_options *options,
                              struct samedist_result *result,
                              struct samedist_error *error);

// Runs the independence test that `method`, a `samedist_method`, names.
samedist_status samedist_independence(uint32_t method,
                                      struct samedist_matrix x,
                                      struct samedist_matrix y,
                                      const struct samedist_options *options,
                                      struct samedist_result *result,
                                      struct samedist_error *error);

// Writes to `method` the `samedist_method` with this name that answers `question`, a
// `samedist_question`. If `name` is NULL, it is the first that takes all the `options` that are set,
// as in the command. `options` may be NULL.
samedist_status samedist_choose_method(uint32_t question,
                                       const char *name,
                                       const struct samedist_options *options,
                                       uint32_t *method,
                                       struct samedist_error *error);

// Writes to `bytes` the most that a test allocates, its result included. `rows` counts all
// samples of a comparison, and `columns` both variables of an independence test. Count a
// categorical column once for each level, and a column with missing cells once more.
samedist_status samedist_memory_bound(uint32_t method,
                                      size_t rows,
                                      size_t columns,
                                      const struct samedist_options *options,
                                      uint64_t *bytes,
                                      struct samedist_error *error);

// Tests `sample` against a model in any form, with `method`, a `samedist_method`. Only auto takes a
// distribution function. Unless the test fits it, the model must not have been fitted to these rows.
samedist_status samedist_model_test(uint32_t method,
                                    struct samedist_matrix sample,
                                    const struct samedist_model *model,
                                    const struct samedist_options *options,
                                    struct samedist_result *result,
                                    struct samedist_error *error);

// Writes a normal distribution's score at each row of `sample` to `scores`, row after row.
// `scores` has room for a number for each cell of `sample`. `mean` is one row or one column.
samedist_status samedist_gaussian_scores(struct samedist_matrix sample,
                                         struct samedist_matrix mean,
                                         struct samedist_matrix covariance,
                                         double *scores,
                                         struct samedist_error *error);

// As `samedist_gaussian_scores`, for a mixture. `means` has a row for each of the `weights`, and
// `covariances` holds the components' matrices one below another.
samedist_status samedist_mixture_scores(struct samedist_matrix sample,
                                        struct samedist_matrix weights,
                                        struct samedist_matrix means,
                                        struct samedist_matrix covariances,
                                        double *scores,
                                        struct samedist_error *error);

// As `samedist_gaussian_scores`, for a Gaussian-Bernoulli restricted Boltzmann machine with hidden
// units of -1 and 1. `weights` has a row for each visible unit and a column for each hidden one.
samedist_status samedist_rbm_scores(struct samedist_matrix sample,
                                    struct samedist_matrix weights,
                                    struct samedist_matrix visible_bias,
                                    struct samedist_matrix hidden_bias,
                                    double *scores,
                                    struct samedist_error *error);

// Fits a mixture of `components` normal distributions to `sample`, and tests the fit with `method`,
// a `samedist_method`. The p-value allows for the fitting.
samedist_status samedist_fitted_mixture(uint32_t method,
                                        struct samedist_matrix sample,
                                        size_t components,
                                        const struct samedist_options *options,
                                        struct samedist_result *result,
                                        struct samedist_error *error);

// Makes tables ready for a test, in an empty `frame`. It matches columns by
// name, joins the spellings of labels, leaves out timestamps and keys, and splits by group.
// `arrangement` is a `samedist_arrangement`.
//
// Of `options`, which may be NULL, it reads only the settings of `SAMEDIST_JOB_FRAME`, such as
// exclude, by, clusters, pairs, given, weights and bounds. Repeat a setting to give several names.
// An error's row and column are those of the table whose source is its `argument`.
samedist_status samedist_frame_new(const struct samedist_table *const *tables,
                                   size_t count,
                                   uint32_t arrangement,
                                   const struct samedist_options *options,
                                   struct samedist_frame *frame,
                                   struct samedist_error *error);

// Frees all that a frame points to, and leaves it empty and fit for reuse. NULL is ignored.
void samedist_frame_free(struct samedist_frame *frame);

// Tests a frame: its samples, its two variables, or its one table against a `model`, which is
// otherwise NULL. `method` is a name such as "energy", or NULL for the first of the question's
// methods that takes all the options that are set. The frame supplies the options' columns and any
// clusters, pairs, given columns, weights, interleaving and bounds. The settings that it took are
// passed over.
samedist_status samedist_frame_test(const struct samedist_frame *frame,
                                    const char *method,
                                    const struct samedist_model *model,
                                    const struct samedist_options *options,
                                    struct samedist_result *result,
                                    struct samedist_error *error);

// Points `text` at the result's report, as the command prints it. The result owns it until the
// next call of this function. `frame` is the one that was tested, or NULL; without it, the report
// quotes no values, and counts rows and columns from 0.
samedist_status samedist_result_report(struct samedist_result *result,
                                       const struct samedist_frame *frame,
                                       const char **text,
                                       struct samedist_error *error);

// Reads new rows as known columns: those of a frame that a witness or a monitor was fitted on.
// They are matched by name if both sides have names, and otherwise by position. Other columns are
// passed over, and a label that was never seen becomes -1.
//
// Writes `count` numbers for each row to `cells`, row after row, and to `positions`, unless it is
// NULL, the column of the table, from 0, that stands for each field.
samedist_status samedist_table_conform(const struct samedist_table *table,
                                       const struct samedist_field *fields,
                                       size_t count,
                                       size_t field_size,
                                       double *cells,
                                       size_t *positions,
                                       struct samedist_error *error);

// Writes a number for each row's label in a table of one column, for the options' `clusters` or `pairs`.
// Labels that differ in letter case are different.
samedist_status samedist_clusters(const struct samedist_table *one_column,
                                  uint64_t *clusters,
                                  struct samedist_error *error);

// Writes the bytes of memory that a calibrator needs for this course, a multiple of 8, to `size`.
samedist_status samedist_calibrator_memory_size(const struct samedist_course *course,
                                                size_t *size,
                                                struct samedist_error *error);

// Starts a calibration. The calibrator keeps `memory`, which has `memory_size` bytes, for as long as
// it is used. It does not keep `course`.
samedist_status samedist_calibrator_start(struct samedist_calibrator *calibrator,
                                          const struct samedist_course *course,
                                          uint64_t *memory,
                                          size_t memory_size,
                                          struct samedist_error *error);

// Takes the next row of the reference, in which NaN is a missing cell. A row that is refused leaves
// the calibrator unharmed. The last of the kept rows takes far longer than the others.
samedist_status samedist_calibrator_add(struct samedist_calibrator *calibrator,
                                        const float *row,
                                        size_t columns,
                                        struct samedist_error *error);

// The same for a row of `int16_t`.
samedist_status samedist_calibrator_add_i16(struct samedist_calibrator *calibrator,
                                            const int16_t *row,
                                            size_t columns,
                                            struct samedist_error *error);

// The same for a row of `int32_t`.
samedist_status samedist_calibrator_add_i32(struct samedist_calibrator *calibrator,
                                            const int32_t *row,
                                            size_t columns,
                                            struct samedist_error *error);

// The same for a row of doubles.
samedist_status samedist_calibrator_add_f64(struct samedist_calibrator *calibrator,
                                            const double *row,
                                            size_t columns,
                                            struct samedist_error *error);

// Ends the calibration, and gives the saved model. Its bytes lie in the lent memory, ready for
// `samedist_monitor_model_open` or to be copied to flash. If rows are still to come, this fails
// with `SAMEDIST_TOO_FEW_ROWS`, and the calibrator can go on.
samedist_status samedist_calibrator_finish(struct samedist_calibrator *calibrator,
                                           const void **bytes,
                                           size_t *length,
                                           struct samedist_error *error);

// Lists the columns that have raised an alarm and not yet recovered, in order, up to `capacity` of
// them, and writes how many it listed to `count`.
samedist_status samedist_monitor_moved(const struct samedist_monitor *monitor,
                                       struct samedist_moved *moved,
                                       size_t capacity,
                                       size_t *count,
                                       struct samedist_error *error);

// The same, but only those that raised the latest alarm.
samedist_status samedist_monitor_newly_moved(const struct samedist_monitor *monitor,
                                             struct samedist_moved *moved,
                                             size_t capacity,
                                             size_t *count,
                                             struct samedist_error *error);

// Lists the columns that recovered at the last row, in order, up to `capacity` of them, and writes
// how many it listed to `count`.
samedist_status samedist_monitor_recovered(const struct samedist_monitor *monitor,
                                           size_t *columns,
                                           size_t capacity,
                                           size_t *count,
                                           struct samedist_error *error);

// Lists each column of a saved witness or monitor, followed by its categories, and writes the
// list's length to `count`. With NULL `labels` and a `capacity` of 0, writes only the length.
samedist_status samedist_saved_labels(const void *bytes,
                                      size_t length,
                                      struct samedist_label *labels,
                                      size_t capacity,
                                      size_t *count,
                                      struct samedist_error *error);

// Says what was learned of a column. `size` is `sizeof *learned`.
samedist_status samedist_monitor_model_learned(const struct samedist_monitor_model *model,
                                               size_t column,
                                               struct samedist_learned *learned,
                                               size_t size,
                                               struct samedist_error *error);

// Lists the earlier columns that explain part of this one, up to `capacity` of them, and writes how
// many it listed to `count`. That relation is watched too.
samedist_status samedist_monitor_model_follows(const struct samedist_monitor_model *model,
                                               size_t column,
                                               size_t *columns,
                                               size_t capacity,
                                               size_t *count,
                                               struct samedist_error *error);

// Writes what was learned in words, a line for each column of which anything was, and writes the
// text's bytes, with its NUL, to `size`. With NULL `text` and a `capacity` of 0, writes only the
// size. This allocates.
samedist_status samedist_monitor_model_describe(const struct samedist_monitor_model *model,
                                                char *text,
                                                size_t capacity,
                                                size_t *size,
                                                struct samedist_error *error);

// Checks a saved monitor. `bytes` must start at a multiple of 8, and stay as they are while the
// model, or a monitor started from it, is used.
samedist_status samedist_monitor_model_open(struct samedist_monitor_model *model,
                                            const void *bytes,
                                            size_t length,
                                            struct samedist_error *error);

// The same, but a monitor of format 1 gives `SAMEDIST_MISMATCH`. Firmware that opens its monitors only
// with this is smaller, as it holds no code for that format.
samedist_status samedist_monitor_model_open_latest(struct samedist_monitor_model *model,
                                                   const void *bytes,
                                                   size_t length,
                                                   struct samedist_error *error);

// Starts a stream. The monitor keeps `state`, which has `state_size` bytes, for as long as it is
// used. It does not keep the struct `model`.
samedist_status samedist_monitor_start(struct samedist_monitor *monitor,
                                       const struct samedist_monitor_model *model,
                                       float *state,
                                       size_t state_size,
                                       struct samedist_error *error);

// Takes the next row, and sets `monitor->alarm` and `monitor->recovered`. A row that is refused
// leaves the state unharmed. NaN is a missing cell. A category is its index among the column's
// levels, or any other number if it is new. Floats are refused if a column varies too little for
// its size to be held in one; see `samedist_learned`.
samedist_status samedist_monitor_update(struct samedist_monitor *monitor,
                                        const float *row,
                                        size_t columns,
                                        struct samedist_error *error);

// The same for a row of `int16_t`.
samedist_status samedist_monitor_update_i16(struct samedist_monitor *monitor,
                                            const int16_t *row,
                                            size_t columns,
                                            struct samedist_error *error);

// The same for a row of `int32_t`.
samedist_status samedist_monitor_update_i32(struct samedist_monitor *monitor,
                                            const int32_t *row,
                                            size_t columns,
                                            struct samedist_error *error);

// The same for a row of doubles.
samedist_status samedist_monitor_update_f64(struct samedist_monitor *monitor,
                                            const double *row,
                                            size_t columns,
                                            struct samedist_error *error);

// Takes rows of floats or doubles in order, and stops after one that raises an alarm or before one
// that is refused. Either way, `*taken` is the number taken, and `scores`, which is NULL or has
// room for `rows.rows` numbers, gets the score after each of them.
samedist_status samedist_monitor_until_alarm(struct samedist_monitor *monitor,
                                             struct samedist_matrix rows,
                                             double *scores,
                                             size_t *taken,
                                             struct samedist_error *error);

// The same, but it also stops after a row at which a column recovers.
samedist_status samedist_monitor_until_event(struct samedist_monitor *monitor,
                                             struct samedist_matrix rows,
                                             double *scores,
                                             size_t *taken,
                                             struct samedist_error *error);

// Call this where a stream ends for good, and not where it may go on. An alarm waits a few rows to
// see what kind of change it is. If one is waiting, this raises it and sets `monitor->alarm`.
samedist_status samedist_monitor_finish(struct samedist_monitor *monitor,
                                        struct samedist_error *error);

// Takes the present state of every changed column as its new normal. Its level and its noise are
// learned from the rows that follow, and a return to the old normal raises an alarm. A monitor of
// format 1 gives `SAMEDIST_MISMATCH`.
samedist_status samedist_monitor_accept(struct samedist_monitor *monitor,
                                        struct samedist_error *error);

// Writes the state to `buffer`, which needs the model's `saved_state_size` bytes. It is
// checksummed, and can be restored on any processor.
samedist_status samedist_monitor_save(const struct samedist_monitor *monitor,
                                      void *buffer,
                                      size_t capacity,
                                      struct samedist_error *error);

// Takes a started monitor back to a state that one of the same model saved. The bytes may lie at
// any address. A failure leaves the state unharmed.
samedist_status samedist_monitor_restore(struct samedist_monitor *monitor,
                                         const void *saved,
                                         size_t length,
                                         struct samedist_error *error);

// Checks a saved plan. `bytes` must start at a multiple of 8, and stay as they are while the plan
// is used.
samedist_status samedist_plan_open(struct samedist_plan *plan,
                                   const void *bytes,
                                   size_t length,
                                   struct samedist_error *error);

// Adds consecutive rows of X to a summary. `first_row` is the place of the first in all of X,
// counted from 0 over all processes. A failure leaves the summary as it was.
samedist_status samedist_summary_add_x(const struct samedist_plan *plan,
                                       struct samedist_summary summary,
                                       struct samedist_matrix x,
                                       uint64_t first_row,
                                       struct samedist_error *error);

// The same, for rows of Y.
samedist_status samedist_summary_add_y(const struct samedist_plan *plan,
                                       struct samedist_summary summary,
                                       struct samedist_matrix y,
                                       uint64_t first_row,
                                       struct samedist_error *error);

// The same, for rows of a sample and a model's scores at them.
samedist_status samedist_summary_add_scored(const struct samedist_plan *plan,
                                            struct samedist_summary summary,
                                            struct samedist_matrix sample,
                                            struct samedist_matrix scores,
                                            uint64_t first_row,
                                            struct samedist_error *error);

// Adds another summary's `length` numbers to this one. Any sum of the two arrays does the same, but
// leaves the checks to the test.
samedist_status samedist_summary_merge(const struct samedist_plan *plan,
                                       struct samedist_summary summary,
                                       const double *other,
                                       size_t length,
                                       struct samedist_error *error);

// Checks a saved witness. `bytes` must start at a multiple of 8, and stay as they are while the
// view is used.
samedist_status samedist_witness_view_open(struct samedist_witness_view *view,
                                           const void *bytes,
                                           size_t length,
                                           struct samedist_error *error);

// Writes the witness at each row of `points` to `values` and, unless `scores` is NULL, a surface's
// score to `scores`. Each has room for `points.rows` numbers. `scratch_size` is in bytes.
samedist_status samedist_witness_view_evaluate(const struct samedist_witness_view *view,
                                               struct samedist_matrix points,
                                               float *scratch,
                                               size_t scratch_size,
                                               double *values,
                                               double *scores,
                                               struct samedist_error *error);

// Sets every option to its default. `size` is `sizeof *options`.
samedist_status samedist_calibration_init(struct samedist_calibration *options, size_t size);

// Makes a monitor from rows of the stream at its normal, in the order in which they came. The
// caller frees `saved` with `samedist_saved_free`.
samedist_status samedist_calibrate(struct samedist_matrix reference,
                                   const struct samedist_calibration *options,
                                   struct samedist_saved *saved,
                                   struct samedist_error *error);

// The same from the one table of a frame, which supplies the options' columns. The settings that
// the frame took are passed over.
samedist_status samedist_frame_calibrate(const struct samedist_frame *frame,
                                         const struct samedist_calibration *options,
                                         struct samedist_saved *saved,
                                         struct samedist_error *error);

// The statistic and p-value that `samedist_logit` gives with this seed and otherwise its defaults,
// in far less flash, for independent rows that were stored alike. Rows that look like a series are
// refused, and repeated rows are not noticed. Both are NaN after a failure.
samedist_status samedist_logit_compact(struct samedist_matrix x,
                                       struct samedist_matrix y,
                                       uint64_t seed,
                                       double *statistic,
                                       double *p_value,
                                       struct samedist_error *error);

// Plans the me test of samples with `x_rows` and `y_rows` rows over all processes. `pilot` is a few
// hundred typical rows, which may also be tested: they set the scaling, the bandwidth and, unless
// the options give them, random locations. Free `saved` with `samedist_saved_free`.
samedist_status samedist_plan_two_sample(struct samedist_matrix pilot,
                                         uint64_t x_rows,
                                         uint64_t y_rows,
                                         const struct samedist_options *options,
                                         struct samedist_saved *saved,
                                         struct samedist_error *error);

// The same, for the fssd test of a sample with `rows` rows over all processes.
samedist_status samedist_plan_goodness_of_fit(struct samedist_matrix pilot,
                                              uint64_t rows,
                                              const struct samedist_options *options,
                                              struct samedist_saved *saved,
                                              struct samedist_error *error);

// Runs the planned test on the sum of all processes' summaries, which has `length` numbers. The
// result has the locations, and its lists for rows and for columns are NULL.
samedist_status samedist_summary_test(const struct samedist_plan *plan,
                                      const double *total,
                                      size_t length,
                                      const struct samedist_options *options,
                                      struct samedist_result *result,
                                      struct samedist_error *error);

// Frees the bytes and empties the struct. NULL and an empty struct are ignored.
void samedist_saved_free(struct samedist_saved *saved);

// With the cargo feature `c-runtime`, this is called on a fault in the library, or if a small
// allocation fails, and should not return. On Arm and RISC-V, firmware that does not define it
// gets one that runs an undefined instruction.
extern void samedist_hook_panic(void);

// With `c-runtime` and `alloc`, firmware that calls a test defines this. It returns `size`
// bytes at a multiple of `alignment`, which is at most 64, or NULL.
extern void *samedist_hook_allocate(size_t size, size_t alignment);

// Takes back what `samedist_hook_allocate` gave for that `size`.
extern void samedist_hook_free(void *pointer, size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SAMEDIST_H */
