// <Aquifer>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// The dimensionless pressure at the edge of an infinite aquifer, after van Everdingen and Hurst,
/// at the knots that GEOS has.
const Table early_influence{
    {{0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7,  0.8,  0.9,  1,
      1.5,  2,    2.5, 3,    4,   5,    6,   7,   8,   9,   10,   15,   20,   25,
      30,   40,   50,  60,   70,  80,   90,  100, 200, 800, 1600, 3200, 6400, 12800}},
    {0.112, 0.229, 0.315, 0.376,  0.424,  0.469,  0.503, 0.564,  0.616, 0.659, 0.702,
     0.735, 0.772, 0.802, 0.927,  1.02,   1.101,  1.169, 1.275,  1.362, 1.436, 1.5,
     1.556, 1.604, 1.651, 1.829,  1.96,   2.067,  2.147, 2.282,  2.388, 2.476, 2.55,
     2.615, 2.672, 2.723, 3.0537, 3.7468, 4.0934, 4.44,  4.7866, 5.1331}};

/// Later, P grows as ln(t) / 2.
Table infinite_aquifer() {
  constexpr double ratio = 1.05;
  Table table = early_influence;
  for (std::vector<double>& t = table.axes[0]; t.back() < 1e20;) {
    t.push_back(ratio * t.back());
    table.values.push_back(table.values.back() + std::log(ratio) / 2);
  }
  return table;
}

constexpr double two_pi = 6.283;  // As GEOS rounds it.

}  // namespace

Aquifer read_aquifer(const Element& element, Specification faces, const Functions& functions) {
  const auto size = [&](const char* name) { return get<double>(element, name, positive); };
  const Rule turn{[](double angle) { return 0 < angle && angle <= 360; },
                  "above 0 and at most 360"};
  const double r = size("aquiferInnerRadius");
  const double storage = size("aquiferPorosity") * size("aquiferTotalCompressibility") * r * r;

  Aquifer aquifer;
  aquifer.faces = std::move(faces);
  aquifer.pressure = get<double>(element, "aquiferInitialPressure");
  aquifer.elevation = get<double>(element, "aquiferElevation");
  aquifer.density = size("aquiferWaterDensity");
  aquifer.time_constant = size("aquiferWaterViscosity") * storage / size("aquiferPermeability");
  aquifer.capacity = two_pi * size("aquiferThickness") *
                     get<double>(element, "aquiferAngle", turn) / 360 * storage;
  aquifer.influence =
      read_curve(element, "pressureInfluenceFunctionName", Interpolation::linear, functions)
          .value_or(infinite_aquifer());
  return aquifer;
}

}  // namespace flow3d::deck
