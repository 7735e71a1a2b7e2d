#include "sparse/closed_regions.hpp"

#include <algorithm>
#include <map>

#include "runtime/sums.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

/// Some rows of a region.
struct Share {
  GlobalIndex first_row;  ///< Of the region.
  double size;
  double largest_diagonal;
  GlobalIndex anchor;
};

/// One thread sorts a tile of rows by their labels. The rows of each label are a chunk.
struct Tiles {
  static constexpr int size = 128;

  View<const double> labels;

  KOKKOS_FUNCTION int end(int tile) const {
    return labels.extent_int(0) - tile * size < size ? labels.extent_int(0) : (tile + 1) * size;
  }

  /// use(label) for each label in the tile but open_row.
  template <class Use>
  KOKKOS_FUNCTION void for_each_label(int tile, const Use& use) const {
    for (double label = open_row;;) {
      double next = label;
      for (int i = tile * size; i < end(tile); ++i) {
        if (labels(i) > label && (next == label || labels(i) < next)) next = labels(i);
      }
      if (next == label) return;
      use(label = next);
    }
  }
};

/// Fills in the members and chunks, and describes each chunk.
std::vector<Share> cut_into_chunks(const Matrix& A, const ConstVector& labels,
                                   ClosedRegions& regions, Arena& arena) {
  const Tiles tiles{view(labels)};
  const Range each_tile = range(A.space, divide_up(A.rows.owned(), Tiles::size));
  const Array<int> starts = arena.take<int>("regions::starts", each_tile.end());
  const auto start = view(starts);
  device::parallel_for(
      "regions::count_chunks", each_tile, KOKKOS_LAMBDA(int tile) {
        int count = 0;
        tiles.for_each_label(tile, [&](double /*label*/) { ++count; });
        start(tile) = count;
      });
  int total = 0;
  device::parallel_scan(
      "regions::number_chunks", each_tile,
      KOKKOS_LAMBDA(int tile, int& first, bool last_pass) {
        const int count = start(tile);
        if (last_pass) start(tile) = first;
        first += count;
      },
      total);

  regions.members = arena.take<int>("regions::members", labels.size());
  regions.chunks = arena.take<Chunk>("regions::chunks", total);
  const Array<Share> described = arena.take<Share>("regions::shares", total);
  const Vector diagonals = arena.take<double>("regions::diagonal", labels.size());
  diagonal(A, diagonals);
  const auto members = view(regions.members);
  const auto chunks = view(regions.chunks);
  const auto shares = view(described);
  const auto d = view(diagonals);
  const GlobalIndex first_row = A.rows.first();
  device::parallel_for(
      "regions::fill_chunks", each_tile, KOKKOS_LAMBDA(int tile) {
        int chunk = start(tile);
        int next = tile * Tiles::size;
        tiles.for_each_label(tile, [&](double label) {
          Share share{static_cast<GlobalIndex>(label), 0, -1, 0};
          const int begin = next;
          for (int i = tile * Tiles::size; i < tiles.end(tile); ++i) {
            if (tiles.labels(i) != label) continue;
            members(next++) = i;
            if (std::fabs(d(i)) > share.largest_diagonal)
              share = {share.first_row, 0, std::fabs(d(i)), first_row + i};
          }
          share.size = next - begin;
          shares(chunk) = share;
          chunks(chunk++) = {begin, next};
        });
      });
  return to_host(described);
}

}  // namespace kernels

namespace {

using kernels::Share;

/// One for each region, in order.
std::vector<Share> joined(const std::vector<Share>& shares) {
  std::map<GlobalIndex, Share> regions;
  for (const Share& share : shares) {
    Share& region =
        regions.try_emplace(share.first_row, Share{share.first_row, 0, -1, 0}).first->second;
    const double size = region.size + share.size;
    if (share.largest_diagonal > region.largest_diagonal) region = share;
    region.size = size;
  }
  std::vector<Share> list;
  list.reserve(regions.size());
  for (const auto& [first_row, region] : regions) list.push_back(region);
  return list;
}

}  // namespace

ClosedRegions find_closed_regions(const Matrix& A, const RowStatistics& statistics,
                                  RowProperty property, Arena& arena) {
  ClosedRegions regions;
  regions.space = A.space;
  regions.comm = A.comm();
  const std::optional<ClosedPieces> pieces = label_closed_rows(A, statistics, property, arena);
  if (!pieces) return regions;

  std::vector<Share> shares = kernels::cut_into_chunks(A, pieces->labels, regions, arena);
  for (Share& share : shares) {
    const auto whole = pieces->merged.find(share.first_row);
    if (whole != pieces->merged.end()) share.first_row = whole->second;
  }
  for (const Share& region : joined(all_gather(A.comm(), joined(shares)).items)) {
    if (region.first_row == open_row) continue;
    regions.first_rows.push_back(region.first_row);
    regions.anchors.push_back(region.anchor);
    regions.sizes.push_back(region.size);
  }

  // A piece may have turned out to be open on another rank.
  const std::vector<GlobalIndex>& all = regions.first_rows;
  std::vector<Chunk> chunks = to_host(regions.chunks);
  for (std::size_t c = 0; c < shares.size(); ++c) {
    if (shares[c].first_row == open_row) continue;
    chunks[regions.region_of_chunk.size()] = chunks[c];
    regions.region_of_chunk.push_back(static_cast<int>(
        std::lower_bound(all.begin(), all.end(), shares[c].first_row) - all.begin()));
  }
  copy_in(chunks, regions.chunks);
  return regions;
}

RegionSums sum_by_region(const ClosedRegions& regions, const ConstVector& x, Arena& arena) {
  const int chunks = static_cast<int>(regions.region_of_chunk.size());
  const auto members = view(regions.members);
  const auto stretch = view(regions.chunks);
  const auto xs = view(x);
  const Array<Sums<2>> on_device = arena.take<Sums<2>>("regions::sums", chunks);
  const auto partial = view(on_device);
  device::parallel_for(
      "regions::sum", range(regions.space, chunks), KOKKOS_LAMBDA(int s) {
        Sums<2> sums;
        for (int k = stretch(s).begin; k < stretch(s).end; ++k) {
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
  const auto stretch = view(regions.chunks);
  const auto xs = view(x);
  device::parallel_for(
      "regions::subtract", range(regions.space, by_chunk.size()), KOKKOS_LAMBDA(int s) {
        for (int k = stretch(s).begin; k < stretch(s).end; ++k) xs(members(k)) -= means(s);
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
