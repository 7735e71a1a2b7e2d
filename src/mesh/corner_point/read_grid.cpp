// The keywords of a GRDECL file that give the geometry and the units.

#include <fmt/format.h>

#include "core/text.hpp"
#include "mesh/corner_point/editor.hpp"

namespace flow3d::corner_point {
namespace {

constexpr double foot = 0.3048;            // m
constexpr double barrel = 0.158987294928;  // m^3

// These cannot change the answer. The second kind has one record.
const std::vector<std::string> bare_remarks =
    split("ECHO NOECHO GRID INIT NEWTRAN NOGGF WARN NOWARN");
const std::vector<std::string> remarks =
    split("GDORIENT GRIDFILE RPTGRID FAULTDIM MESSAGES FILEUNIT");

const std::vector<std::string> own_keywords = split(
    "SPECGRID DIMENS COORD ZCORN COORDSYS PINCH MINPV MINPORV METRIC FIELD GRIDUNIT MAPUNITS "
    "MAPAXES END");

/// These would.
const std::vector<std::string> unsupported = split(
    "ADDREG ADDZCORN AQUCON AQUNUM CARFIN COPYBOX COPYREG DEPTH DZNET EDIT EDITNNC EQLZCORN "
    "EQUALREG GDFILE IMPORT LAB MINPVV MULTIREG MULTREGP MULTREGT NNC NONNC OLDTRAN OPERATE "
    "OPERATER PERMXY PERMYZ PERMZX PINCHNUM PINCHREG PINCHXY PORV PVTNUM RADIAL ROCKNUM RUNSPEC "
    "TRANX TRANY TRANZ");

double metres_in(const Record& record) {
  const std::string unit = record.word(0, "METRES");
  if (unit == "METRES" || unit == "METERS") return 1;
  if (unit == "FEET") return foot;
  throw record.bad_item(0, "give METRES or FEET");
}

class Reader {
 public:
  explicit Reader(const Source& source) : scanner_(source.path) {
    grid_.name = source.path.string();
    for (const std::string& keyword : source.ignored) ignored_.push_back(upper_case(keyword));
    if (source.units != Units::of_file) metres_ = source.units == Units::field ? foot : 1;
  }

  Grid read() {
    for (std::string keyword; !(keyword = scanner_.next_keyword()).empty() && keyword != "END";) {
      if (contains(ignored_, keyword) || contains(remarks, keyword)) {
        scanner_.skip_record();
      } else if (Editor::takes(keyword)) {
        editor(keyword).read(keyword);
      } else if (contains(own_keywords, keyword)) {
        read_own(keyword);
      } else if (!contains(bare_remarks, keyword)) {
        throw refuse(keyword);
      }
    }
    if (grid_.pillars.empty() || grid_.depths.empty())
      throw bad_input({grid_.name},
                      "a grid needs SPECGRID, COORD and ZCORN; add those that are missing");
    editor("").apply_faults();
    convert_to_metres();
    return std::move(grid_);
  }

 private:
  Error refuse(const std::string& keyword) const {
    if (contains(split("DX DY DZ DXV DYV DZV TOPS"), keyword))
      return bad_input(
          scanner_.where(),
          fmt::format("{} belongs to a block-centred grid; export the grid with COORD and ZCORN",
                      keyword));
    if (contains(unsupported, keyword)) {
      return bad_input(
          scanner_.where(),
          fmt::format(
              "flow3d does not support {}, which would change the answer; give the grid without it",
              keyword));
    }
    std::vector<std::string> known = own_keywords;
    known.insert(known.end(), property_names().begin(), property_names().end());
    return bad_input(scanner_.where(), fmt::format("flow3d knows no keyword '{}'; {}. If it cannot "
                                                   "change the answer, list it in ignoredKeywords",
                                                   excerpt(keyword), suggest(keyword, known)));
  }

  Editor& editor(const std::string& keyword) {
    if (!editor_)
      throw bad_input(scanner_.where(), keyword + " needs the grid's size; put SPECGRID before it");
    return *editor_;
  }

  void read_own(const std::string& keyword) {
    if (keyword == "SPECGRID" || keyword == "DIMENS") return read_size(scanner_.record(5));
    if (keyword == "COORD") return read_pillars();
    if (keyword == "PINCH") return read_pinch(scanner_.record(5));
    if (keyword == "METRIC" || keyword == "FIELD") return set_unit(keyword == "FIELD" ? foot : 1);
    if (keyword == "ZCORN") {
      editor(keyword);
      grid_.depths = coordinates(8 * static_cast<std::size_t>(grid_.cells()));
    } else if (keyword == "COORDSYS") {
      const Record record = scanner_.record(6);
      if (record.word(2, "INCOMP") != "INCOMP") throw record.bad_item(2, "flow3d closes no circle");
    } else if (keyword == "GRIDUNIT") {
      const Record record = scanner_.record(2);
      set_unit(metres_in(record));
      is_on_map_ = record.word(1, "") == "MAP";
    } else if (keyword == "MAPUNITS") {
      map_metres_ = metres_in(scanner_.record(1));
    } else if (keyword == "MAPAXES") {
      map_axes_ = scanner_.record(6);
    } else {
      least_pore_volume_ = scanner_.record(1);
    }
  }

  void read_size(const Record& record) {
    constexpr int longest = 1'000'000;
    const Index3 size{record.integer(0, 1, longest), record.integer(1, 1, longest),
                      record.integer(2, 1, longest)};
    if (record.integer(3, 1, longest, 1) > 1)
      throw record.bad_item(3, "flow3d takes one reservoir");
    if (!starts_with(record.word(4, "F"), "F"))
      throw record.bad_item(4, "flow3d takes no cylindrical coordinates; give F");
    if (editor_ && size != grid_.size)
      throw bad_input(record.where, "the grid was given another size before; make the two agree");
    if (editor_) return;
    check_mesh_size(to_string(record.where), product(size), 8);
    grid_.size = size;
    editor_.emplace(scanner_, grid_);
  }

  std::vector<double> coordinates(std::size_t count) {
    constexpr double farthest = 1e30;
    std::vector<double> values = scanner_.numbers(count);
    const auto bad = std::find_if(values.begin(), values.end(),
                                  [](double x) { return !(std::abs(x) <= farthest); });
    if (bad != values.end()) {
      throw bad_input(
          scanner_.where(),
          fmt::format(
              "value {} of this keyword is left to a default, or beyond {:g}; give a coordinate",
              bad - values.begin() + 1, farthest));
    }
    return values;
  }

  void read_pillars() {
    editor("COORD");
    const std::vector<double> x =
        coordinates(std::size_t{6} * (grid_.size[0] + 1) * (grid_.size[1] + 1));
    grid_.pillars.clear();
    for (std::size_t k = 0; k < x.size(); k += 3)
      grid_.pillars.push_back({x[k], x[k + 1], x[k + 2]});
  }

  void read_pinch(const Record& record) {
    const auto choice = [&](std::size_t item, const char* usual, const char* other) {
      const std::string word = record.word(item, usual);
      if (word != usual && word != other)
        throw record.bad_item(item, fmt::format("give {} or {}", usual, other));
      return word == other;
    };
    if (record.word(3, "TOPBOT") != "TOPBOT")
      throw record.bad_item(3, "flow3d supports only TOPBOT");
    grid_.pinch = Pinch{record.number(0, Pinch().threshold), !choice(1, "GAP", "NOGAP"),
                        record.number(2, HUGE_VAL), choice(4, "TOP", "ALL")};
  }

  void set_unit(double metres) {
    if (metres_.value_or(metres) != metres)
      throw bad_input(
          scanner_.where(),
          "this contradicts the units that the deck or an earlier keyword gave; make them agree");
    metres_ = metres;
  }

  void convert_to_metres() {
    const double metres = metres_.value_or(1);
    for (double& depth : grid_.depths) depth *= metres;
    for (Vec3& point : grid_.pillars) point = metres * point;
    if (grid_.pinch) {
      grid_.pinch->threshold *= metres;
      grid_.pinch->largest_gap *= metres;
    }
    if (least_pore_volume_) {
      if (grid_.find("PORO") == nullptr)
        throw bad_input(least_pore_volume_->where, "this needs PORO; add it to the grid");
      grid_.least_pore_volume = least_pore_volume_->number(0, 1e-6) * (metres == foot ? barrel : 1);
    }
    if (map_axes_ && !is_on_map_) move_to_map(*map_axes_);
  }

  /// MAPAXES has a point on the grid's y axis, its origin, and a point on its x axis.
  void move_to_map(const Record& axes) {
    const auto point = [&](std::size_t k) {
      return Vec3{axes.number(2 * k), axes.number(2 * k + 1), 0};
    };
    const Vec3 x = point(2) - point(1);
    const Vec3 y = point(0) - point(1);
    if (!(length(cross(x, y)) > 0.99 * length(x) * length(y)))
      throw bad_input(axes.where,
                      "the axes of MAPAXES are not at a right angle; correct or remove it");
    const Vec3 origin = map_metres_.value_or(metres_.value_or(1)) * point(1);
    for (Vec3& p : grid_.pillars)
      p = origin + p[0] / length(x) * x + p[1] / length(y) * y + Vec3{0, 0, p[2]};
  }

  Scanner scanner_;
  std::vector<std::string> ignored_;
  Grid grid_;
  std::optional<Editor> editor_;  ///< Once the size is known.

  // These wait for the units, which may come last.
  std::optional<double> metres_, map_metres_;
  std::optional<Record> map_axes_, least_pore_volume_;
  bool is_on_map_ = false;
};

}  // namespace

Grid read_grid(const Source& source) { return Reader(source).read(); }

}  // namespace flow3d::corner_point
