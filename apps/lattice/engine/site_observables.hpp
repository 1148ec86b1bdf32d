#pragma once

// The arithmetic at one site, or at a CPU vector of sites.

#include <locus/core/kokkos_compat.hpp>

#include "engine/link_layout.hpp"

namespace locus::gauge {

template <class Real>
struct LinkDefect {
  Real squared{};  ///< The largest squared modulus in U U^+ - 1. Infinite on overflow; NaN only if U is not
                   ///< finite.
  Real trace{};    ///< Re tr U.
};

template <class Real, class Link>
LOCUS_HOST_DEVICE LinkDefect<Real> inspect_link(Link const& u) {
  LinkDefect<Real> result;
  Complex<Real> zero_if_finite;
  for (int row = 0; row < 3; ++row) {
    result.trace = result.trace + u(row, row).re;
    for (int column = 0; column < 3; ++column) {
      accumulate<false>(zero_if_finite.re, u(row, column).re, Real{});
      accumulate<false>(zero_if_finite.im, u(row, column).im, Real{});
      if (column < row) continue;
      Complex<Real> defect;
      accumulate_entry<plus, plain, dagger>(defect, u, u, row, column);
      if (column == row) defect = {defect.re - 1.0, Real{}};
      Complex<Real> norm;
      accumulate<plus, plain, dagger>(norm, defect, defect);
      result.squared = norm.re > result.squared ? norm.re : result.squared;
    }
  }
  result.squared = result.squared + zero_if_finite.re + zero_if_finite.im;
  return result;
}

/// What matters of a sum C of clover leaves: the upper triangle of C - C^+, and the imaginary part of C's
/// diagonal.
template <class Real>
struct Clover {
  Complex<Real> upper[3];
  Real diagonal[3]{};

  template <class A, class B>
  LOCUS_HOST_DEVICE void add_product(A const& a, B const& b) {
    for (int k = 0; k < 3; ++k) {
      int const row = k / 2;
      int const column = (k + 3) / 2;
      accumulate_entry<plus, plain, plain>(upper[k], a, b, row, column);
      accumulate_entry<minus, dagger, dagger>(upper[k], b, a, row, column);
      Complex<Real> entry{Real{}, diagonal[k]};
      accumulate_entry<plus, plain, plain>(entry, a, b, k, k);
      diagonal[k] = entry.im;
    }
  }
};

/// 96 Re tr(F F') for the traceless field strengths of two clovers.
template <class Real>
LOCUS_HOST_DEVICE Real strength_product(Clover<Real> const& a, Clover<Real> const& b) {
  Complex<Real> off_diagonal;
  Real sum{};
  for (int k = 0; k < 3; ++k) {
    accumulate<plus, plain, dagger>(off_diagonal, a.upper[k], b.upper[k]);
    accumulate<false, Real>(sum, a.diagonal[k] - a.diagonal[(k + 1) % 3],
                            b.diagonal[k] - b.diagonal[(k + 1) % 3]);
  }
  Real result = sum + sum;
  accumulate<false, Real>(result, off_diagonal.re, Real{} + 3.0);
  return result;
}

/// An axis, and the changes of position along it from the site at hand.
template <class Position>
struct Steps {
  int axis;
  Position up;
  Position down;
};

/// The upper staple of the link U_mu that leads `from` one position `to` another.
template <class Layout, class Real = typename Layout::Real, class Position = typename Layout::Position>
LOCUS_HOST_DEVICE Matrix<Real> upper_staple(Links<Layout> const& u, Position from, Position to, int mu,
                                            Steps<Position> const& nu) {
  return product<Real, plain, dagger>(product<Real, plain, dagger>(u(to, nu.axis), u(from + nu.up, mu)),
                                      u(from, nu.axis));
}

template <class Layout, class Real = typename Layout::Real, class Position = typename Layout::Position>
LOCUS_HOST_DEVICE void subtract_lower_staple(Matrix<Real>& sum, Links<Layout> const& u, Position from,
                                             Position to, int mu, Steps<Position> const& nu) {
  accumulate_product<minus, plain, plain>(
      sum, product<Real, dagger, dagger>(u(to + nu.down, nu.axis), u(from + nu.down, mu)),
      u(from + nu.down, nu.axis));
}

/// The clover in the plane (mu, nu) at position n; `plaquette` becomes Re tr of its first leaf.
///
/// With D(m) the upper less the lower staple of the link U_mu(m), the four leaves have the same antihermitian
/// part as U_mu(n) D(n) + D(n - mu) U_mu(n - mu). That takes ten matrix products, where the leaves take
/// twelve.
template <class Layout, class Real = typename Layout::Real, class Position = typename Layout::Position>
LOCUS_HOST_DEVICE Clover<Real> clover_at(Links<Layout> const& u, Position n, Steps<Position> const& mu,
                                         Steps<Position> const& nu, Real& plaquette) {
  Clover<Real> clover;
  Matrix<Real> ahead = upper_staple(u, n, n + mu.up, mu.axis, nu);
  plaquette = trace_of_product<Real>(u(n, mu.axis), ahead).re;
  subtract_lower_staple(ahead, u, n, n + mu.up, mu.axis, nu);
  clover.add_product(u(n, mu.axis), ahead);

  Matrix<Real> behind = upper_staple(u, n + mu.down, n, mu.axis, nu);
  subtract_lower_staple(behind, u, n + mu.down, n, mu.axis, nu);
  clover.add_product(behind, u(n + mu.down, mu.axis));
  return clover;
}

/// Choosing by multiplication, not by index, keeps the coordinates in a GPU's registers.
template <class Layout>
LOCUS_HOST_DEVICE Steps<typename Layout::Position> steps_along(int axis, Layout const& layout,
                                                               int const (&site)[4]) {
  Steps<typename Layout::Position> chosen{axis, 0, 0};
  for (int k = 0; k < 4; ++k) {
    int const is_chosen = 1 << axis >> k & 1;
    chosen.up += is_chosen * layout.step(k, site[k], 1);
    chosen.down += is_chosen * layout.step(k, site[k], -1);
  }
  return chosen;
}

/// Calls `keep(plane, plaquette)` for the six planes at `site`, and returns the charge density there.
template <class Layout, class Keep, class Real = typename Layout::Real>
LOCUS_HOST_DEVICE Real measure_site(Links<Layout> const& u, int const (&site)[4], Keep const& keep) {
  Clover<Real> previous;
  Real density{};
  // Each plane is followed by its dual: xy zt, xz yt, xt yz. Unrolled, the code would outgrow the instruction
  // cache.
  LOCUS_KEEP_ROLLED
  for (int turn = 0; turn < 6; ++turn) {
    int const pair = turn / 2;
    bool const is_dual = turn % 2 == 1;
    int const mu = !is_dual ? 0 : pair == 0 ? 2 : 1;
    int const nu = !is_dual ? pair + 1 : pair == 2 ? 2 : 3;
    Real plaquette;
    Clover<Real> const clover = clover_at(u, u.layout.position(site), steps_along(mu, u.layout, site),
                                          steps_along(nu, u.layout, site), plaquette);
    keep(is_dual ? 5 - pair : pair, plaquette * (1.0 / 3));
    if (is_dual) {
      Real const term = strength_product(previous, clover);
      density = pair == 1 ? density - term : density + term;
    }
    previous = clover;
  }
  constexpr double pi = 3.14159265358979323846;
  return density * (1 / (96 * 4 * pi * pi));
}

}  // namespace locus::gauge
