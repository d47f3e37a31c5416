#include <algorithm>

#include "host/apps/batch/plan.h"
#include "host/apps/batch/record.h"
#include "host/base/text_file.h"
#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  constexpr int kMostChecked = 50;
  const auto glob = [](const std::string&) {
    return std::vector<std::string>{"a/shirt_specification.json", "b/caf\xE9\\\n.json"};
  };
  const batch::Plan plan(decode_text(bytes, "jobs.json"), "jobs.json", glob);
  require(plan.size() > 0 && plan.size() <= batch::kMaxJobs, "the number of jobs is within the limit");
  if (plan.size() <= kMostChecked) plan.check();
  for (const int index : {0, plan.size() / 2, plan.size() - 1}) {
    const batch::Job job = plan.job(index);
    const std::filesystem::path folder = (std::filesystem::path("out") / job.name).lexically_normal();
    require(folder.parent_path() == "out" && folder.filename() == job.name, "a job's folder is inside the batch's");
    require(job.name == plan.name(index) && job.settings == plan.job(index).settings, "a job is always the same");
    require(std::ranges::count(job.name, '\0') == 0, "a name is a whole path");
    for (const auto& one : job.exports()) require(one.first.find('/') == std::string::npos, "exports stay inside");
    for (const std::string& setting : job.overrides()) require(setting.find('=') != std::string::npos, "PATH=VALUE");
    const batch::Record record{job.name, "ok", "", "", job.settings};
    const auto stored = batch::parse_record(batch::record_json(record), "job.json");
    require(stored && stored->name == job.name, "a job's record can be read back");
  }
}
