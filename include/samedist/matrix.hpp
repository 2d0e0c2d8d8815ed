// Ranges of numbers as the C library's matrices. Include samedist.hpp, not this.

#ifndef SAMEDIST_MATRIX_HPP
#define SAMEDIST_MATRIX_HPP

#include "../samedist.h"

#include <array>
#include <iterator>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace samedist {
namespace detail {

// Unqualified calls then also find overloads that are declared later, such as valarray's.
using std::begin;
using std::end;

template <class Range> using Iterator = decltype(begin(std::declval<Range &>()));
template <class Range> using Dereferenced = decltype(*std::declval<Iterator<Range> &>());
/// Valid if the address of an iterator's item can be compared with data().
template <class Range>
using Address = decltype(&*std::declval<Iterator<Range> &>() != std::declval<Range &>().data());
/// Valid if the range lies between two pointers.
template <class Range>
using PointerDistance =
    std::enable_if_t<std::is_pointer_v<Iterator<Range>>,
                     decltype(end(std::declval<Range &>()) - Iterator<Range>())>;
/// Valid if the range has data() and size().
template <class Range>
using Data = decltype(void(std::declval<Range &>().size()), &std::declval<Range &>().data()[0]);
template <class T> using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class, template <class> class Use, class T> constexpr bool valid_if = false;
template <template <class> class Use, class T>
constexpr bool valid_if<std::void_t<Use<T>>, Use, T> = true;
/// Whether `Use<T>` names a type.
template <template <class> class Use, class T> constexpr bool valid = valid_if<void, Use, T>;

template <class T> struct Is { using type = T; };
template <class Range> using Value = typename Iterator<Range>::value_type;

template <class Range> constexpr auto find_item() {
  if constexpr (valid<Data, Range>) {
    return Is<Bare<decltype(*std::declval<Data<Range>>())>>();
  } else if constexpr (valid<Value, Range>) {
    return Is<Bare<Value<Range>>>(); // Not the proxy that vector<bool> hands out.
  } else if constexpr (valid<Dereferenced, Range>) {
    return Is<Bare<Dereferenced<Range>>>();
  } else {
    return Is<void>();
  }
}
/// What a range holds, or void if it is no range.
template <class Range> using Item = typename decltype(find_item<Range>())::type;

/// An item as a row. Its width is part of its type, so rows cannot be ragged.
template <class T> struct Row {
  using Cell = T;
  static constexpr size_t width = 1;
};
template <class T, size_t N> struct Row<T[N]> {
  using Cell = std::remove_cv_t<T>;
  static constexpr size_t width = N;
};
template <class T, size_t N> struct Row<std::array<T, N>> : Row<T[N]> {};

/// A string's characters are arithmetic too, but a file's name must not pass for a sample.
template <class Range> constexpr bool is_text = std::is_convertible_v<Range, std::string_view>;
template <class Range>
constexpr bool is_table = std::is_arithmetic_v<typename Row<Item<Range>>::Cell> && !is_text<Range>;

/// Whether the library reads such cells in place.
template <class T> constexpr bool is_native = std::is_same_v<T, float> || std::is_same_v<T, double>;

} // namespace detail

/// Numbers, with observations in rows. NaN means missing.
///
/// Floats and doubles that lie together in memory are borrowed. Anything else is converted. A
/// matrix and its copies keep such a conversion alive, and also a temporary that it was made from.
class Matrix : public samedist_matrix {
public:
  /// Any layout, with strides in cells.
  template <class T>
  Matrix(const T *cells, size_t height, size_t width, ptrdiff_t row_step, ptrdiff_t column_step)
      : samedist_matrix{nullptr, height, width, row_step, column_step,
                        std::is_same_v<T, float> ? SAMEDIST_F32 : SAMEDIST_F64} {
    static_assert(std::is_arithmetic_v<T>, "the cells must be numbers");
    if constexpr (detail::is_native<T>) {
      data = cells;
    } else if (cells) {
      std::vector<double> converted(height * width);
      for (size_t at = 0; at < converted.size(); ++at) {
        converted[at] = static_cast<double>(cells[offset(at / width, at % width)]);
      }
      *this = keeping(std::move(converted), width);
    }
  }
  /// Rows stored one after another.
  template <class T>
  Matrix(const T *cells, size_t height, size_t width)
      : Matrix(cells, height, width, static_cast<ptrdiff_t>(width), 1) {}
  /// A range of numbers, as one column, or a range of rows that are std::array or C arrays.
  template <class Range, std::enable_if_t<detail::is_table<Range>, int> = 0>
  Matrix(Range &&range) : Matrix(from(std::forward<Range>(range))) {}
  /// What a C matrix points to.
  explicit Matrix(const samedist_matrix &view) : samedist_matrix(view) {}
  /// A template, so that braces that suit both types make a Matrix.
  template <class = void> Matrix &operator=(const samedist_matrix &view) {
    return *this = Matrix(view);
  }
  /// Columns stored one after another, as in Eigen and Armadillo.
  template <class T> static Matrix column_major(const T *cells, size_t height, size_t width) {
    return {cells, height, width, 1, static_cast<ptrdiff_t>(height)};
  }
  /// Rows stored one after another, which the matrix then owns.
  template <class Cell> static Matrix keeping(std::vector<Cell> cells, size_t width) {
    auto kept = std::make_shared<std::vector<Cell>>(std::move(cells));
    Matrix matrix(kept->data(), width ? kept->size() / width : 0, width);
    matrix.kept_ = std::move(kept);
    return matrix;
  }

  /// One cell, which must be in range.
  double operator()(size_t row, size_t column) const {
    if (number == SAMEDIST_F32) return static_cast<const float *>(data)[offset(row, column)];
    return static_cast<const double *>(data)[offset(row, column)];
  }

private:
  ptrdiff_t offset(size_t row, size_t column) const {
    return static_cast<ptrdiff_t>(row) * row_stride +
           static_cast<ptrdiff_t>(column) * column_stride;
  }

  template <class Range> static Matrix from(Range &&range) {
    using Cell = typename detail::Row<detail::Item<Range>>::Cell;
    constexpr bool temporary = !std::is_lvalue_reference_v<Range>;
    constexpr bool movable = std::is_constructible_v<detail::Bare<Range>, Range>;
    if constexpr (!detail::is_native<Cell>) {
      return copied<double>(range);
    } else if constexpr (temporary && movable) {
      auto kept = std::make_shared<detail::Bare<Range>>(std::forward<Range>(range));
      Matrix matrix = from(*kept);
      if (!matrix.kept_) matrix.kept_ = std::move(kept);
      return matrix;
    } else if constexpr (temporary && detail::valid<detail::Dereferenced, Range>) {
      return copied<Cell>(range);
    } else {
      return borrowed_if_contiguous<Cell>(range);
    }
  }

  template <class Cell, class Range> static Matrix borrowed_if_contiguous(Range &range) {
    using detail::begin;
    using detail::end;
    if constexpr (detail::valid<detail::Data, Range>) {
      auto count = static_cast<size_t>(range.size());
      // A row of a linear algebra library's matrix may have data() and yet skip cells.
      if constexpr (detail::valid<detail::Address, Range>) {
        if (count > 1 && &*std::next(begin(range)) != range.data() + 1) return copied<Cell>(range);
      }
      return borrowed(range.data(), count);
    } else if constexpr (detail::valid<detail::PointerDistance, Range>) {
      return borrowed(begin(range), static_cast<size_t>(end(range) - begin(range)));
    } else {
      return copied<Cell>(range);
    }
  }

  template <class Item> static Matrix borrowed(const Item *first, size_t count) {
    using Row = detail::Row<Item>;
    static_assert(sizeof(Item) == Row::width * sizeof(typename Row::Cell), "rows have padding");
    return {reinterpret_cast<const typename Row::Cell *>(first), count, Row::width};
  }

  template <class Cell, class Range> static Matrix copied(Range &range) {
    using Item = detail::Item<Range>;
    std::vector<Cell> cells;
    auto append = [&](const Item &item) {
      if constexpr (std::is_arithmetic_v<Item>) {
        cells.push_back(static_cast<Cell>(item));
      } else {
        for (auto cell : item) cells.push_back(static_cast<Cell>(cell));
      }
    };
    if constexpr (detail::valid<detail::Dereferenced, Range>) {
      for (auto &&item : range) append(item);
    } else {
      for (size_t at = 0; at < static_cast<size_t>(range.size()); ++at) append(range.data()[at]);
    }
    return keeping(std::move(cells), detail::Row<Item>::width);
  }

  std::shared_ptr<const void> kept_;
};

} // namespace samedist

#endif // SAMEDIST_MATRIX_HPP
