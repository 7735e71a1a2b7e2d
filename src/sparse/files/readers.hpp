#pragma once

// One reader for each format. All are collective, and each rank parses only its share.

#include "core/error.hpp"
#include "core/file_bytes.hpp"
#include "sparse/files/files.hpp"

namespace flow3d::matrix_files {

enum class Format { market, hypre, petsc, tar };

/// Detects the format from the first bytes. Throws for any other, naming it if known. Not
/// collective.
Format format_of(const FileBytes& file);

/// With a length, a reader fills only `b`, with a vector that must have so many rows. Without one,
/// it reads a square matrix.
using Length = std::optional<GlobalIndex>;

StoredSystem read_market(MPI_Comm comm, const FileBytes& bytes, Length length);
StoredSystem read_petsc(MPI_Comm comm, const FileBytes& file, Length length);

/// From any one of the files NAME.00000, NAME.00001 and so on.
StoredSystem read_hypre(MPI_Comm comm, const std::string& path, Length length);

/// Throws if the shape is not the one that `length` asks for, or is too large for the ranks.
void check_shape(MPI_Comm comm, const Location& where, GlobalIndex rows, GlobalIndex columns,
                 GlobalIndex entries, Length length);

}  // namespace flow3d::matrix_files
