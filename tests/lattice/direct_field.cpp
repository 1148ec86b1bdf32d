#include "lattice/direct_field.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace locus::test {
namespace {

using Number = std::complex<double>;

Su3 const unit{1, 0, 0, 0, 1, 0, 0, 0, 1};

Su3 times(Su3 const& a, Su3 const& b) {
  Su3 c{};
  for (int k = 0; k < 27; ++k) c[k / 3] += a[k / 9 * 3 + k % 3] * b[k % 3 * 3 + k / 3 % 3];
  return c;
}

Su3 adjoint(Su3 const& a) {
  Su3 c;
  for (int k = 0; k < 9; ++k) c[k] = std::conj(a[k % 3 * 3 + k / 3]);
  return c;
}

Number trace(Su3 const& a) { return a[0] + a[4] + a[8]; }

/// A product of random rotations in the three SU(2) subgroups.
Su3 random_su3(std::mt19937& engine) {
  std::normal_distribution<double> normal;
  Su3 u = unit;
  for (int first = 0; first < 3; ++first) {
    int const second = (first + 1) % 3;
    Number const a{normal(engine), normal(engine)};
    Number const b{normal(engine), normal(engine)};
    double const length = std::sqrt(std::norm(a) + std::norm(b));
    Su3 rotation = unit;
    rotation[3 * first + first] = a / length;
    rotation[3 * first + second] = b / length;
    rotation[3 * second + first] = -std::conj(b) / length;
    rotation[3 * second + second] = std::conj(a) / length;
    u = times(u, rotation);
  }
  return u;
}

std::string real_bytes(double value, int precision, bool is_big) {
  auto const narrow = static_cast<float>(value);
  std::uint32_t narrow_bits = 0;
  std::uint64_t bits = 0;
  std::memcpy(&narrow_bits, &narrow, 4);
  std::memcpy(&bits, &value, 8);
  return number_bytes(precision == 32 ? narrow_bits : bits, precision / 8, is_big);
}

std::string link_bytes(Su3 const& u, int precision, bool is_big, int rows) {
  std::string bytes;
  for (int k = 0; k < 3 * rows; ++k) {
    bytes += real_bytes(u[k].real(), precision, is_big) + real_bytes(u[k].imag(), precision, is_big);
  }
  return bytes;
}

std::uint32_t word(std::string const& bytes, std::size_t number, bool is_big) {
  std::uint32_t value = 0;
  for (int k = 0; k < 4; ++k)
    value = value << 8 | static_cast<unsigned char>(bytes[4 * number + (is_big ? k : 3 - k)]);
  return value;
}

std::uint32_t rotated(std::uint32_t value, std::size_t bits) {
  for (; bits > 0; --bits) value = value << 1 | value >> 31;
  return value;
}

}  // namespace

DirectField::DirectField(Point const& dims, unsigned seed) : dims_(dims), links_(4 * sites().size()) {
  std::mt19937 engine(seed);
  for (Su3& u : links_) u = random_su3(engine);
}

std::vector<Point> DirectField::sites() const {
  auto const [lx, ly, lz, lt] = dims_;
  std::vector<Point> all(static_cast<std::size_t>(lx) * ly * lz * lt);
  for (int k = 0; k < lx * ly * lz * lt; ++k)
    all[k] = {k % lx, k / lx % ly, k / lx / ly % lz, k / lx / ly / lz};
  return all;
}

std::size_t DirectField::index(Point const& site) const {
  std::size_t index = 0;
  for (int axis = 3; axis >= 0; --axis)
    index = index * dims_[axis] + (site[axis] + dims_[axis]) % dims_[axis];
  return index;
}

DirectField DirectField::as_stored(int precision, int rows) const {
  DirectField stored = *this;
  for (Su3& u : stored.links_) {
    for (Number& entry : u) entry = precision == 32 ? Number(std::complex<float>(entry)) : entry;
    if (rows == 3) continue;
    u[6] = std::conj(u[1] * u[5] - u[2] * u[4]);
    u[7] = std::conj(u[2] * u[3] - u[0] * u[5]);
    u[8] = std::conj(u[0] * u[4] - u[1] * u[3]);
  }
  return stored;
}

Su3 DirectField::path(Point site, std::vector<int> const& steps) const {
  Su3 product = unit;
  for (int const step : steps) {
    int const axis = std::abs(step) - 1;
    if (step < 0) --site[axis];
    product = times(product, step > 0 ? link(site, axis) : adjoint(link(site, axis)));
    if (step > 0) ++site[axis];
  }
  return product;
}

Su3 DirectField::field_strength(Point const& site, int mu, int nu) const {
  Su3 strength{};
  for (auto const& [a, b] : {std::pair{mu, nu}, {nu, -mu}, {-mu, -nu}, {-nu, mu}}) {
    Su3 const leaf = path(site, {a, b, -a, -b});
    Su3 const back = adjoint(leaf);
    for (int k = 0; k < 9; ++k) strength[k] += (leaf[k] - back[k]) / Number(0, 8);
  }
  Number const mean = trace(strength) / 3.0;
  for (int const k : {0, 4, 8}) strength[k] -= mean;
  return strength;
}

DirectObservables DirectField::observables() const {
  DirectObservables found;
  std::vector<Point> const all = sites();
  auto const volume = static_cast<double>(all.size());
  for (Point const& site : all) {
    int plane = 0;
    for (int mu = 1; mu <= 4; ++mu) {
      for (int nu = mu + 1; nu <= 4; ++nu) {
        found.plaquettes.push_back({trace(path(site, {mu, nu, -mu, -nu})).real() / 3, site, plane++});
      }
      Su3 const square = path(site, {mu, -mu});
      double worst = 0;
      for (int k = 0; k < 9; ++k) worst = std::max(worst, std::abs(square[k] - unit[k]));
      found.violations.push_back({worst, site, mu - 1});
      found.link_trace += trace(link(site, mu - 1)).real() / 3 / (4 * volume);
    }
    auto const term = [&](int a, int b, int c, int d) {
      return trace(times(field_strength(site, a, b), field_strength(site, c, d))).real();
    };
    found.densities.push_back(
        {(term(1, 2, 3, 4) - term(1, 3, 2, 4) + term(2, 3, 1, 4)) / (4 * M_PI * M_PI), site, 0});
    if (site[3] == 0)
      found.polyakov_loop += trace(path(site, std::vector<int>(dims_[3], 4))) / (3 * volume / dims_[3]);
  }
  return found;
}

std::string DirectField::bytes(int precision, bool is_big, int rows) const {
  std::string bytes;
  for (Su3 const& u : links_) bytes += link_bytes(u, precision, is_big, rows);
  return bytes;
}

std::string DirectField::openqcd(double plaquette) const {
  std::string file;
  for (int const axis : {3, 0, 1, 2}) file += number_bytes(dims_[axis], 4, false);
  file += real_bytes(3 * plaquette, 64, false);
  std::vector<Point> order = sites();
  auto const key = [](Point const& site) { return Point{site[3], site[0], site[1], site[2]}; };
  std::sort(order.begin(), order.end(), [&](Point const& a, Point const& b) { return key(a) < key(b); });
  for (Point const& site : order) {
    if ((site[0] + site[1] + site[2] + site[3]) % 2 == 0) continue;
    for (int const axis : {3, 0, 1, 2}) {
      Point behind = site;
      --behind[axis];
      file += link_bytes(link(site, axis), 64, false, 3) + link_bytes(link(behind, axis), 64, false, 3);
    }
  }
  return file;
}

std::string DirectField::milc(bool is_big) const {
  std::string const links = bytes(32, is_big);
  std::string file = number_bytes(20103, 4, is_big);
  for (int const extent : dims_) file += number_bytes(extent, 4, is_big);
  (file += "Mon Feb 14 21:58:40 2005").resize(88);
  for (int const period : {29, 31}) {
    std::uint32_t sum = 0;
    for (std::size_t k = 0; k < links.size() / 4; ++k) sum ^= rotated(word(links, k, is_big), k % period);
    file += number_bytes(sum, 4, is_big);
  }
  return file + links;
}

std::string number_bytes(std::uint64_t bits, int size, bool is_big) {
  std::string bytes;
  for (int k = 0; k < size; ++k) bytes += static_cast<char>(bits >> 8 * (is_big ? size - 1 - k : k));
  return bytes;
}

std::uint32_t nersc_checksum(std::string const& links, bool is_big) {
  std::uint32_t sum = 0;
  for (std::size_t k = 0; k < links.size() / 4; ++k) sum += word(links, k, is_big);
  return sum;
}

std::uint32_t scidac_checksum(std::string const& links, std::size_t site_bytes, int period) {
  std::uint32_t sum = 0;
  for (std::size_t site = 0; site < links.size() / site_bytes; ++site) {
    std::uint32_t crc = ~0U;
    for (unsigned char const byte : links.substr(site * site_bytes, site_bytes)) {
      crc ^= byte;
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xedb88320U : 0);
    }
    sum ^= rotated(~crc, site % period);
  }
  return sum;
}

}  // namespace locus::test
