#pragma once

#include <locus/trigger/result.hpp>

#include <iosfwd>
#include <string>

namespace locus::trigger {

/// One page that draws all but the best candidates. It has no script and loads nothing.
std::string html_report(Result const& result);

/// The events that pass each pair of lines, as tables of a few columns each.
void write_overlaps(Result const& result, std::ostream& out);

/// Lists the lines that never or always fire, and, from the cut flows, the expressions that were undefined.
void write_findings(Result const& result, std::ostream& out);

}  // namespace locus::trigger
