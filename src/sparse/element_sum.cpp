#include "sparse/element_sum.hpp"

#include <fmt/format.h>

#include <limits>
#include <numeric>

#include "core/error.hpp"

namespace flow3d {
namespace {

constexpr GlobalIndex right_side = -1;

/// An entry of a table: where it goes, and its place among the tables of all ranks.
struct Term {
  GlobalIndex row, column, source;
};

struct Elements {
  const std::vector<int>& offsets;
  const std::vector<GlobalIndex>& unknowns;
  std::vector<int> starts;
  Distribution sources;

  /// visit(term) along that row of the tables which belongs to unknowns[k], of element e.
  template <class Visit>
  void for_each_term(int e, int k, const Visit& visit) const {
    const int n = offsets[e + 1] - offsets[e];
    const GlobalIndex first = sources.first() + starts[e] + GlobalIndex{k - offsets[e]} * (n + 1);
    for (int m = 0; m <= n; ++m)
      visit(Term{unknowns[k], m < n ? unknowns[offsets[e] + m] : right_side, first + m});
  }
};

std::vector<int> table_starts(MPI_Comm comm, const std::vector<int>& offsets) {
  std::vector<int> starts{0};
  collectively(comm, [&] {
    // This leaves room for the terms that other ranks send.
    constexpr GlobalIndex most = std::numeric_limits<int>::max() / 4 * 3;
    for (std::size_t e = 1; e < offsets.size(); ++e) {
      const GlobalIndex n = offsets[e] - offsets[e - 1];
      const GlobalIndex next = starts.back() + n * (n + 1);
      if (next > most)
        throw bad_input(
            fmt::format("a rank's cell matrices may have {} entries; use more ranks", most));
      starts.push_back(static_cast<int>(next));
    }
  });
  return starts;
}

/// The terms of this rank's rows, from its own elements and from those of others.
class RowTerms {
 public:
  RowTerms(const Distribution& rows, const Elements& elements) : rows_(rows), elements_(elements) {
    std::vector<std::vector<Term>> outgoing(rows.ranks());
    for (int e = 0; e + 1 < static_cast<int>(elements.offsets.size()); ++e) {
      for (int k = elements.offsets[e]; k < elements.offsets[e + 1]; ++k) {
        const GlobalIndex row = elements.unknowns[k];
        if (rows.owns(row)) {
          own_.push_back({static_cast<int>(row - rows.first()), e, k});
        } else {
          elements.for_each_term(
              e, k, [&](const Term& term) { outgoing[rows.owner(row)].push_back(term); });
        }
      }
    }
    received_ = all_to_all(rows.comm, outgoing).items;
    const auto by_row = [](const auto& a, const auto& b) { return a.row < b.row; };
    std::stable_sort(own_.begin(), own_.end(), by_row);
    std::stable_sort(received_.begin(), received_.end(), by_row);
  }

  /// visit(terms) for each row in turn.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    auto own = own_.begin();
    auto received = received_.begin();
    std::vector<Term> terms;
    for (int row = 0; row < rows_.owned(); ++row) {
      terms.clear();
      for (; own != own_.end() && own->row == row; ++own)
        elements_.for_each_term(own->element, own->place,
                                [&](const Term& term) { terms.push_back(term); });
      for (; received != received_.end() && received->row == rows_.first() + row; ++received)
        terms.push_back(*received);
      visit(terms);
    }
  }

 private:
  struct TableRow {
    int row, element, place;
  };

  const Distribution& rows_;
  const Elements& elements_;
  std::vector<TableRow> own_;
  std::vector<Term> received_;
};

struct Graph {
  std::vector<int> offsets{0}, columns;

  void end_row() { offsets.push_back(static_cast<int>(columns.size())); }
};

}  // namespace

ElementSum::ElementSum(const Space& space, const Distribution& rows,
                       const std::vector<int>& offsets, const std::vector<GlobalIndex>& unknowns) {
  Elements elements{offsets, unknowns, table_starts(rows.comm, offsets), {}};
  elements.sources = distribute(rows.comm, elements.starts.back());
  const RowTerms row_terms(rows, elements);

  std::vector<GlobalIndex> ghost_columns;
  std::vector<GlobalIndex> ghost_sources;
  row_terms.for_each_row([&](const std::vector<Term>& terms) {
    for (const Term& term : terms) {
      if (term.column != right_side && !rows.owns(term.column))
        ghost_columns.push_back(term.column);
      if (!elements.sources.owns(term.source)) ghost_sources.push_back(term.source);
    }
  });
  const auto columns = std::make_shared<const Halo>(rows, ghost_columns);
  const auto sources = std::make_shared<const Halo>(elements.sources, ghost_sources);

  Graph pattern;
  Graph to_values;
  Graph to_rhs;
  row_terms.for_each_row([&](std::vector<Term>& terms) {
    std::sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) {
      return std::pair(a.column, a.source) < std::pair(b.column, b.source);
    });
    for (std::size_t k = 0; k < terms.size(); ++k) {
      const GlobalIndex column = terms[k].column;
      (column == right_side ? to_rhs : to_values)
          .columns.push_back(sources->to_local(terms[k].source));
      if (column == right_side || (k + 1 < terms.size() && terms[k + 1].column == column)) continue;
      pattern.columns.push_back(columns->to_local(column));
      to_values.end_row();
    }
    pattern.end_row();
    to_rhs.end_row();
  });

  // Empty rows align the right-hand side as an array of its own would be.
  while (to_values.offsets.size() % 32 != 1) to_values.end_row();
  const std::size_t first_rhs = to_values.offsets.size() - 1;
  for (int row = 0; row < rows.owned(); ++row) {
    to_values.columns.insert(to_values.columns.end(), to_rhs.columns.begin() + to_rhs.offsets[row],
                             to_rhs.columns.begin() + to_rhs.offsets[row + 1]);
    to_values.end_row();
  }

  starts = to_device("elements::starts", elements.starts);
  tables = Vector("elements::tables", elements.starts.back());
  sums_ = filled(space, "elements::sums", first_rhs + rows.owned(), 0);
  rhs = sums_.slice(first_rhs, rows.owned());
  matrix = {rows,
            columns,
            to_device("elements::offsets", pattern.offsets),
            to_device("elements::columns", pattern.columns),
            sums_.slice(0, pattern.columns.size()),
            space};
  ones_ = {distribute(rows.comm, static_cast<int>(sums_.size())),
           sources,
           to_device("elements::term_offsets", to_values.offsets),
           to_device("elements::terms", to_values.columns),
           filled(space, "elements::ones", to_values.columns.size(), 1),
           space};
}

}  // namespace flow3d
