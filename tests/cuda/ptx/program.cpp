#include "tests/cuda/ptx/program.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "tests/cuda/ptx/instructions.h"

namespace ptx {
namespace {

using Words = std::vector<std::string_view>;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Brackets and braces only separate, as an opcode tells what its operands are.
Words words_of(std::string_view line) {
  constexpr std::string_view kSeparators = " \t,;[]{}()<>|\"";
  line = line.substr(0, line.find("//"));
  Words words;
  for (std::size_t start = line.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(kSeparators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(kSeparators, end);
  }
  return words;
}

// Floats are written as their bits, after 0f or 0d.
Word number_in(std::string_view word) {
  std::string_view digits = word;
  const bool is_negative = digits.starts_with('-');
  if (is_negative) digits.remove_prefix(1);
  const bool is_hexadecimal = digits.starts_with("0f") || digits.starts_with("0d") || digits.starts_with("0x");
  if (is_hexadecimal) digits.remove_prefix(2);
  if (digits.ends_with('U')) digits.remove_suffix(1);
  Word value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != digits.end()) throw std::runtime_error("unknown operand " + std::string(word));
  return is_negative ? -value : value;
}

class Decoder {
 public:
  explicit Decoder(const std::string& name) {
    constexpr std::size_t kMostArgumentBytes = 4096;
    program_.name = name;
    program_.arguments.resize(kMostArgumentBytes / sizeof(Quadword));
  }

  void read(std::string_view line) {
    Words words = words_of(line);
    if (words.empty()) return;
    // Only braces tell a move that joins or splits a register.
    if (std::ranges::count(words, "mov.b64") > 0 && line.find('{') != std::string_view::npos) {
      *std::ranges::find(words, "mov.b64") = line.find('{') < line.find(',') ? "mov.b64 apart" : "mov.b64 together";
    }
    if (words[0].ends_with(':')) {
      labels_[words[0].substr(0, words[0].size() - 1)] = std::ssize(program_.code);
    } else if (words[0].starts_with('.')) {
      read_directive(words);
    } else {
      read_instruction(std::move(words));
    }
  }

  Program finish() && {
    for (const auto& [at, label] : branches_) program_.code[at].offset = labels_.at(label);
    return std::move(program_);
  }

 private:
  int constant(Word value) {
    const auto [entry, is_new] = program_.constants.try_emplace(value, program_.registers);
    program_.registers += static_cast<int>(is_new);
    return entry->second;
  }

  int register_of(std::string_view word) {
    if (const auto known = names_.find(word); known != names_.end()) return known->second;
    if (!word.starts_with('%')) return constant(number_in(word));
    if (!declared_.contains(word.substr(0, word.find_last_not_of("0123456789") + 1))) {
      throw std::runtime_error("unknown register " + std::string(word));
    }
    return names_[word] = program_.registers++;
  }

  // Either ".space .type name" or ".space .align A .b8 name[N]". Each starts on 16 bytes, which suits any type.
  static std::pair<std::string_view, Parameter> place(const Words& words, std::size_t& used) {
    const bool is_array = words.at(1) == ".align" && words.size() > 5;
    const std::string_view type = words.at(words.size() - 2);
    const Parameter place{used, is_array ? number_in(words[5]) : number_in(type.substr(2)) / 8};
    used += (place.bytes + sizeof(Quadword) - 1) / sizeof(Quadword) * sizeof(Quadword);
    return {is_array ? words[4] : words.back(), place};
  }

  void read_directive(const Words& words) {
    const std::string_view kind = words[0];
    if (kind == ".param") {
      const auto [name, parameter] = place(words, argument_bytes_);
      program_.parameters.push_back(parameter);
      names_[name] = constant(reinterpret_cast<Word>(program_.arguments.data()) + parameter.offset);
    } else if (kind == ".shared") {
      const auto [name, array] = place(words, program_.shared_bytes);
      names_[name] = constant(array.offset);
    } else if (kind == ".local" && program_.local_bytes == 0) {
      names_[place(words, program_.local_bytes).first] = kLocal;
    } else if (kind == ".reg") {
      declared_.insert(words.at(2));
    } else if (kind == ".loc") {
      next_.file = static_cast<int>(number_in(words.at(1)));
      next_.line = static_cast<int>(number_in(words.at(2)));
    } else if (kind == ".file") {
      program_.files[static_cast<int>(number_in(words.at(1)))] = words.at(2);
    } else if (kind == ".pragma") {
      if (words.at(1) == "used_bytes_mask") next_.used_bytes = static_cast<std::uint16_t>(number_in(words.at(2)));
    } else if (kind != ".maxntid") {
      throw std::runtime_error("unknown directive " + std::string(kind));
    }
  }

  void read_instruction(Words words) {
    Instruction instruction = std::exchange(next_, {.file = next_.file, .line = next_.line});
    if (words[0].starts_with('@')) {
      instruction.is_negated = words[0].starts_with("@!");
      instruction.guard = register_of(words[0].substr(instruction.is_negated ? 2 : 1));
      words.erase(words.begin());
    }
    const int operands = set_opcode(instruction, words[0]);
    if (instruction.flow == Flow::kBranch) {
      branches_.emplace_back(program_.code.size(), words.back());
      words.pop_back();
    }
    // A shuffle may leave out its predicate.
    if (words[0].starts_with("shfl") && std::ssize(words) == operands) words.insert(words.begin() + 2, "_");
    if (std::ssize(words) != operands + 1) throw std::runtime_error("unknown form of " + std::string(words[0]));
    for (const std::string_view word : std::span(words).subspan(1)) {
      const std::size_t plus = word.find('+');
      if (plus != std::string_view::npos)
        instruction.offset = static_cast<std::int64_t>(number_in(word.substr(plus + 1)));
      instruction.operands.at(instruction.operand_count++) = register_of(word.substr(0, plus));
    }
    program_.code.push_back(instruction);
  }

  Program program_;
  Instruction next_;
  std::size_t argument_bytes_ = 0;
  std::unordered_map<std::string_view, int> names_{{"%tid.x", kThread},    {"%ctaid.x", kBlock},
                                                   {"%laneid", kLane},     {"%ntid.x", kThreads},
                                                   {"%nctaid.x", kBlocks}, {"_", program_.registers++}};
  std::set<std::string_view> declared_;
  std::unordered_map<std::string_view, std::int64_t> labels_;
  std::vector<std::pair<std::size_t, std::string_view>> branches_;
};

}  // namespace

std::string Program::place_of(const Instruction& instruction) const {
  const auto file = files.find(instruction.file);
  return name + (file == files.end() ? "" : " at " + file->second + ":" + std::to_string(instruction.line));
}

std::string plain_name(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  const bool is_nested = symbol.starts_with("_ZN");
  symbol.remove_prefix(is_nested ? 3 : 2);
  std::string_view name;
  for (std::size_t length = 0; is_nested || name.empty();) {
    const auto [end, error] = std::from_chars(symbol.begin(), symbol.end(), length);
    if (error != std::errc{}) break;
    name = std::string_view(end, length);
    symbol = std::string_view(name.end(), symbol.end());
  }
  return std::string(name);
}

std::map<std::string, std::string> kernels_in(std::string_view text) {
  constexpr std::string_view kEntry = ".entry ";
  std::map<std::string, std::string> kernels;
  std::string files;
  for (std::string* kernel = nullptr; !text.empty();) {
    const std::string_view line = take_line(text);
    if (line == "}") {
      kernel = nullptr;
    } else if (kernel != nullptr) {
      kernel->append(line).push_back('\n');
    } else if (const std::size_t at = line.find(kEntry); at != std::string_view::npos) {
      kernel = &kernels[plain_name(words_of(line.substr(at)).at(1))];
    } else if (line.starts_with("\t.file")) {
      files.append(line).push_back('\n');
    }
  }
  for (auto& [name, kernel] : kernels) kernel += files;
  return kernels;
}

Program decode(const std::string& name, std::string_view text) try {
  Decoder decoder(name);
  while (!text.empty()) decoder.read(take_line(text));
  return std::move(decoder).finish();
} catch (const std::runtime_error& error) {
  throw std::runtime_error(name + " has an " + error.what());
}

}  // namespace ptx
