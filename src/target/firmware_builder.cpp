#include "target/firmware_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/assets.h"
#include "base/hash.h"
#include "base/parallel.h"

namespace motesmith {
namespace {

constexpr const char* kLinkerScript = "motesmith_image.ld";

// Adds `file` and the headers that it includes, however indirectly. Any header whose name appears in quotes
// counts, since one too many costs only a compilation.
void add_with_headers(const TextFile& file, const std::vector<TextFile>& sources,
                      std::vector<const TextFile*>& found) {
  if (std::ranges::count(found, &file) > 0) return;
  found.push_back(&file);
  for (const TextFile& other : sources) {
    if (file.text.find('"' + other.name + '"') != std::string::npos) add_with_headers(other, sources, found);
  }
}

// Hashes everything that a file's object depends on.
ObjectCache::Key key_of(const TextFile& file, const std::vector<TextFile>& sources) {
  std::vector<const TextFile*> inputs;
  add_with_headers(file, sources, inputs);
  ObjectCache::Key key;
  for (const TextFile* input : inputs) {
    key.is_of_one_program |= input->name == "model.h" || input->name == "model.c";
    key.hash = hash_text(input->text, hash_text(input->name, key.hash));
  }
  return key;
}

}  // namespace

std::string board_asset(const std::string& path) { return std::string(assets().at("boards/" + path)); }

std::string startup_code_for(const Board& board) {
  return board_asset("startup.c") + board_asset(core_kind(board.core).family.name + "/reset.c");
}

std::string linker_script_for(const MemoryMap& memory) {
  return fmt::format(R"(MEMORY {{
  FLASH (rx) : ORIGIN = {:#x}, LENGTH = 128M
  RAM (w!x) : ORIGIN = {:#x}, LENGTH = 512M
}}
motesmith_stack_top = ORIGIN(RAM) + {:#x};
{})",
                     memory.flash_origin, memory.ram_origin, memory.ram_bytes, board_asset("image.ld"));
}

FirmwareBuilder::FirmwareBuilder(const Board& board, const fs::path& scratch_parent, const MemoryMap& memory)
    : startup_code_(startup_code_for(board)),
      linker_script_(linker_script_for(memory)),
      toolchain_(board),
      scratch_(scratch_parent),
      lanes_(std::max(1U, std::thread::hardware_concurrency())) {}

std::variant<Image, std::string> FirmwareBuilder::build(std::vector<TextFile> sources, bool self_test) {
  // The sources are sorted, because link order affects the layout and so the timing.
  std::ranges::sort(sources, {}, &TextFile::name);
  // The harness is only a table, so it is appended to the file that changes anyway. That saves one run of the
  // compiler.
  auto model = std::ranges::find(sources, "model.c", &TextFile::name);
  if (model == sources.end()) model = sources.insert(model, {"model.c", ""});
  model->text += (self_test ? "\n#define MOTESMITH_SELF_TEST\n" : "\n") + board_asset("harness.c");
  sources.push_back({"motesmith_startup.c", startup_code_});
  sources.push_back({kLinkerScript, linker_script_});
  const TemporaryFolder folder(scratch_.path());
  for (const TextFile& file : sources) folder.write(file.name, file.text);

  const std::shared_ptr<ObjectCache> cache = current_cache();
  std::vector<std::pair<std::string, ObjectCache::Pending>> objects;
  std::vector<std::packaged_task<CompiledFile()>> jobs;
  for (const TextFile& file : sources) {
    if (!file.name.ends_with(".c")) continue;
    const ObjectCache::Key key = key_of(file, sources);
    const auto compile_and_store = [this, &folder, &file, &cache, key] {
      CompiledFile compiled = compile(folder.path(), file.name);
      if (!compiled.error) cache->store(key, compiled.object);
      return compiled;
    };
    const auto start = [&] { return jobs.emplace_back(compile_and_store).get_future().share(); };
    objects.emplace_back(file.name + ".o", cache->find_or_start(key, start));
  }
  // Other builds may be waiting for these, so all run even if one has failed.
  in_parallel(static_cast<int>(jobs.size()), static_cast<int>(lanes_.size()), [&](int job) { jobs[job](); });

  std::vector<fs::path> paths;
  for (const auto& [name, pending] : objects) {
    const CompiledFile& compiled = pending.get();
    if (compiled.error) return *compiled.error;
    folder.write(paths.emplace_back(name), compiled.object);
  }
  if (const BuildError error = toolchain_.link(folder.path(), paths, kLinkerScript, "image.elf")) {
    return *error;
  }
  return read_image(folder.path() / "image.elf");
}

// The cache is looked up for each build, since the compiler on PATH may have changed.
std::shared_ptr<ObjectCache> FirmwareBuilder::current_cache() {
  const std::scoped_lock lock(cache_mutex_);
  return cache_ = ObjectCache::of(toolchain_, scratch_.path());
}

CompiledFile FirmwareBuilder::compile(const fs::path& folder, const std::string& source) {
  const std::scoped_lock lock(lanes_[next_lane_++ % lanes_.size()]);
  const std::string object = source + ".o";
  const BuildError error = toolchain_.compile(folder, source, object);
  return {error ? "" : read_file(folder / object), error};
}

}  // namespace motesmith
