#include "host/apps/batch/record.h"
#include "sateen/error.h"
#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  const std::optional<batch::Record> record = batch::parse_record(bytes, "job.json");
  if (!record) throw Error("the record is damaged");
  const std::string line = batch::results_line(*record);
  require(line.find('\n') == line.size() - 1, "a record is one line of the log");
  const std::string text = batch::record_json(*record);
  const std::optional<batch::Record> again = batch::parse_record(text, "job.json");
  require(again && again->name == record->name && again->files == record->files, "a record can be read back");
}
