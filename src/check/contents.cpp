// Opens a sample of a table's files, and finds the repair that suits all of them.
#include <algorithm>

#include "check/examinations.h"
#include "check/repairs.h"
#include "check/symptom.h"
#include "command/table_rules.h"
#include "table/columns.h"
#include "table/hive/layouts.h"

namespace skep::check {
namespace {

using Target = Symptom::Target;

/// A cure must not spoil other files, so once there is a fault, this many are looked at.
constexpr size_t kWideSample = 20'000;
/// And a cure that could spoil lines is tried on so much text, in even shares.
constexpr uint64_t kVettedBytes = 1 << 30;

struct Probe {
  const Part* part;
  const FileInfo* file;
  Diagnosis diagnosis;
};

/// Spread evenly, with the first and the last among them.
std::vector<Probe> choose(const Survey& survey, size_t count) {
  std::vector<Probe> all;
  for (const Part& part : survey.parts) {
    for (const FileInfo& file : part.files) all.push_back({&part, &file});
  }
  if (all.size() <= count) return all;
  std::vector<Probe> chosen;
  chosen.reserve(count);
  for (size_t i = 0; i < count; ++i)
    chosen.push_back(all[i * (all.size() - 1) / std::max<size_t>(count - 1, 1)]);
  return chosen;
}

std::vector<Probe> probe(const Survey& survey, std::vector<Probe> probes,
                         bool tries_rewrite = false, uint64_t vetted_bytes = 0) {
  const Warehouse& warehouse = survey.warehouse;
  const Layouts layouts(warehouse, survey.table, data_columns(warehouse, survey.table));
  const std::vector<Field> keys = parse_columns(survey.table.partition_keys);
  survey.for_each(probes.size(), [&](size_t i) {
    warehouse.check_cancelled();
    auto& [part, file, diagnosis] = probes[i];
    auto layout = part->name.empty() ? layouts.of_table() : layouts.of_partition(part->partition);
    // What a partition lacks of the table's columns is a fault of its own.
    if (layout->format == FileFormat::parquet && layouts.of_table()->format == FileFormat::parquet)
      layout = layouts.of_table();
    diagnosis = diagnose_file(*warehouse.storage, *file,
                              {layout, keys, survey.settings, tries_rewrite, vetted_bytes});
  });
  return probes;
}

bool are_sound(const std::vector<Probe>& probes) {
  return std::ranges::all_of(probes,
                             [](const Probe& probe) { return probe.diagnosis.symptoms.empty(); });
}

bool may_spoil_lines(const Probe& probe) {
  return std::ranges::any_of(probe.diagnosis.symptoms,
                             [](const Symptom& symptom) { return symptom.would_spoil != nullptr; });
}

bool are_declared(const std::vector<Probe>& probes) {
  return !probes.empty() && std::ranges::all_of(probes, [](const Probe& probe) {
    return probe.diagnosis.is_all_declared;
  });
}

class Prescription {
 public:
  Prescription(const Survey& survey, const std::vector<Probe>& probes, Findings& findings)
      : survey_(survey), table_(survey.table), probes_(probes), findings_(findings) {
    for (const Probe& probe : probes) {
      for (const Part* scope : {probe.part, static_cast<const Part*>(nullptr)}) {
        Counts& counts = counts_[scope];
        ++counts.files;
        counts.ascii_files += probe.diagnosis.is_ascii;
        std::set<std::string_view> cures;
        for (const Symptom& symptom : probe.diagnosis.symptoms) cures.insert(symptom.cure);
        for (const std::string_view cure : cures) ++counts.by_cure[cure];
      }
    }
    for (const Probe& probe : probes) {
      for (const Symptom& symptom : probe.diagnosis.symptoms) {
        if (symptom.target != Target::columns) continue;
        auto& clauses = clauses_[symptom.column];
        if (const std::string& clause = clause_for(symptom); !clause.empty())
          clauses.insert(clause);
      }
    }
    for (const Part& part : survey.parts) {
      const StorageDescriptor& storage = part.partition.storage;
      if (storage.bucket_count <= 0) continue;
      for (const std::string& name : storage.bucket_columns) bucket_columns_.insert(to_lower(name));
    }
  }

  void write() {
    std::map<const Fault*, std::vector<std::string>> misfits;
    for (const Probe& probe : probes_) {
      const std::vector<Symptom>& symptoms = probe.diagnosis.symptoms;
      // A file that moves away needs no other cure.
      const auto worst = std::ranges::find_if(symptoms, [&](const Symptom& symptom) {
        return symptom.spoils_every_row && cure(*probe.part, symptom).empty();
      });
      if (worst != symptoms.end()) {
        findings_.add(*worst->fault, probe.file->path + ": " + worst->evidence);
        misfits[worst->fault].push_back(probe.file->path);
        continue;
      }
      for (const Symptom& symptom : symptoms) {
        findings_.add(*symptom.fault, probe.file->path + ": " + symptom.evidence);
        for (const Repair& repair : cure(*probe.part, symptom))
          findings_.add_repair(*symptom.fault, repair);
      }
    }
    for (auto& [fault, paths] : misfits) {
      findings_.propose(*fault, std::move(paths),
                        [&table = table_](auto files) { return set_aside(table, files); });
    }
  }

 private:
  struct Counts {
    size_t files = 0;
    size_t ascii_files = 0;
    std::map<std::string_view, size_t> by_cure;
  };

  /// Whether the cure would spoil no file of `part`, or with null, of the table.
  bool suits(const Part* part, const Symptom& symptom) const {
    const Counts& counts = counts_.at(part);
    const size_t unaffected = symptom.fault == &kTextEncoding ? counts.ascii_files : 0;
    return counts.by_cure.at(symptom.cure) + unaffected >= counts.files;
  }

  const std::string& clause_for(const Symptom& symptom) const {
    const bool is_safe = !symptom.needs_all_files || suits(nullptr, symptom);
    return is_safe ? symptom.cure : symptom.other_cure;
  }

  std::vector<Repair> cure_columns(const Symptom& symptom) const {
    const std::string& clause = clause_for(symptom);
    const bool files_agree = clauses_.at(symptom.column).size() == 1;
    if (clause.empty() || !files_agree || command::has_avro_schema(table_)) return {};
    // Another type has another hash, by which queries would look in the wrong buckets.
    const auto changes = [&](const std::string& name) {
      return clause.starts_with("CHANGE COLUMN " + sql_name(name) + " ");
    };
    if (std::ranges::any_of(bucket_columns_, changes)) return {};
    std::string statement =
        alter(table_, clause + (table_.partition_keys.empty() ? "" : " CASCADE"));
    if (clause.starts_with("ADD")) return {{std::move(statement)}};
    return {force_columns(std::move(statement))};
  }

  std::vector<Repair> cure(const Part& part, const Symptom& symptom) const {
    if (symptom.cure.empty()) return {};
    if (symptom.target == Target::columns) return cure_columns(symptom);
    if (survey_.kind == TableKind::spark || (symptom.needs_all_files && !suits(&part, symptom)))
      return {};
    const bool suits_table = part.name.empty() || suits(nullptr, symptom);
    if (symptom.target == Target::property) {
      return {{suits_table
                   ? alter(table_, "SET TBLPROPERTIES " + symptom.cure)
                   : alter(table_, "SET SERDEPROPERTIES " + symptom.cure, part.partition.values)}};
    }
    std::vector<Repair> repairs{{alter(table_, symptom.cure, part.partition.values)}};
    // New partitions take the table's descriptor.
    if (suits_table) repairs.push_back({alter(table_, symptom.cure)});
    return repairs;
  }

  const Survey& survey_;
  const Table& table_;
  const std::vector<Probe>& probes_;
  Findings& findings_;
  std::map<const Part*, Counts> counts_;
  std::map<std::string_view, std::set<std::string_view>> clauses_;  ///< Those asked for, by column.
  std::set<std::string> bucket_columns_;
};

}  // namespace

Contents examine_contents(const Survey& survey, size_t sample, Findings& findings) {
  std::vector<Probe> probes;
  try {
    probes = probe(survey, choose(survey, sample));
    if (are_sound(probes)) return are_declared(probes) ? Contents::declared : Contents::sound;
    if (probes.size() == sample && sample < kWideSample)
      probes = probe(survey, choose(survey, kWideSample));
    if (std::ranges::any_of(probes, may_spoil_lines))
      probes = probe(survey, probes, false, kVettedBytes / probes.size());
  } catch (const Error& failure) {
    // The inventory tells that skep cannot read such a table.
    if (failure.code() != ErrorCode::unsupported) throw;
    return Contents::faulty;
  }
  Prescription(survey, probes, findings).write();
  return Contents::faulty;
}

bool survives_rewrite(const Survey& survey, const Part& part) {
  std::vector<Probe> probes;
  probes.reserve(part.files.size());
  for (const FileInfo& file : part.files) probes.push_back({&part, &file});
  probes = probe(survey, std::move(probes), true);
  return are_sound(probes) && are_declared(probes);
}

}  // namespace skep::check
