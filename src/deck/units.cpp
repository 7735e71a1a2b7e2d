#include <fmt/format.h>

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// Blank-separated spellings, and their value.
using Named = std::vector<std::pair<std::string_view, double>>;

// The values are GEOS's, not always the standard's.
constexpr double foot = 1 / 3.281;
const Named units = {{"g gram grams", 1e-3},
                     {"m meter meters metre metres", 1},
                     {"s second seconds", 1},
                     {"min minute minutes", 60},
                     {"hr hrs hour hours", 3600},
                     {"d day days", 86400},
                     {"yr yrs year years", 365.25 * 86400},
                     {"K kelvin", 1},
                     {"Pa pascal pascals", 1},
                     {"N newton newtons", 1},
                     {"J joule joules", 1},
                     {"W watt watts", 1},
                     {"bar bars", 1e5},
                     {"atm atmosphere atmospheres", 101325},
                     {"P poise", 0.1},
                     {"psi", 6894.76},
                     {"bbl barrel barrels", 0.1589873},
                     {"gal gallon gallons", 0.00378541},
                     {"lb pound pounds", 0.453592},
                     {"ft foot feet", foot},
                     {"in inch inches", foot / 12}};
const Named prefixes = {{"G giga", 1e9},    {"M mega", 1e6},  {"k kilo", 1e3},   {"H hecto", 1e2},
                        {"D deca", 1e1},    {"d deci", 1e-1}, {"c centi", 1e-2}, {"m milli", 1e-3},
                        {"mu micro", 1e-6}, {"n nano", 1e-9}};

/// A unit's own name wins over a prefixed one: min is a minute.
std::map<std::string, double> all_names() {
  std::map<std::string, double> names;
  for (const auto& [spellings, size] : units) {
    for (const std::string& name : split(spellings)) {
      names[name] = size;
      for (const auto& [starts, factor] : prefixes) {
        for (const std::string& prefix : split(starts)) names.emplace(prefix + name, factor * size);
      }
    }
  }
  return names;
}

/// Units of the trade that GEOS lacks, and what to write instead.
const std::map<std::string, std::string> missing_units{
    {"D mD md darcy Darcy millidarcy",
     "GEOS has no darcy; write m**2, of which 1 mD is 9.869233e-16"},
    {"h", "an hour is hr"},
    {"stb STB rb RB", "GEOS has only bbl; useSurfaceConditions says where a rate is measured"}};

}  // namespace

double unit_in_si(const std::string& name) {
  static const std::map<std::string, double> sizes = all_names();
  if (const auto found = sizes.find(name); found != sizes.end()) return found->second;
  for (const auto& [spellings, advice] : missing_units) {
    if (contains(split(spellings), name)) throw bad_input(advice);
  }
  throw bad_input(
      fmt::format("there is no unit '{}'; {}", excerpt(name), suggest(name, keys_of(sizes))));
}

}  // namespace flow3d::deck
