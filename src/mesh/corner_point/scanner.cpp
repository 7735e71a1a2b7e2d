#include "mesh/corner_point/scanner.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"

namespace flow3d::corner_point {
namespace {

constexpr std::size_t deepest_include = 16;
constexpr int most_files = 1000;

/// DOS ends a file with the last.
bool is_blank(char c) { return c == ' ' || ('\t' <= c && c <= '\r') || c == '\x1A'; }

/// Fortran may write the exponent with a D.
std::optional<double> parse_number(std::string_view text) {
  if (const std::optional<double> number = parse_real(text)) return number;
  std::string spelt = upper_case(text);
  std::replace(spelt.begin(), spelt.end(), 'D', 'E');
  return parse_real(spelt);
}

}  // namespace

Error Record::bad_item(std::size_t item, const std::string& advice) const {
  const std::string value =
      has(item) ? fmt::format("is '{}'", excerpt(*items[item])) : "is missing";
  return bad_input(where, fmt::format("item {} of {} {}; {}", item + 1, keyword, value, advice));
}

std::string Record::word(std::size_t item, const char* usual) const {
  if (has(item)) return upper_case(trim(*items[item]));
  if (usual == nullptr) throw bad_item(item, "give a name");
  return usual;
}

double Record::number(std::size_t item, std::optional<double> usual) const {
  const std::optional<double> value = has(item) ? parse_number(*items[item]) : usual;
  if (!value) throw bad_item(item, "give a number");
  return *value;
}

int Record::integer(std::size_t item, int least, int most, std::optional<int> usual) const {
  const std::optional<int> value = has(item) ? parse_integer(*items[item]) : usual;
  if (!value || *value < least || *value > most)
    throw bad_item(item, fmt::format("give a whole number from {} to {}", least, most));
  return *value;
}

Scanner::Scanner(const std::filesystem::path& path) : folder_(path.parent_path()) { open(path); }

void Scanner::open(const std::filesystem::path& path) {
  File file{decompressed(map_file(path))};
  const std::string_view bytes = file.contents.bytes;
  if (contains(bytes.substr(0, 1024), '\0')) {
    throw bad_input(
        {file.contents.name},
        "this is binary, as EGRID is, or in UTF-16; save the grid as GRDECL, in ASCII or UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(bytes, byte_order_mark)) file.at = byte_order_mark.size();
  files_.push_back(std::move(file));
}

// As in Eclipse, a path starts from the folder of the first file.
void Scanner::include() {
  if (files_.size() > deepest_include || ++files_opened_ > most_files) {
    throw bad_input(
        where(),
        fmt::format("a grid may include {} files, nested {} deep; does one include itself?",
                    most_files, deepest_include));
  }
  const bool is_quoted = starts_with(rest(), "'") || starts_with(rest(), "\"");
  std::string name(take_word());
  if (!is_quoted && !name.empty() && name.back() == '/') {
    name.pop_back();
    --files_.back().at;
  }
  record(0);
  std::replace(name.begin(), name.end(), '\\', '/');
  try {
    open(folder_ / trim(name));
  } catch (const Error& error) {
    throw bad_input(where(), error.what());
  }
}

std::string_view Scanner::rest() {
  auto& [contents, at, line] = files_.back();
  const std::string_view text = contents.bytes;
  while (at < text.size()) {
    if (text[at] == '-' && starts_with(text.substr(at), "--")) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (is_blank(text[at])) {
      line +=
          text[at] == '\n' || (text[at] == '\r' && !starts_with(text.substr(at), "\r\n")) ? 1 : 0;
      ++at;
    } else {
      break;
    }
  }
  return text.substr(at);
}

std::string_view Scanner::take_word(char end) {
  const std::string_view text = rest();
  std::size_t& at = files_.back().at;
  if (!text.empty() && (text[0] == '\'' || text[0] == '"')) {
    const std::size_t close = text.find_first_of(std::string{text[0], '\r', '\n'}, 1);
    if (close == std::string_view::npos || text[close] != text[0])
      throw bad_input(place(), "this quotation does not end on its line");
    at += close + 1;
    return text.substr(1, close - 1);
  }
  std::size_t size = 0;
  while (size < text.size() && !is_blank(text[size]) && text[size] != end &&
         !(text[size] == '-' && starts_with(text.substr(size), "--")))
    ++size;
  at += size;
  return text.substr(0, size);
}

std::string Scanner::next_keyword() {
  for (bool skipping = false; !files_.empty();) {
    if (rest().empty()) {
      if (skipping) throw bad_input(where(), "this SKIP has no ENDSKIP");
      files_.pop_back();
    } else if (skipping) {
      const std::string_view line = rest().substr(0, rest().find_first_of("\r\n"));
      skipping = !starts_with(upper_case(line), "ENDSKIP");
      files_.back().at += line.size();
    } else {
      keyword_place_ = place();
      keyword_ = upper_case(take_word());
      skipping = keyword_ == "SKIP";
      if (keyword_ == "INCLUDE") {
        include();
      } else if (!skipping && !keyword_.empty() && keyword_ != "/") {
        return keyword_;
      }
    }
  }
  return "";
}

// Eclipse ignores the rest of the line, and so would silently drop a second record.
void Scanner::end_record() {
  File& file = files_.back();
  std::string_view remark = file.contents.bytes.substr(++file.at);
  remark = remark.substr(0, remark.find_first_of("\r\n"));
  file.at += remark.size();
  remark = trim(remark.substr(0, remark.find("--")));
  if (!remark.empty() && remark.back() == '/') {
    throw bad_input(
        place(),
        fmt::format(
            "'{}' follows a slash, where it would be a comment; move it to a line of its own",
            excerpt(remark)));
  }
}

std::optional<Scanner::Item> Scanner::next_item() {
  const std::string_view text = rest();
  if (text.empty())
    throw bad_input(
        where(),
        fmt::format("the file ends within {}; is it whole? A record ends with /", keyword_));
  if (text[0] == '/') {
    end_record();
    return std::nullopt;
  }
  std::string_view word = take_word('/');
  if (text[0] == '\'' || text[0] == '"') return Item{1, word};
  if (word.back() == ',') word.remove_suffix(1);
  const std::size_t star = word.find('*');
  if (star == std::string_view::npos) return Item{word.empty() ? 0U : 1U, word};
  const int count = star == 0 ? 1 : parse_integer(word.substr(0, star)).value_or(0);
  if (count < 1) return Item{1, word};
  if (star + 1 == word.size()) return Item{static_cast<std::size_t>(count), std::nullopt};
  return Item{static_cast<std::size_t>(count), word.substr(star + 1)};
}

Record Scanner::record(std::size_t most_items) {
  rest();
  Record record{place(), keyword_};
  while (const std::optional<Item> item = next_item()) {
    if (record.items.size() + item->count > most_items) {
      throw bad_input(record.where,
                      fmt::format("a record of {} has at most {} items; is its / missing?",
                                  keyword_, most_items));
    }
    record.items.insert(record.items.end(), item->count, std::optional<std::string>(item->value));
  }
  return record;
}

std::vector<double> Scanner::numbers(std::size_t count) {
  std::vector<double> values;
  values.reserve(std::min(count, rest().size()));
  std::size_t found = 0;
  while (const std::optional<Item> item = next_item()) {
    std::optional<double> value = item->value ? parse_number(*item->value) : NAN;
    // Exports write this in inactive cells. An active one refuses it later.
    if (!value && upper_case(item->value.value_or("")) == "NAN") value = HUGE_VAL;
    if (!value && item->count > 0) {
      const std::string_view word = item->value.value_or("");
      throw bad_input(
          place(),
          fmt::format("'{}' in {} is not a number; {}", excerpt(word), keyword_,
                      contains(word, ',') ? "write decimal points, and part the numbers by blanks"
                      : found == count    ? "end the numbers with /"
                                          : "correct it"));
    }
    found += item->count;
    if (found <= count) values.insert(values.end(), item->count, value.value_or(0));
  }
  if (found != count) {
    throw bad_input(
        where(),
        fmt::format("{} has {} values, and needs {}; check SPECGRID, and any BOX before it",
                    keyword_, found, count));
  }
  return values;
}

void Scanner::skip_record() {
  while (next_item()) continue;
}

}  // namespace flow3d::corner_point
