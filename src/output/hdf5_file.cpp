#include "output/hdf5_file.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <array>
#include <cstring>

#include "core/error.hpp"

namespace flow3d {
namespace {

struct Handle {
  explicit Handle(hid_t opened) : id(opened) {}
  ~Handle() { H5Idec_ref(id); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  hid_t id;
};

/// Records, objects and components.
using Extent = std::array<hsize_t, 3>;

hid_t create_dataset(hid_t file, const DataArray& array, hid_t type, Extent record) {
  constexpr hsize_t values_per_chunk = 1 << 12;
  const int rank = array.components == 1 ? 2 : 3;
  const Extent limits{H5S_UNLIMITED, H5S_UNLIMITED, record[2]};
  const hsize_t objects = std::clamp<hsize_t>(record[1], 1, values_per_chunk);
  const Extent chunk{std::min<hsize_t>(values_per_chunk / objects, 64), objects, record[2]};
  const Handle space(H5Screate_simple(rank, record.data(), limits.data()));
  const Handle placement(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(placement.id, rank, chunk.data());
  return H5Dcreate2(file, array.name.c_str(), type, space.id, H5P_DEFAULT, placement.id,
                    H5P_DEFAULT);
}

}  // namespace

Hdf5File::Hdf5File(std::filesystem::path path) : path_(std::move(path)) {
  H5dont_atexit();  // HDF5 1.10 crashes there if a full disk has kept a file from closing.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  // Someone who looks at the file during the run must not end it.
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access.id, false, true);
  // With no cache of chunks, a full disk fails the write. HDF5 2 crashes if it fails the close.
  H5Pset_cache(access.id, 0, 0, 0, 0);
  file_ = checked(std::filesystem::exists(path_)
                      ? H5Fopen(path_.c_str(), H5F_ACC_RDWR, access.id)
                      : H5Fcreate(path_.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access.id));
}

Hdf5File::~Hdf5File() { H5Fclose(file_); }

std::int64_t Hdf5File::checked(std::int64_t result) const {
  if (result >= 0) return result;
  std::string reason;
  const auto take_innermost = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, take_innermost, &reason);
  // HDF5 buries errno in two lines of offsets and addresses, so report only the system's reason.
  if (const std::size_t at = reason.find("errno = "); at != std::string::npos)
    reason = std::strerror(std::stoi(reason.substr(at + std::strlen("errno = "))));
  throw Error(ExitStatus::machine, fmt::format("cannot write {}: {}", path_.string(), reason));
}

std::vector<double> Hdf5File::read(const std::string& name) const {
  if (checked(H5Lexists(file_, name.c_str(), H5P_DEFAULT)) == 0) return {};
  const Handle dataset(checked(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)));
  const Handle space(H5Dget_space(dataset.id));
  std::vector<double> values(checked(H5Sget_simple_extent_npoints(space.id)));
  checked(H5Dread(dataset.id, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

void Hdf5File::write(const DataArray& array, std::size_t record) const {
  const hid_t type =
      std::array{H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64, H5T_NATIVE_UINT8}.at(array.values.index());
  const auto [data, size] = std::visit(
      [](const auto& values) {
        return std::pair<const void*, hsize_t>(values.data(), values.size());
      },
      array.values);
  const hsize_t components = array.components;
  const Extent count{1, size / components, components};
  const char* name = array.name.c_str();
  const Handle dataset(checked(checked(H5Lexists(file_, name, H5P_DEFAULT)) > 0
                                   ? H5Dopen2(file_, name, H5P_DEFAULT)
                                   : create_dataset(file_, array, type, count)));
  checked(H5Dset_extent(dataset.id, Extent{record + 1, count[1], count[2]}.data()));
  if (size == 0) return;

  const Handle in_memory(H5Screate_simple(3, count.data(), nullptr));
  const Handle in_file(H5Dget_space(dataset.id));
  checked(H5Sselect_hyperslab(in_file.id, H5S_SELECT_SET, Extent{record, 0, 0}.data(), nullptr,
                              count.data(), nullptr));
  checked(H5Dwrite(dataset.id, type, in_memory.id, in_file.id, H5P_DEFAULT, data));
}

void Hdf5File::finish() const { checked(H5Fflush(file_, H5F_SCOPE_LOCAL)); }

}  // namespace flow3d
