// Parses the command line, and turns whatever goes wrong into a message and an exit code.
#include <CLI/CLI.hpp>

#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/apps/cli/signals.h"
#include "sateen/error.h"

namespace sateen::cli {
namespace {

constexpr int kMostThreads = 4096;
constexpr int kMostPacked = 256;  // each keeps three files open, and the usual limit is 1024
constexpr int kLastPort = 65535;
constexpr int kMostCount = 1000000;  // of worlds, frames or repeats

// An option that leaves `value` empty unless it is given.
template <class T>
CLI::Option* add_optional(CLI::App& command, const std::string& name, std::optional<T>& value, const char* help) {
  return command.add_option_function<T>(name, [&value](const T& given) { value = given; }, help);
}

// Keeps the range out of the help, where it would crowd the description.
CLI::Validator from_to(int least, int most) { return CLI::Range(least, most).description(""); }

void add_device_options(CLI::App& command, EngineOptions& engine) {
  command.add_option("--device", engine.device, "auto (a GPU, unless the work is small), cpu, cuda or cuda:N")
      ->type_name("NAME");
  command.add_option("--threads", engine.threads, "CPU threads; by default, as many as affinity and cgroups allow")
      ->type_name("N")
      ->check(from_to(1, kMostThreads));
}

void add_simulation_options(CLI::App& command, EngineOptions& engine, std::vector<std::string>& overrides) {
  add_device_options(command, engine);
  command.add_option("--set", overrides, "Change the scene, as in time.frames=30; the value is JSON. May be repeated")
      ->type_name("PATH=VALUE")
      ->allow_extra_args(false);
}

CLI::App* add_run(CLI::App& app, RunArguments& arguments) {
  CLI::App& command = *app.add_subcommand("run", "Simulate a scene, and write its frames and a report");
  command.add_option("SCENE", arguments.scene, "The scene's JSON file")->type_name("")->required();
  command.add_option("-o,--out", arguments.out, "The folder for the result")->type_name("OUT")->required();
  command.add_flag("--overwrite", arguments.overwrite, "Replace a result in OUT, once the new one is complete");
  command.add_flag("--resume", arguments.resume, "Go on from the checkpoint in OUT, if it has one, to the same bits");
  add_optional(command, "--checkpoint-every", arguments.checkpoint_interval, "By default 30; 0 is after every frame")
      ->type_name("SECONDS")
      ->check(CLI::NonNegativeNumber.description(""));
  add_simulation_options(command, arguments.engine, arguments.overrides);
  command.add_flag("--time-stages", arguments.engine.time_stages, "Time the stages on a GPU too, which slows it");
  return &command;
}

void add_motion_options(CLI::App& command, MotionRequest& request) {
  add_optional(command, "--motion", request.motion, "Then move the body: a .bvh, .glb, .gltf or .npy file, or dance")
      ->type_name("MOTION");
  add_optional(command, "--motion-clip", request.motion_clip, "Of a glTF file, by name or index; by default the first")
      ->type_name("NAME");
  add_optional(command, "--motion-fps", request.motion_fps, "The frames a second of a .npy sequence")->type_name("X");
  add_optional(command, "--motion-start", request.motion_start, "Where in the clip to start")->type_name("SECONDS");
  add_optional(command, "--motion-length", request.motion_length, "By default, to the clip's end")
      ->type_name("SECONDS");
  add_optional(command, "--pose", request.pose, "Only go to the clip's pose at this time, and settle there")
      ->type_name("SECONDS");
}

CLI::App* add_drape(CLI::App& app, DrapeArguments& arguments) {
  CLI::App& command = *app.add_subcommand("drape", "Sew patterns around a body, and let them settle");
  command
      .add_option("GARMENT", arguments.garments, "Patterns or sewing files (.json), or sewn meshes, innermost first")
      ->type_name("")
      ->required();
  command.add_option("--body", arguments.body, "A mesh file, in metres with y up and facing +z; or the word mannequin")
      ->type_name("BODY")
      ->required();
  command.add_option("-o,--out", arguments.out, "The folder for the result")->type_name("OUT")->required();
  command
      .add_option("--fabric", arguments.fabrics,
                  "A preset or a file, for all garments, or one garment or panel. May be repeated")
      ->type_name("[GARMENT:][PANEL=]NAME")
      ->allow_extra_args(false);
  command
      .add_option("--look", arguments.looks,
                  "A colour such as #a0c4e8, or an image and its width in metres, as in check.png@0.1. May be repeated")
      ->type_name("[GARMENT:][PANEL=]LOOK")
      ->allow_extra_args(false);
  add_optional(command, "--size", arguments.size, "Of a graded pattern; by default its sample size")->type_name("NAME");
  command.add_option("--resolution", arguments.resolution, "The length of the mesh's edges, from 0.002 to 0.05")
      ->type_name("METRES")
      ->capture_default_str();
  add_optional(command, "--measurements", arguments.measurements, "The body's; by default they are estimated")
      ->type_name("YAML");
  add_optional(command, "--body-group", arguments.body_group, "Take only this group of the body's file")
      ->type_name("NAME");
  command.add_option("--body-scale", arguments.body_scale, "Scale the body; 0.01 for centimetres")->type_name("X");
  command.add_option("--body-rotate", arguments.body_rotate, "Turn the body; -90,0,0 for one with z up that faces -y")
      ->type_name("X,Y,Z")
      ->delimiter(',');
  add_motion_options(command, arguments);
  command.add_flag("--frames", arguments.frames, "Also write frames.npy, of the last stage; a motion always does");
  command.add_flag("--overwrite", arguments.overwrite, "Replace a result in OUT, once the new one is complete");
  add_simulation_options(command, arguments.engine, arguments.overrides);
  command.get_option("--set")->description("Such as solver.quality=fine or fabrics.NAME.density=0.3. May be repeated");
  return &command;
}

CLI::App* add_pattern(CLI::App& app, PatternRequest& request) {
  CLI::App& command = *app.add_subcommand("pattern", "Draw a DXF file's pieces, and start its sewing file");
  command.add_option("FILE", request.file, "A DXF file, AAMA or ASTM; or a sewing file to check")
      ->type_name("")
      ->required();
  command.add_option("-o,--out", request.out, "The folder for the drawing and the sewing file")
      ->type_name("FOLDER")
      ->required();
  add_optional(command, "--units", request.units, "mm, cm, in or m; by default the file's")->type_name("NAME");
  add_optional(command, "--size", request.size, "Of a graded pattern; by default its sample size")->type_name("NAME");
  add_optional(command, "--allowance", request.allowance, "Of pieces that have no sewing line, in those units")
      ->type_name("X");
  command.add_flag("--overwrite", request.overwrite, "Replace a sewing file that is there");
  return &command;
}

CLI::App* add_batch(CLI::App& app, BatchArguments& arguments) {
  CLI::App& command = *app.add_subcommand("batch", "Run many scenes and drapes; running it again does what is left");
  command.add_option("JOBS", arguments.jobs, "The jobs' JSON file")->type_name("")->required();
  command.add_option("-o,--out", arguments.out, "The folder for the jobs' folders")->type_name("OUT")->required();
  command.add_option("--jobs", arguments.workers, "Processes at a time; by default, enough to fill the machine")
      ->type_name("N")
      ->check(from_to(1, kMostThreads));
  command
      .add_option("--pack", arguments.pack,
                  "Drapes, or small scenes, that one process runs together; by default 64 on a GPU")
      ->type_name("N")
      ->check(from_to(1, kMostPacked));
  CLI::Option* shard = add_optional(command, "--shard", arguments.shard, "Only part I of N, from 0")->type_name("I/N");
  CLI::Option* dry_run = command.add_flag("--dry-run", arguments.dry_run, "Read every input and count; write nothing");
  command.add_flag("--summary", arguments.summary, "Only write the results, summary and gallery, of all shards")
      ->excludes(shard, dry_run);
  add_simulation_options(command, arguments.engine, arguments.overrides);
  command.get_option("--device")
      ->description("auto (every GPU, if there is one), cpu, cuda, cuda:N or such as cuda:0,1");
  command.get_option("--threads")->description("CPU threads of each process; by default, its share of the cores");
  command.get_option("--set")->description("Change every job, as in solver.quality=draft. May be repeated");
  return &command;
}

CLI::App& add_fabric_job(CLI::App& fabric, FabricArguments& arguments, const char* name, const char* help,
                         const char* out) {
  CLI::App& job = *fabric.add_subcommand(name, help);
  job.add_option("FABRIC", arguments.fabric, "A preset, or a .u3m, .json or .csv file")->type_name("")->required();
  add_optional(job, "-o,--out", arguments.out, out)->type_name("FILE");
  job.add_flag("--overwrite", arguments.overwrite, "Replace files that are there");
  return job;
}

void add_bench_options(CLI::App& job, lab::Bench& bench) {
  job.add_option("--resolution", bench.edge, "The edges of the specimens that bend, from 0.002 to 0.02")
      ->type_name("METRES")
      ->capture_default_str();
  job.add_flag("--irregular", bench.irregular, "Mesh those irregularly");
  add_device_options(job, bench.engine);
}

CLI::App* add_fabric(CLI::App& app, FabricArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("fabric", "Read a fabric's measurements, test it in a virtual lab, or fit it");
  command.require_subcommand(1);
  add_fabric_job(command, arguments, "read", "Turn measurements into a fabric's keys",
                 "A .json file, in place of the output");
  CLI::App& test = add_fabric_job(command, arguments, "test", "Run tensile, bias, cantilever and Cusick tests",
                                  "An .html page with plots and pictures");
  add_optional(test, "--json", arguments.json, "Also write the figures to this file")->type_name("FILE");
  add_bench_options(test, arguments.bench);
  CLI::App& fit = add_fabric_job(command, arguments, "fit",
                                 "Fit it to its own measurements, a drape coefficient or recorded points",
                                 "A .json file for the fitted fabric");
  fit.get_option("--out")->required();
  fit.add_option("--keys", arguments.keys, "What to fit; by default, what such data tell of")
      ->type_name("KEY,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_optional(fit, "--drape", arguments.drape, "Cusick's coefficient, for 30 cm on 18 cm")->type_name("PERCENT");
  CLI::Option* scene =
      add_optional(fit, "--scene", arguments.scene, "What was recorded, with its grips")->type_name("FILE");
  CLI::Option* points =
      add_optional(fit, "--points", arguments.points, "(frames, points, 3), from frame 0")->type_name("NPY");
  scene->needs(points);
  points->needs(scene);
  fit.add_option("--every", arguments.every, "Frames of the scene from one of those to the next")
      ->type_name("N")
      ->needs(points);
  fit.add_flag("--tracked", arguments.tracked, "Each point stays on one place of the cloth")->needs(points);
  add_bench_options(fit, arguments.bench);
  return &command;
}

Exit run_fabric(const CLI::App& command, const FabricArguments& arguments) {
  if (command.got_subcommand("read")) return read_fabric(arguments);
  return command.got_subcommand("test") ? test_fabric(arguments) : fit_fabric(arguments);
}

CLI::App* add_check(CLI::App& app, CheckArguments& arguments) {
  CLI::App& command = *app.add_subcommand("check", "Describe a mesh and count its crossings; exit 1 if it has any");
  command.add_option("MESH", arguments.mesh, "A mesh file")->type_name("")->required();
  add_optional(command, "--against", arguments.against, "Also count crossings with this mesh")->type_name("MESH");
  return &command;
}

CLI::App* add_export(CLI::App& app, ExportArguments& arguments) {
  CLI::App& command = *app.add_subcommand("export", "Draw a result, or convert it for other programs");
  ExportOptions& options = arguments.options;
  command.add_option("OUT", arguments.out, "The folder of a result")->type_name("")->required();
  command.add_option("FILE", arguments.file, "A .png, .obj, .glb, .html or .usd file, or a folder")
      ->type_name("")
      ->required();
  add_optional(command, "--format", options.format, "Of a folder: obj, the default, garmentcode or views")
      ->type_name("NAME");
  add_optional(command, "--frame", options.frame, "Only this frame, from 0; a picture takes the last by default")
      ->type_name("N");
  add_optional(command, "--size", options.size, "In pixels; by default 1200x900")->type_name("WxH");
  add_optional(command, "--azimuth", options.azimuth, "Around the up axis: 0 is the front, 90 is +x; by default 30")
      ->type_name("DEG");
  add_optional(command, "--elevation", options.elevation, "Above level, from -90 to 90; by default 20")
      ->type_name("DEG");
  add_optional(command, "--map", options.map, "Colour a drape by warp_strain, weft_strain, tension, pressure or ease")
      ->type_name("NAME");
  add_optional(command, "--views", options.views, "Of --format views: cameras around the body; by default 8")
      ->type_name("N");
  return &command;
}

// The package's own command takes these before they come here.
void add_python_command(CLI::App& app, const std::string& name, const std::string& description) {
  CLI::App& command = *app.add_subcommand(name, description + "; needs the Python package");
  command.set_help_flag();
  command.prefix_command()->callback([name] {
    throw Error("this is the Python package's; after `pip install 'sateen[collect]'`, run `python -m sateen " + name +
                "`");
  });
}

CLI::App* add_view(CLI::App& app, ViewArguments& arguments) {
  CLI::App& command = *app.add_subcommand("view", "Play a result in a browser, or simulate a scene there live");
  add_optional(command, "PATH", arguments.path, "A result's folder or a scene; by default the built-in scenes")
      ->type_name("");
  command.add_option("--host", arguments.host, "The address to listen on")->type_name("ADDRESS")->capture_default_str();
  add_optional(command, "--port", arguments.port, "0 is any that is free; by default 8642, or any if that is taken")
      ->type_name("N")
      ->check(from_to(0, kLastPort));
  add_simulation_options(command, arguments.engine, arguments.overrides);
  return &command;
}

void add_count(CLI::App& command, const char* name, std::optional<int>& count, int least, const char* help) {
  add_optional(command, name, count, help)->type_name("N")->check(from_to(least, kMostCount));
}

CLI::App* add_bench(CLI::App& app, BenchArguments& arguments) {
  CLI::App& command = *app.add_subcommand("bench", "Time scenes, frame by frame and stage by stage");
  command.add_option("CASE", arguments.cases, "Built-in names or scene files; by default the suite")->type_name("");
  command.add_flag("--list", arguments.list, "List the built-in cases, with their defaults for the next four");
  add_count(command, "--worlds", arguments.worlds, 1, "Copies of the scene, stepped together");
  add_count(command, "--warmup", arguments.warmup, 0, "Frames before the timed ones, in each repeat");
  add_count(command, "--frames", arguments.frames, 1, "Frames to time");
  add_count(command, "--repeat", arguments.repeat, 1, "Runs, each from the start");
  command.add_flag("--fixed-work", arguments.engine.fixed_work, "Keep the work from following the motion");
  command.add_flag_callback(
      "--no-graphs", [&arguments] { arguments.engine.graphs = false; }, "Launch CUDA kernels one by one");
  command.add_option("--simd", arguments.engine.simd, "An instruction set, or all to compare them")->type_name("NAME");
  add_optional(command, "--json", arguments.json, "Also write the figures to this file")->type_name("FILE");
  add_simulation_options(command, arguments.engine, arguments.overrides);
  command
      .add_option("--compare", arguments.compared, "Only compare two files from --json; exit 1 if their work differs")
      ->type_name("FILE")
      ->expected(2)
      ->excludes("CASE", "--list", "--json");
  return &command;
}

Exit explain(const CLI::App& app, const CLI::ParseError& error) {
  if (error.get_exit_code() == 0) {
    app.exit(error);  // prints the help or the version
    return Exit::kDone;
  }
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  if (!chosen.empty()) {
    note_error(error.what() + ("; see `sateen " + chosen.front()->get_name() + " --help`"));
    return Exit::kBadInput;
  }
  const std::vector<std::string> rest = app.remaining();
  note_error(rest.empty() ? "no command was given" : "\"" + rest.front() + "\" is not a command");
  std::fputs(("\n" + app.help()).c_str(), stderr);
  return Exit::kBadInput;
}

Exit parse_and_run(int argc, char** argv) {
  CLI::App app("Sateen simulates cloth on GPUs and CPUs.", "sateen");
  app.set_version_flag("--version", "sateen " SATEEN_VERSION);
  app.footer("Exit codes: 0 done; 1 ran, and failed or missed a check; 2 bad input or usage.");
  app.require_subcommand(1);
  RunArguments run_arguments;
  DrapeArguments drape_arguments;
  PatternRequest pattern_request;
  BatchArguments batch_arguments;
  FabricArguments fabric_arguments;
  CheckArguments check_arguments;
  ExportArguments export_arguments;
  ViewArguments view_arguments;
  BenchArguments bench_arguments;
  const CLI::App* run_command = add_run(app, run_arguments);
  const CLI::App* drape_command = add_drape(app, drape_arguments);
  const CLI::App* pattern_command = add_pattern(app, pattern_request);
  const CLI::App* batch_command = add_batch(app, batch_arguments);
  const CLI::App* fabric_command = add_fabric(app, fabric_arguments);
  const CLI::App* check_command = add_check(app, check_arguments);
  const CLI::App* export_command = add_export(app, export_arguments);
  const CLI::App* view_command = add_view(app, view_arguments);
  add_python_command(app, "laundry", "Sew a pattern, and lay it flat for a robot's task");
  add_python_command(app, "collect", "Record a robot's task as a LeRobot data set");
  add_bench(app, bench_arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return explain(app, error);
  }
  if (run_command->parsed()) return run(run_arguments);
  if (drape_command->parsed()) return drape_outfit(drape_arguments);
  if (pattern_command->parsed()) return draw_pattern(pattern_request);
  if (batch_command->parsed()) return run_batch(batch_arguments);
  if (fabric_command->parsed()) return run_fabric(*fabric_command, fabric_arguments);
  if (check_command->parsed()) return check(check_arguments);
  if (export_command->parsed()) return export_result(export_arguments);
  if (view_command->parsed()) return view(view_arguments);
  return run_bench(bench_arguments);
}

Exit run_guarded(int argc, char** argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const Error& error) {
    note_error(error.what());
    return Exit::kBadInput;
  } catch (const std::filesystem::filesystem_error& error) {
    note_error(error.path1().string() + ": " + error.code().message());
    return Exit::kBadInput;
  } catch (const std::bad_alloc&) {
    note_error("out of memory; use a coarser mesh, fewer worlds or a smaller picture");
  } catch (const std::exception& error) {
    note_error(error.what());
  }
  return Exit::kFailed;
}

}  // namespace
}  // namespace sateen::cli

int main(int argc, char** argv) {
  sateen::cli::survive_write_signals();
  sateen::cli::tidy_on_stop_signals();
  if (const std::optional<int> code = sateen::cli::work_for_batch(argc, argv)) return *code;
  return static_cast<int>(sateen::cli::run_guarded(argc, argv));
}
