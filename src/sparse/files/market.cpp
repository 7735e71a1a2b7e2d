// The entries of a Matrix Market file.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/log.hpp"
#include "core/text.hpp"
#include "sparse/files/market_header.hpp"
#include "sparse/files/readers.hpp"

namespace flow3d::matrix_files {
namespace {

/// A matrix with more empty rows than this is refused before memory is allocated for them. With
/// fewer, a later check names the first empty row.
constexpr GlobalIndex most_empty_rows = 1'000'000;

struct File {
  File(MPI_Comm ranks, const FileBytes& bytes) : comm(ranks), text(bytes) {
    collectively(comm, [&] { header = read_header(text); });
    share = text.share(header.body, rank_of(comm), size_of(comm));
  }

  Error error(std::string_view place, const std::string& message) const {
    return bad_input(text.locate(place), message);
  }

  MPI_Comm comm;
  Text text;
  Header header;
  std::string_view share;
};

Entry parse_entry(const File& file, const std::string_view whole) {
  const Header& header = file.header;
  std::string_view line = whole;
  const auto take_index = [&](const char* what, GlobalIndex size) {
    const GlobalIndex index = file.text.take_integer(line, what);
    const GlobalIndex first = header.amgx.first_index;
    if (index >= first && index < first + size) return index - first;
    throw file.error(
        whole, fmt::format("the {} {} is outside {} to {}{}", what, index, first, first + size - 1,
                           index == 0 ? "; Matrix Market counts from 1" : ""));
  };
  const GlobalIndex row = take_index("row", header.rows);
  const GlobalIndex column = header.has_columns ? take_index("column", header.columns) : 0;
  const double value = header.has_values ? file.text.take_value(line) : 1;
  if (!line.empty() && line.front() != '%') {
    throw file.error(whole, fmt::format("'{}' follows the entry; the banner allows {} value",
                                        excerpt(trim(line)), header.has_values ? "one" : "no"));
  }
  if (header.symmetry == Symmetry::skew && row == column && value != 0) {
    throw file.error(whole, "a skew-symmetric matrix has only zeros on its diagonal");
  }
  return {row, column, value};
}

/// Calls use(entry, its line) for this rank's share. In array format, row and column are left at 0.
template <class Use>
void for_each_entry(const File& file, const Use& use) {
  std::string_view rest = file.share;
  for (auto line = file.text.take_data_line(rest); !line.empty();
       line = file.text.take_data_line(rest)) {
    const std::string_view place = line;
    if (file.header.coordinate) {
      use(parse_entry(file, line), place);
      continue;
    }
    while (!line.empty() && line.front() != '%') use({0, 0, file.text.take_value(line)}, place);
  }
}

/// Returns how many entries the lower ranks have.
GlobalIndex check_count(const File& file, GlobalIndex own) {
  const std::vector<GlobalIndex> counts = all_gather(file.comm, std::vector{own}).items;
  const GlobalIndex total = std::reduce(counts.begin(), counts.end());
  const GlobalIndex earlier = std::reduce(counts.begin(), counts.begin() + rank_of(file.comm));
  const Header& header = file.header;
  if (total == header.listed) return earlier;

  const int line = file.text.locate(header.sizes).line;
  collectively(file.comm, [&] {
    if (total < header.listed && rank_of(file.comm) == 0) {
      const std::string_view all = trim(file.text.all());
      throw file.error(all.substr(all.size()),
                       fmt::format("the file ends after {} of the {} entries that line {} "
                                   "announces; it seems cut short",
                                   total, header.listed, line));
    }
    GlobalIndex number = earlier;
    for_each_entry(file, [&](const Entry& /*entry*/, std::string_view place) {
      if (number++ != header.listed) return;
      throw file.error(place, fmt::format("line {} announces {} entries, but the file has {}", line,
                                          header.listed, total));
    });
  });
  return earlier;
}

/// Assigns rows and columns to the values of an array-format file. It lists each column whole
/// (general), from the diagonal down (symmetric), or from below the diagonal (skew-symmetric).
void place_array(const Header& header, GlobalIndex earlier, std::vector<Entry>& entries) {
  if (entries.empty()) return;
  const auto top = [&](GlobalIndex column) {
    if (header.symmetry == Symmetry::general) return GlobalIndex{0};
    return header.symmetry == Symmetry::symmetric ? column : column + 1;
  };
  GlobalIndex column = 0;
  GlobalIndex row = top(0) + earlier;
  for (Entry& entry : entries) {
    while (row >= header.rows) row += top(++column) - header.rows;
    entry = {row++, column, entry.value};
  }
  const auto is_zero = [](const Entry& entry) { return entry.value == 0; };
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_zero), entries.end());
}

/// A symmetric file may give a_ij or a_ji. Giving both is refused, since it might mean their sum.
void refuse_both_sides(const File& file, const std::vector<Entry>& entries) {
  const auto anywhere = [&](auto holds) {
    return global_max(file.comm, std::any_of(entries.begin(), entries.end(), holds) ? 1 : 0) == 1;
  };
  if (!anywhere([](const Entry& e) { return e.row < e.column; }) ||
      !anywhere([](const Entry& e) { return e.row > e.column; })) {
    return;
  }
  std::vector<std::vector<Entry>> outgoing(size_of(file.comm));
  for (const Entry& e : entries) outgoing[(e.row + e.column) % outgoing.size()].push_back(e);
  std::vector<Entry> met = all_to_all(file.comm, outgoing).items;
  std::sort(met.begin(), met.end(), comes_before);
  const auto twice = std::find_if(met.begin(), met.end(), [&](const Entry& e) {
    return e.row < e.column &&
           std::binary_search(met.begin(), met.end(), Entry{e.column, e.row, 0}, comes_before);
  });
  std::vector<Entry> found(twice, twice == met.end() ? twice : twice + 1);
  found = all_gather(file.comm, found).items;
  if (found.empty()) return;

  const Entry pair = *std::min_element(found.begin(), found.end(), comes_before);
  collectively(file.comm, [&] {
    for_each_entry(file, [&](const Entry& entry, std::string_view place) {
      if (entry.row != pair.row || entry.column != pair.column) return;
      throw file.error(place,
                       fmt::format("both ({0}, {1}) and ({1}, {0}) are given, but the banner "
                                   "says that one stands for both. If the file lists the "
                                   "whole matrix, change its symmetry to general",
                                   pair.row + 1, pair.column + 1));
    });
  });
}

void mirror(Symmetry symmetry, std::vector<Entry>& entries) {
  for (std::size_t k = 0, listed = entries.size(); k < listed; ++k) {
    const auto [i, j, value] = entries[k];
    if (i != j) entries.push_back({j, i, symmetry == Symmetry::skew ? -value : value});
  }
}

std::vector<Entry> read_body(const File& file) {
  const Header& header = file.header;
  const bool mirrored = header.symmetry != Symmetry::general;

  // An entry takes at least two bytes, whatever the header claims.
  const std::size_t even_share = header.listed / size_of(file.comm) * 9 / 8;
  std::vector<Entry> entries;
  entries.reserve(std::min(even_share, file.share.size() / 2) * (mirrored ? 2 : 1));
  collectively(file.comm, [&] {
    for_each_entry(file,
                   [&](const Entry& entry, std::string_view /*at*/) { entries.push_back(entry); });
  });
  const GlobalIndex earlier = check_count(file, static_cast<GlobalIndex>(entries.size()));
  if (const std::string warning = file.text.warning_about_end(); !warning.empty())
    write_warning(warning);
  if (!header.coordinate) place_array(header, earlier, entries);
  if (mirrored) {
    refuse_both_sides(file, entries);
    mirror(header.symmetry, entries);
  }
  return entries;
}

}  // namespace

StoredSystem read_market(MPI_Comm comm, const FileBytes& bytes, Length length) {
  const File file(comm, bytes);
  const Header& header = file.header;
  const Location where = file.text.locate(header.sizes);
  check_shape(comm, where, header.rows, header.columns, header.listed, length);
  if (header.symmetry != Symmetry::general)
    check_shape(comm, where, header.rows, header.columns, 2 * header.listed, length);

  StoredSystem system;
  system.rows = length.value_or(header.rows);
  if (length) {
    for (Entry& entry : system.b.emplace(read_body(file)))
      entry = {entry.row + entry.column, 0, entry.value};
    return system;
  }
  system.matrix = read_body(file);
  if (header.amgx.has_b) system.b.emplace();
  if (header.amgx.has_guess) system.guess.emplace();
  if (header.amgx.has_appendix())
    on_first_rank(comm, [&] { read_amgx_appendix(file.text, header, system); });
  if (!header.amgx.has_diagonal && header.rows > 2 * header.listed + most_empty_rows) {
    throw bad_input(where, fmt::format("{} entries leave most of the {} rows empty", header.listed,
                                       header.rows));
  }
  return system;
}

}  // namespace flow3d::matrix_files
