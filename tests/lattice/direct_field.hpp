#pragma once

// A gauge field, its observables and its files, straight from their definitions. It shares no code with the
// checker.

#include <array>
#include <complex>
#include <cstdint>
#include <string>
#include <vector>

namespace locus::test {

using Point = std::array<int, 4>;
using Su3 = std::array<std::complex<double>, 9>;

struct Found {
  double value;
  Point site;
  int component;
};

/// Each list is in the order that decides ties.
struct DirectObservables {
  std::vector<Found> plaquettes;
  std::vector<Found> violations;
  std::vector<Found> densities;
  double link_trace = 0;
  std::complex<double> polyakov_loop;
};

class DirectField {
 public:
  /// Random links.
  DirectField(Point const& dims, unsigned seed);

  Point const& dims() const { return dims_; }
  std::vector<Point> sites() const;
  Su3& link(Point const& site, int direction) { return links_[4 * index(site) + direction]; }
  Su3 const& link(Point const& site, int direction) const { return links_[4 * index(site) + direction]; }

  /// What a reader gets from a file that stores so many bits and rows.
  DirectField as_stored(int precision, int rows = 3) const;

  DirectObservables observables() const;

  /// The links in standard order.
  std::string bytes(int precision, bool is_big, int rows = 3) const;
  /// A whole file.
  std::string openqcd(double plaquette) const;
  std::string milc(bool is_big) const;

 private:
  std::size_t index(Point const& site) const;
  /// The product along `steps` from `site`: 1 to 4 go forward along x to t, and -1 to -4 back.
  Su3 path(Point site, std::vector<int> const& steps) const;
  Su3 field_strength(Point const& site, int mu, int nu) const;

  Point dims_;
  std::vector<Su3> links_;
};

/// The lowest `size` bytes of `bits`.
std::string number_bytes(std::uint64_t bits, int size, bool is_big);

std::uint32_t nersc_checksum(std::string const& links, bool is_big);
std::uint32_t scidac_checksum(std::string const& links, std::size_t site_bytes, int period);

}  // namespace locus::test
