#pragma once

namespace locus::trigger {

/// For the outputs whose name ends in .mdf.
struct MdfOptions {
  /// With zlib, each record that becomes shorter by it.
  bool compress = false;
  /// Drop the HLT1 reports that an input has. Otherwise they are an error, so that none is lost unawares.
  bool replace_reports = false;
};

}  // namespace locus::trigger
