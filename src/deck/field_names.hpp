#pragma once

// The fields that an output can hold, under GEOS's names.

#include "deck/case.hpp"

namespace flow3d::deck {

/// `usual` ones are plotted unasked.
struct FieldNames {
  std::vector<std::string> usual, others;

  std::vector<std::string> all() const {
    std::vector<std::string> names = usual;
    names.insert(names.end(), others.begin(), others.end());
    return names;
  }
};

inline FieldNames field_names(const Region& region) {
  if (!region.simulated)
    return {{"elementCenter", "elementVolume", "ghostRank"}, {"localToGlobalMap"}};
  return {{"elementCenter", "elementVolume", "ghostRank", "pressure", "deltaPressure", "mass",
           "temperature", region.fluid_name + "_density", region.porosity_name + "_porosity",
           region.porosity_name + "_referencePorosity", region.permeability_name + "_permeability"},
          {"localToGlobalMap", "initialPressure", "mobility", "netToGross", "gravityCoefficient",
           region.fluid_name + "_viscosity"}};
}

inline FieldNames field_names(const Well& well) {
  return {{"elementCenter", "elementVolume", "ghostRank", "pressure", "connectionRate",
           "wellTemperature", well.fluid_name + "_density"},
          {well.fluid_name + "_viscosity"}};
}

inline const std::vector<std::string> face_field_names = {"faceCenter", "faceArea", "facePressure",
                                                          "permeabilityTransMultiplier"};

}  // namespace flow3d::deck
