#pragma once

#include <string>

namespace rowrex {

/// A finite double in the fewest digits that read back as it, with an exponent of at least two, as in `-1.5e+03`.
std::string formatScientific(double value);

}  // namespace rowrex
