#include "sparse/closed_regions.hpp"

#include <algorithm>
#include <map>

#include "sparse/csr_view.hpp"

namespace flow3d {
namespace {

constexpr std::size_t longest_chunk = 256;

/// One rank's share of a region.
struct Share {
  GlobalIndex first_row;
  double size;
  double largest_diagonal;
  GlobalIndex anchor;
};

using RowsByRegion = std::map<GlobalIndex, std::vector<int>>;

std::vector<Share> list_shares(const Matrix& A, const RowsByRegion& rows, Arena& arena) {
  const Vector on_device = arena.take<double>("regions::diagonal", A.rows.owned());
  diagonal(A, on_device);
  const std::vector<double> d = to_host(on_device);
  std::vector<Share> shares;
  for (const auto& [first_row, members] : rows) {
    const int anchor = *std::max_element(members.begin(), members.end(), [&](int i, int j) {
      return std::abs(d[i]) < std::abs(d[j]);
    });
    shares.push_back({first_row, static_cast<double>(members.size()), std::abs(d[anchor]),
                      A.rows.first() + anchor});
  }
  shares = all_gather(A.comm(), shares).items;
  std::stable_sort(shares.begin(), shares.end(), [](const Share& a, const Share& b) {
    return std::pair(a.first_row, -a.largest_diagonal) <
           std::pair(b.first_row, -b.largest_diagonal);
  });
  return shares;
}

void cut_into_chunks(const RowsByRegion& rows, ClosedRegions& regions, Arena& arena) {
  const std::vector<GlobalIndex>& all = regions.first_rows;
  std::vector<int> members;
  std::vector<int> starts;
  for (const auto& [first_row, own] : rows) {
    const auto region = std::lower_bound(all.begin(), all.end(), first_row) - all.begin();
    for (std::size_t k = 0; k < own.size(); k += longest_chunk) {
      starts.push_back(static_cast<int>(members.size() + k));
      regions.region_of_chunk.push_back(static_cast<int>(region));
    }
    members.insert(members.end(), own.begin(), own.end());
  }
  starts.push_back(static_cast<int>(members.size()));
  regions.members = arena.take_copy("regions::members", members);
  regions.chunk_starts = arena.take_copy("regions::starts", starts);
}

}  // namespace

ClosedRegions find_closed_regions(const Matrix& A, const RowStatistics& statistics,
                                  RowProperty property, Arena& arena) {
  ClosedRegions regions;
  regions.space = A.space;
  regions.comm = A.comm();
  const auto labels = label_closed_rows(A, statistics, property, arena);
  if (!labels) return regions;

  RowsByRegion rows;
  for (int i = 0; i < A.rows.owned(); ++i) {
    if ((*labels)[i] != open_row) rows[(*labels)[i]].push_back(i);
  }
  for (const Share& share : list_shares(A, rows, arena)) {
    if (regions.first_rows.empty() || regions.first_rows.back() != share.first_row) {
      regions.first_rows.push_back(share.first_row);
      regions.anchors.push_back(share.anchor);
      regions.sizes.push_back(0);
    }
    regions.sizes.back() += share.size;
  }
  cut_into_chunks(rows, regions, arena);
  return regions;
}

RegionSums sum_by_region(const ClosedRegions& regions, const ConstVector& x, Arena& arena) {
  const int chunks = static_cast<int>(regions.region_of_chunk.size());
  const auto members = view(regions.members);
  const auto starts = view(regions.chunk_starts);
  const auto xs = view(x);
  const Array<Sums<2>> on_device = arena.take<Sums<2>>("regions::sums", chunks);
  const auto partial = view(on_device);
  device::parallel_for(
      "regions::sum", range(regions.space, chunks), KOKKOS_LAMBDA(int s) {
        Sums<2> sums;
        for (int k = starts(s); k < starts(s + 1); ++k) {
          sums[0] += xs(members(k));
          sums[1] += std::fabs(xs(members(k)));
        }
        partial(s) = sums;
      });

  RegionSums sums{std::vector<double>(regions.count()), std::vector<double>(regions.count())};
  const std::vector<Sums<2>> found = to_host(on_device);
  for (int s = 0; s < chunks; ++s) {
    sums.net[regions.region_of_chunk[s]] += found[s][0];
    sums.gross[regions.region_of_chunk[s]] += found[s][1];
  }
  for (std::vector<double>* part : {&sums.net, &sums.gross}) {
    MPI_Allreduce(MPI_IN_PLACE, part->data(), regions.count(), MPI_DOUBLE, MPI_SUM, regions.comm);
  }
  return sums;
}

void subtract_means(const ClosedRegions& regions, const std::vector<double>& sums,
                    const std::vector<double>& totals, const Vector& x, Arena& arena) {
  std::vector<double> by_chunk;
  for (const int r : regions.region_of_chunk) by_chunk.push_back(sums[r] / totals[r]);
  const Vector on_device = arena.take_copy("regions::means", by_chunk);
  const auto means = view(on_device);
  const auto members = view(regions.members);
  const auto starts = view(regions.chunk_starts);
  const auto xs = view(x);
  device::parallel_for(
      "regions::subtract", range(regions.space, by_chunk.size()), KOKKOS_LAMBDA(int s) {
        for (int k = starts(s); k < starts(s + 1); ++k) xs(members(k)) -= means(s);
      });
}

void subtract_shares(const ClosedRegions& regions, const std::vector<double>& sums,
                     const ConstVector& weights, const std::vector<double>& totals, const Vector& x,
                     Arena& arena) {
  const Vector for_each_weight = arena.take<double>("regions::shares", x.size());
  fill(regions.space, for_each_weight, 0);
  subtract_means(regions, sums, totals, for_each_weight, arena);
  scale_by(regions.space, 1, weights, for_each_weight, 1, x);
}

void ground(const ClosedRegions& regions, const Matrix& A, Arena& arena) {
  std::vector<int> own;
  for (const GlobalIndex anchor : regions.anchors) {
    if (A.rows.owns(anchor)) own.push_back(static_cast<int>(anchor - A.rows.first()));
  }
  const Array<int> on_device = arena.take_copy("regions::anchors", own);
  const auto anchors = view(on_device);
  const CsrView a(A);
  device::parallel_for(
      "regions::ground", range(regions.space, own.size()), KOKKOS_LAMBDA(int m) {
        const int i = anchors(m);
        for (int k = a.begin(i); k < a.end(i); ++k) a.values(k) *= a.columns(k) == i ? 2 : 1;
      });
}

}  // namespace flow3d
