// What is wrong with one file, and how the table would have to change to read it.
#pragma once

#include <functional>

#include "check/faults.h"
#include "format/split.h"
#include "storage/file_system.h"

namespace skep::check {

/// How a query would read a file.
struct Reading {
  std::shared_ptr<const FileLayout> layout;
  const std::vector<Field>& keys;  ///< The partition keys, which some writers store in files too.
  const Settings& settings;
  bool tries_rewrite = false;  ///< Reads all of it, to tell if a rewrite would keep its values.
  uint64_t vetted_bytes = 0;   ///< How much text a cure is tried on, beyond the first lines.
};

struct Symptom {
  /// What `cure` alters.
  enum class Target {
    partition,  ///< Each partition's own descriptor.
    property,   ///< A table property, or the like for a single partition.
    columns,    ///< The table's columns, with CASCADE.
  };

  const Fault* fault;
  std::string evidence;
  std::string cure;  ///< A clause of ALTER TABLE. Empty if there is none.
  Target target = Target::partition;
  /// Whether the cure would spoil files that lack the symptom.
  bool needs_all_files = true;
  std::string other_cure;  ///< For the columns, if `cure` would.
  /// Then the file is moved away if it cannot be cured. Otherwise it stays, for its other rows.
  bool spoils_every_row = false;
  std::string column;  ///< The one that a cure of the columns adds or changes.
  /// Whether the cure would spoil a line of text. Unset if it spoils none.
  std::function<bool(std::string_view line)> would_spoil;
};

inline Symptom fatal(Symptom symptom) {
  symptom.spoils_every_row = true;
  return symptom;
}

struct Diagnosis {
  std::vector<Symptom> symptoms;
  bool is_ascii = false;  ///< So it reads the same in every encoding.
  /// The table has a column for every field, and with `tries_rewrite`, room for every value. False
  /// if that cannot be told.
  bool is_all_declared = false;
};

/// Reads the file's first lines, or its footer. A failure of the storage is thrown.
Diagnosis diagnose_file(FileSystem& storage, const FileInfo& file, const Reading& reading);

/// For delimited text and CSV. `lines` are a file's first.
Diagnosis diagnose_text(std::vector<std::string_view> lines, const FileLayout& layout,
                        const Settings& settings);

/// Takes back the cures that would spoil one of `lines`, which come from the same file.
void vet_cures(std::span<const std::string_view> lines, Diagnosis& diagnosis);

/// `stored` are the columns of a file that names its own.
Diagnosis compare_columns(const std::vector<Field>& stored, const Reading& reading);

/// The layout's columns, each in the type that the file has for it.
std::vector<Field> as_stored(const std::vector<Field>& stored, const FileLayout& layout);

/// The clause that gives a column another name or type.
std::string change_column(const std::string& name, const Field& column);

}  // namespace skep::check
