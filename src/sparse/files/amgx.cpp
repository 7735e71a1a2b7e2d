// AMGX adds a line such as "%%AMGX 1 1 diagonal rhs solution" to Matrix Market's comments. After
// the entries then come the diagonal blocks row by row, b, and the first guess. Its later releases
// put each vector's length before it.

#include <fmt/format.h>

#include "core/text.hpp"
#include "sparse/files/market_header.hpp"

namespace flow3d::matrix_files {

void read_amgx_line(std::string_view line, AmgxOptions& options) {
  const std::vector<std::string> words = split(lower_case(line));
  if (words.empty() || (words[0] != "%%amgx" && words[0] != "%%nvamg")) return;
  for (const std::string& word : words) {
    options.block_size = std::max(parse_integer(word).value_or(1), options.block_size);
    options.has_diagonal = options.has_diagonal || word == "diagonal";
    options.has_b = options.has_b || word == "rhs";
    options.has_guess = options.has_guess || word == "solution";
    if (word == "base0") options.first_index = 0;
  }
}

void read_amgx_appendix(const Text& text, const Header& header, StoredSystem& system) {
  const AmgxOptions& options = header.amgx;
  std::vector<double> values;
  std::string_view rest = header.appendix;
  for (auto line = text.take_data_line(rest); !line.empty(); line = text.take_data_line(rest)) {
    while (!line.empty() && line.front() != '%') values.push_back(text.take_value(line));
  }

  const GlobalIndex n = header.rows;
  const GlobalIndex block = options.block_size;
  const GlobalIndex on_diagonal = options.has_diagonal ? n * block : 0;
  const GlobalIndex vectors = (options.has_b ? 1 : 0) + (options.has_guess ? 1 : 0);
  const auto count = static_cast<GlobalIndex>(values.size());
  const GlobalIndex needed = on_diagonal + vectors * n;
  const bool counted = count == needed + vectors;
  const auto refuse = [&] {
    return bad_input(text.locate(header.appendix),
                     fmt::format("{} numbers follow the entries, but AMGX's line calls for {}, in "
                                 "blocks of {} and vectors of {} that may begin with their length",
                                 count, needed, block, n));
  };
  if ((count != needed && !counted) || n % block != 0) throw refuse();

  auto next = values.begin();
  for (GlobalIndex k = 0; k < on_diagonal; ++k) {
    const GlobalIndex row = k / block;
    system.matrix.push_back({row, row - row % block + k % block, *next++});
  }
  for (std::optional<std::vector<Entry>>* vector : {&system.b, &system.guess}) {
    if (!*vector) continue;
    if (counted && *next++ != static_cast<double>(n)) throw refuse();
    for (GlobalIndex row = 0; row < n; ++row) (*vector)->push_back({row, 0, *next++});
  }
}

}  // namespace flow3d::matrix_files
