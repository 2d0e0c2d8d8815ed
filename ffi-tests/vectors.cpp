// The shared test vectors, through the C++ header.
#include "vectors.h"
#include <samedist.hpp>

using samedist::Matrix;

static Matrix view(const char *name) {
  samedist_matrix cells = table(name);
  return {static_cast<const double *>(cells.data), cells.rows, cells.columns};
}

static samedist::Expected<samedist::Result> ask(const line *block, const samedist::Options &o) {
  using namespace samedist;
  Matrix x = view(*values_of(block, "x"));
  if (line y = values_of(block, "y")) {
    return is_paired(*o.method) ? independence(x, view(*y), o) : two_sample(x, view(*y), o);
  } else if (line v = values_of(block, "gaussian")) {
    return goodness_of_fit(x, Gaussian{view(v[0]), view(v[1])}, o);
  } else if ((v = values_of(block, "mixture"))) {
    return goodness_of_fit(x, Mixture{view(v[0]), view(v[1]), view(v[2])}, o);
  } else if ((v = values_of(block, "rbm"))) {
    return goodness_of_fit(x, Rbm{view(v[0]), view(v[1]), view(v[2])}, o);
  } else if ((v = values_of(block, "cdf"))) {
    return goodness_of_fit(x, CdfValues{view(*v), view(*values_of(block, "cdf_below"))}, o);
  } else if ((v = values_of(block, "fitted_mixture"))) {
    return goodness_of_fit(x, FittedMixture{whole(*v)}, o);
  }
  return goodness_of_fit(x, view(*values_of(block, "scores")), o);
}

static void test(const line *block, uint32_t method) {
  double point[256];
  samedist::Options options;
  set_fields(block, &options);
  options.method = static_cast<samedist_method>(method);
  options.columns.resize(first_row(block, method, point));
  if (line v = values_of(block, "levels")) {
    auto &levels = options.columns[whole(*v)].levels.emplace();
    while (*++v) levels.push_back(*v);
  }
  if (line v = values_of(block, "hidden")) {
    for (options.hidden.emplace(); *v; v++) options.hidden->push_back(uint32_t(whole(*v)));
  }
  if (line v = values_of(block, "bounds")) options.bounds = {{whole(v[0]), atof(v[1]), atof(v[2])}};
  if (line v = values_of(block, "clusters")) {
    Matrix ids = view(*v);
    options.clusters.emplace();
    for (size_t row = 0; row < ids.rows; row++) options.clusters->push_back(uint64_t(ids(row, 0)));
  }

  auto result = ask(block, options);
  samedist::Error error = result.error();
  if (!result) return check_refusal(block, &error);
  Matrix at(point, 1, options.columns.size());
  auto witness = result->witness()(at);
  if (!witness) witness = result->surface()(at);
  check_result(block, &result.value(), witness ? witness->front() : NAN);
}

int main() { each_case(getenv("SAMEDIST_VECTORS"), test); }
