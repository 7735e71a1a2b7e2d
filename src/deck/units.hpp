#pragma once

#include <string>

namespace flow3d::deck {

/// The size in SI of a unit such as MPa or bbl. An unknown one is bad input, without a place.
double unit_in_si(const std::string& name);

}  // namespace flow3d::deck
